package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.product.ProductRunner.ProcessResult;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** End-to-end tests of plug-in management and the doctor command. */
class PluginsTest {
  @TempDir Path temporaryDirectory;
  private ProductRunner product;
  private Path pluginDirectory;

  @BeforeEach
  void setUp() {
    product = new ProductRunner(temporaryDirectory);
    pluginDirectory = temporaryDirectory.resolve("home/plugins");
  }

  @Test
  void pluginIsIsolatedToOneHomeAndLeavesNoFiles() throws Exception {
    Path javaTempDirectory = Files.createDirectory(temporaryDirectory.resolve("tmp"));
    product.environment.put("CUSPID_JAVA_OPTS", "-Djava.io.tmpdir=" + javaTempDirectory);
    product.runCommand("plugin", "new", "Acme.3d-new", "mon greffon é").assertExitCode(0);
    List<String> originalListing = listFiles(ProductRunner.findInstallation());
    // The manifest does not import this package, but loading the node requires it.
    replaceInFile(
        temporaryDirectory.resolve("mon greffon é/src/acme/_3d_new/Segmenter.java"),
        "\"Segments an arch into angular sectors\"",
        "new com.google.gson.JsonPrimitive(\"Cuts\").getAsString()");
    product.runCommand("plugin", "install", "mon greffon é").assertExitCode(0);

    var other = new ProductRunner(Files.createDirectory(temporaryDirectory.resolve("other")));
    var otherProcess = other.startProcess("nodes");
    var ownProcess = product.startProcess("nodes");
    assertTrue(
        ownProcess.awaitResult().assertExitCode(0).stdout().matches("(?s).*Acme.3d-new +Cuts\n.*"));
    assertFalse(otherProcess.awaitResult().assertExitCode(0).stdout().contains("Acme"));

    product.runCommand("plugin", "remove", "Acme.3d-new").assertExitCode(0);
    String errors =
        product.runCommand("check", "mon greffon é/example.yaml").assertExitCode(2).stderr();
    assertTrue(errors.contains("no installed plug-in has the node Acme.3d-new"), errors);
    assertEquals(List.of(), listFiles(pluginDirectory));
    assertEquals(List.of(), listFiles(javaTempDirectory));
    assertEquals(originalListing, listFiles(ProductRunner.findInstallation()));
  }

  @Test
  void invalidPluginIsRejectedAndInstalledVersionIsKept() throws Exception {
    product.runCommand("plugin", "new", "acme", "acme").assertExitCode(0);
    product.runCommand("plugin", "install", "acme").assertExitCode(0);
    byte[] originalJar = Files.readAllBytes(pluginDirectory.resolve("acme.jar"));
    assertRejected("is not empty", "new", "other", "acme");
    assertRejected("is taken", "new", "yolo.locate", "other");

    replaceInFile(temporaryDirectory.resolve("acme/plugin.xml"), "acme.Segmenter", "acme.Absent");
    assertRejected("acme.Absent", "install", "acme");
    replaceInFile(
        temporaryDirectory.resolve("acme/src/acme/Segmenter.java"), "Scan scan =", "Scann scan =");
    assertRejected("Segmenter.java:", "install", "acme");
    assertArrayEquals(originalJar, Files.readAllBytes(pluginDirectory.resolve("acme.jar")));
  }

  @Test
  void invalidPluginsAreSkippedWithReasons() throws Exception {
    Files.createDirectories(pluginDirectory);
    Files.writeString(pluginDirectory.resolve("damaged.jar"), "PK");
    String conflictingXml =
        "<plugin><extension point='cuspid.api.nodes'><node id='yolo.locate' class='A'/>";
    writeJar("future", "Import-Package: cuspid.api;version=\"[9.1,10)\"\n", "<plugin/>");
    writeJar("malformed", "", conflictingXml);
    writeJar("conflicting", "Export-Package: exported\n", conflictingXml + "</extension></plugin>");
    writeJar("dependent", "Import-Package: exported\n", "<plugin/>");
    writeJar("cuspid.api", "", "<plugin/>");
    writeJar("valid", "", "<plugin/>");

    ProcessResult result = product.runCommand("nodes", "yolo.locate").assertExitCode(0);
    assertTrue(result.stdout().startsWith("yolo.locate: "), result.stdout());
    Map<String, String> expectedReasons =
        Map.of(
            "damaged", "not a jar",
            "future", "cuspid.api from version 9.1.0 below 10.0.0",
            "malformed", "plugin.xml, line 1",
            "conflicting", "Cuspid itself already has the node yolo.locate",
            "dependent", "unresolved requirements: exported",
            "cuspid.api", "a built-in bundle already has the id");
    expectedReasons.forEach((id, reason) ->
        assertTrue(
            result
                .stderr()
                .lines()
                .anyMatch(line -> line.contains(id + ".jar: ") && line.contains(reason)),
            result.stderr()));
    assertEquals(expectedReasons.size(), result.stderr().lines().count(), result.stderr());

    product.runCommand("plugin", "remove", "damaged").assertExitCode(0);
    String listOutput = product.runCommand("plugin", "list").assertExitCode(0).stdout();
    assertEquals(
        5, listOutput.lines().filter(line -> line.contains("SKIPPED")).count(), listOutput);
  }

  @Test
  void doctorDistinguishesProblemsFromWarnings() throws Exception {
    product.environment.putAll(Map.of("DISPLAY", "", "WAYLAND_DISPLAY", ""));
    String healthyOutput = product.runCommand("doctor").assertExitCode(0).stdout();
    assertTrue(
        healthyOutput.matches("(?s).*ok +Network engine +PyTorch 2.*warning +OpenGL.*"),
        healthyOutput);

    product.environment.put(
        "DJL_CACHE_DIR", Files.createFile(temporaryDirectory.resolve("file")).toString());
    String failingOutput = product.runCommand("doctor").assertExitCode(1).stdout();
    assertTrue(failingOutput.matches("(?s).*PROBLEM +Network engine.*"), failingOutput);
  }

  private void assertRejected(String reason, String... arguments) throws Exception {
    String errorOutput =
        product
            .runShellScript("\"$0\" plugin " + String.join(" ", arguments))
            .assertExitCode(2)
            .stderr();
    assertTrue(errorOutput.contains(reason), errorOutput);
  }

  private void writeJar(String id, String headers, String xml) throws IOException {
    try (var jar =
        FileSystems.newFileSystem(pluginDirectory.resolve(id + ".jar"), Map.of("create", true))) {
      Files.writeString(
          Files.createDirectory(jar.getPath("META-INF")).resolve("MANIFEST.MF"),
          "Bundle-ManifestVersion: 2\nBundle-SymbolicName: " + id + ";singleton:=true\n" + headers);
      Files.writeString(jar.getPath("plugin.xml"), xml);
    }
  }

  private static void replaceInFile(Path file, String target, String replacement)
      throws IOException {
    String text = Files.readString(file);
    assertTrue(text.contains(target), text);
    Files.writeString(file, text.replace(target, replacement));
  }

  private static List<String> listFiles(Path root) throws IOException {
    try (var files = Files.walk(root)) {
      return files.skip(1).map(f -> f + " " + f.toFile().lastModified()).sorted().toList();
    }
  }
}
