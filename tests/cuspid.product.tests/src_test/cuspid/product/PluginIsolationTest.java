package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which packages a plug-in may use, and which cached results depend on its code. */
class PluginIsolationTest {
  private static final String READER_SOURCE =
      """
      package org.example;

      import cuspid.data.Mesh;
      import cuspid.io.mesh.MeshFile;
      import java.util.Map;

      public final class Reader implements cuspid.io.mesh.MeshReader {
        @Override
        public MeshFile read(java.nio.ByteBuffer content) {
          %s
        }
      }
      """;

  @TempDir Path directory;

  @Test
  void changingAMeshReaderInvalidatesTheCachedScans() throws Exception {
    var product = new ProductRunner(directory);
    Files.writeString(directory.resolve("scan_upper.off"), "content");
    Files.writeString(
        directory.resolve("study.yaml"),
        "format: 1\nnodes:\n  scans: {use: read.scans, files: [scan_upper.off]}\n");
    writePlugin(
        "",
        "var mesh = new Mesh(new float[] {0, 0, 0, 60, 0, 0, 0, 50, 9}, new int[] {0, 1, 2});"
            + " return new MeshFile(mesh, \"toy\", Map.of(), Map.of());");
    product.runCommand("plugin", "install", "reader").assertExitCode(0);
    product.runCommand("run", "study.yaml", "--out", "out").assertExitCode(0);

    writePlugin("", "throw new IllegalArgumentException(\"rejected by version 2\");");
    product.runCommand("plugin", "install", "reader").assertExitCode(0);
    product.runCommand("run", "study.yaml", "--out", "out");
    JsonObject record = ProductRunner.readJson(directory.resolve("out/run.json")).getAsJsonObject();
    assertTrue(
        record.get("failures").toString().contains("rejected by version 2"), record.toString());
  }

  @Test
  void aPluginThatUsesTheEnginesPackagesIsRefused() throws Exception {
    var product = new ProductRunner(directory);
    writePlugin("", "cuspid.engine.run.ExperimentRun.class.getName(); return null;");
    String error = product.runCommand("plugin", "install", "reader").assertExitCode(2).stderr();
    assertTrue(error.contains("internal to Cuspid: cuspid.engine.run"), error);

    writePlugin("Require-Bundle: cuspid.engine\n", "return null;");
    error = product.runCommand("plugin", "install", "reader").assertExitCode(2).stderr();
    assertTrue(error.contains("internal to Cuspid: cuspid.engine."), error);
    assertFalse(Files.exists(directory.resolve("home/plugins/org.example.jar")));
  }

  private void writePlugin(String manifestHeaders, String readerBody) throws IOException {
    Path plugin = Files.createDirectories(directory.resolve("reader/META-INF")).getParent();
    Files.writeString(
        plugin.resolve("META-INF/MANIFEST.MF"),
        "Bundle-SymbolicName: org.example;singleton:=true\nBundle-Version: 1.0.0\n"
            + manifestHeaders);
    Files.writeString(
        plugin.resolve("plugin.xml"),
        "<plugin><extension point='cuspid.io.readers'><mesh extension='off' class='org.example.Reader'/></extension></plugin>");
    Files.writeString(
        Files.createDirectories(plugin.resolve("src/org/example")).resolve("Reader.java"),
        READER_SOURCE.formatted(readerBody));
  }
}
