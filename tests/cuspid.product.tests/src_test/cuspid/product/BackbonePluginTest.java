package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests a third-party backbone, as described in docs/backbones.md, with the five classification
 * heads.
 */
class BackbonePluginTest {
  private static final String SOURCE =
      """
      package org.example;

      import cuspid.networks.Encoders;
      import cuspid.networks.backbone.Backbone;
      import cuspid.nn.Layer;
      import cuspid.nn.Tensor;

      public final class MyNet extends Backbone {
        private final Layer layers = child("features", Encoders.stack(2, 3, 8, 16, 24));

        @Override
        public int channels() {
          return 24;
        }

        @Override
        protected Tensor encode(Tensor images) {
          return layers.forward(images);
        }
      }
      """;

  private static final String PLUGIN_XML =
      """
      <?eclipse version="3.4"?>
      <plugin>
        <extension point="cuspid.networks.backbones">
          <backbone id="my-net" class="org.example.MyNet"/>
        </extension>
      </plugin>
      """;

  private static final String EXPERIMENT =
      """
      format: 1
      nodes:
        patients: {use: simulate.patients, patients: 5, seed: 5, resolution: 1.2}
        bite:
          use: bite.align
          in: {upper: patients.upper, lower: patients.lower, upper_labels: patients.upper_labels, lower_labels: patients.lower_labels}
        views: {use: multihead.examples, in: {bite: bite, classes: patients.classes}, width: 32, height: 32}
        net:   {use: multihead.train, in: {examples: views}, backbone: my-net, epochs: 1}
        cnn:   {use: multihead.classify, in: {bite: bite, model: net}}
        table: {use: write.diagnoses, in: {diagnosis: cnn}}
      """;

  @TempDir Path temporaryDirectory;

  @Test
  void trainsClassifiesAndRetrainsWhenBackboneCodeChanges() throws Exception {
    Path plugin = Files.createDirectories(temporaryDirectory.resolve("net/META-INF")).getParent();
    Path source = Files.createDirectories(plugin.resolve("src/org/example")).resolve("MyNet.java");
    Files.writeString(
        plugin.resolve("META-INF/MANIFEST.MF"),
        "Bundle-SymbolicName: org.example;singleton:=true\nBundle-Version: 1.0.0\n");
    Files.writeString(plugin.resolve("plugin.xml"), PLUGIN_XML);
    Files.writeString(temporaryDirectory.resolve("study.yaml"), EXPERIMENT);
    ProductRunner product = new ProductRunner(temporaryDirectory);

    Files.writeString(source, SOURCE);
    product.runCommand("plugin", "install", "net").assertExitCode(0);
    product.runCommand("run", "study.yaml", "--out", "out").assertExitCode(0);
    assertTrue(
        Files.readString(temporaryDirectory.resolve("out/net/model.json")).contains("\"my-net\""));
    assertEquals(6, Files.readAllLines(temporaryDirectory.resolve("out/diagnoses.csv")).size());
    Path weights = temporaryDirectory.resolve("out/net/weights.safetensors");
    long originalSize = Files.size(weights);

    Files.writeString(source, SOURCE.replace("24", "48"));
    product.runCommand("plugin", "install", "net").assertExitCode(0);
    product.runCommand("run", "study.yaml", "--out", "out").assertExitCode(0);
    assertTrue(Files.size(weights) > originalSize);
  }
}
