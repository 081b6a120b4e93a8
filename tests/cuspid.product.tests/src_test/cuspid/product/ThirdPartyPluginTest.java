package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.product.ProductRunner.RunningProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests a third-party plug-in in the product. Its node blocks on one case, so that runs can be
 * interrupted there.
 */
class ThirdPartyPluginTest {
  private static final String SOURCE =
      """
      package stranger;

      import cuspid.api.*;
      import cuspid.data.Scan;
      import java.io.IOException;
      import java.nio.file.*;
      import java.util.BitSet;

      public class Nodes {
        record Faces(BitSet bits) {}

        static final Input<Scan> SCAN = Input.of("scan", Scan.class);
        static final Output<Faces> FOUND = Output.of("faces", Faces.class);
        static final Input<Faces> FACES = Input.of("faces", Faces.class);

        public static class Count implements CaseNode<NoSettings> {
          public NodeSpec<NoSettings> spec() {
            return NodeSpec.of("stranger.count", NoSettings.class, "Counts").in(SCAN).out(FOUND);
          }

          public void run(NoSettings none, CaseContext context) throws IOException {
            if (context.subject().id().equals("b") && !Files.exists(Path.of("go"))) {
              Files.writeString(Path.of("waiting"), "");
              try {
                Thread.sleep(600_000);
              } catch (InterruptedException e) {
                throw new IOException(e);
              }
            }
            var bits = new BitSet();
            bits.set(context.get(SCAN).mesh().faceCount());
            context.put(FOUND, new Faces(bits));
          }
        }

        public static class Listing implements GatherNode<NoSettings> {
          public NodeSpec<NoSettings> spec() {
            return NodeSpec.of("stranger.list", NoSettings.class, "Lists").in(FACES);
          }

          public void run(NoSettings none, GatherContext context) throws IOException {
            var all = context.cases().stream().map(c -> context.results(FACES, c).get(0).value().bits());
            context.write("all.txt", out -> out.write(all.toList().toString().getBytes()));
          }
        }

        public static class Bits implements Codec<BitSet> {
          public byte[] encode(BitSet bits) {
            return bits.toByteArray();
          }

          public BitSet decode(byte[] bytes) {
            return BitSet.valueOf(bytes);
          }
        }
      }
      """;

  private static final String PLUGIN_XML =
      """
      <?eclipse version="3.4"?>
      <plugin>
        <extension point="cuspid.api.nodes">
          <node id="stranger.count" class="stranger.Nodes$Count"/>
          <node id="stranger.list" class="stranger.Nodes$Listing"/>
          <node id="stranger.broken" class="stranger.Absent"/>
        </extension>
        <extension point="cuspid.api.types">
          <type class="java.util.BitSet" codec="stranger.Nodes$Bits"/>
        </extension>
        <extension point="cuspid.api.templates"><template name="count" file="count.yaml"/></extension>
        <extension point="cuspid.api.commands">
          <shortcut name="count" template="count">
            <argument label="SCAN" many="true" sets="scans.files"/>
          </shortcut>
        </extension>
      </plugin>
      """;

  private static final String[] COUNT_COMMAND = {
    "count", "a.obj", "b.obj", "--threads=1", "--out=out"
  };

  @TempDir Path temporaryDirectory;
  private ProductRunner product;

  @BeforeEach
  void installPlugin() throws IOException {
    Path bundle =
        Files.createDirectories(temporaryDirectory.resolve("stranger/META-INF")).getParent();
    Files.writeString(
        bundle.resolve("META-INF/MANIFEST.MF"),
        """
        Bundle-ManifestVersion: 2
        Bundle-SymbolicName: stranger;singleton:=true
        Bundle-Version: 1.0.0
        Import-Package: cuspid.api,cuspid.data
        """);
    Files.writeString(bundle.resolve("plugin.xml"), PLUGIN_XML);
    Files.writeString(
        bundle.resolve("count.yaml"),
        """
        format: 1
        nodes:
          scans: {use: read.scans}
          count: {use: stranger.count, in: {scan: scans}}
          list:  {use: stranger.list, in: {faces: count}}
        """);
    String source = Files.writeString(bundle.resolve("Nodes.java"), SOURCE).toString();
    Path plugins = ProductRunner.findInstallation().resolve("plugins");
    try (var jars = Files.list(plugins)) {
      String classPath = jars.map(Path::toString).collect(Collectors.joining(File.pathSeparator));
      String[] javacArguments = {"-proc:none", "-cp", classPath, "-d", bundle.toString(), source};
      assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, javacArguments));
    }
    String bundleEntry = "stranger,1.0.0," + bundle.toUri() + ",4,false";
    product =
        new ProductRunner(temporaryDirectory)
            .withBundles(bundleLines ->
                Stream.concat(bundleLines.stream(), Stream.of(bundleEntry)).toList());
    String vertexLines = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
    Files.writeString(temporaryDirectory.resolve("a.obj"), vertexLines + "f 1 2 3\n");
    Files.writeString(temporaryDirectory.resolve("b.obj"), vertexLines + "f 1 2 3 4\n");
  }

  @Test
  void unloadableNodeIsReportedAndOthersAreListed() throws Exception {
    var result = product.runCommand("nodes").assertExitCode(0);
    assertTrue(result.stdout().contains("stranger.count"));
    assertTrue(result.stderr().contains("node stranger.broken cannot be loaded"), result.stderr());
  }

  @Test
  void runHoldsLockAndResumesAfterCancelOrKill() throws Exception {
    RunningProcess first = startBlockedRun();
    try {
      assertTrue(
          product
              .runCommand(COUNT_COMMAND)
              .assertExitCode(2)
              .stderr()
              .contains("another run is using out"));
    } finally {
      first.process().destroy();
    }
    assertTrue(first.awaitResult().stderr().contains("Cancelled."));
    assertEquals("cancelled", readRunStatus());

    startBlockedRun().process().destroyForcibly().waitFor();
    assertEquals("running", readRunStatus());

    Files.createFile(temporaryDirectory.resolve("go"));
    assertEquals(
        List.of("2 of 2 cases done (1 from the cache). Results are in out", "  out/all.txt"),
        product.runCommand(COUNT_COMMAND).assertExitCode(0).stdout().lines().toList());
    assertEquals("[{1}, {2}]", Files.readString(temporaryDirectory.resolve("out/all.txt")));
  }

  /** Starts a run, and returns once it blocks on its second case. */
  private RunningProcess startBlockedRun() throws Exception {
    RunningProcess started = product.startProcess(COUNT_COMMAND);
    while (!Files.deleteIfExists(temporaryDirectory.resolve("waiting"))) {
      assertTrue(started.process().isAlive(), Files.readString(started.stderrFile()));
      Thread.sleep(20);
    }
    return started;
  }

  private String readRunStatus() throws IOException {
    return ProductRunner.readJson(temporaryDirectory.resolve("out/run.json"))
        .getAsJsonObject()
        .get("status")
        .getAsString();
  }
}
