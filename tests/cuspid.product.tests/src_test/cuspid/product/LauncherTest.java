package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import cuspid.product.ProductRunner.ProcessResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** End-to-end tests of the built product, through ./cuspid. */
class LauncherTest {
  private static final String SQUARE_OBJ = "v 0 0 0\nv 2.5 0 0\nv 2.5 3 0\nv 0 3 0\nf 1 2 3 4\n";

  @TempDir Path temporaryDirectory;

  @Test
  void everyBundleIsInTheProduct() throws Exception {
    for (String bundle : BundleLayeringTest.listBundles()) {
      Path plugins = ProductRunner.findInstallation().resolve("plugins");
      try (var matches = Files.newDirectoryStream(plugins, "cuspid." + bundle + "_*")) {
        assertTrue(matches.iterator().hasNext(), "no feature.xml lists cuspid." + bundle);
      }
    }
  }

  @Test
  void commandsStartWithoutUiBundles() throws Exception {
    String bundleList =
        Files.readString(ProductRunner.findInstallation().resolve(ProductRunner.BUNDLES_INFO));
    assertTrue(bundleList.contains("cuspid.cli,"));
    assertFalse(
        bundleList.contains("cuspid.ui") || bundleList.contains("org.eclipse.swt"), bundleList);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void workbenchReportsMissingDisplay() throws Exception {
    var product = new ProductRunner(temporaryDirectory);
    product.environment.putAll(Map.of("DISPLAY", "", "WAYLAND_DISPLAY", ""));
    assertTrue(product.runCommand().assertExitCode(2).stderr().contains("needs a display"));
  }

  @Test
  @EnabledIfEnvironmentVariable(
      named = "DISPLAY",
      matches = ".+",
      disabledReason = "there is no display")
  void workbenchOpensExperimentArgument() throws Exception {
    Files.writeString(
        temporaryDirectory.resolve("my study.yaml"), "format: 1\nnodes: {a: {use: read.scans}}");
    Path preferencesFile =
        temporaryDirectory.resolve(
            "home/workbench/.metadata/.plugins/org.eclipse.core.runtime/.settings/cuspid.ui.prefs");
    ProductRunner.RunningProcess window =
        new ProductRunner(temporaryDirectory).startProcess("my study.yaml");
    try {
      for (int attempt = 0;
          !Files.exists(preferencesFile)
              || !Files.readString(preferencesFile).contains("my study.yaml");
          attempt++) {
        assertTrue(
            attempt < 1500 && window.process().isAlive(), Files.readString(window.stderrFile()));
        Thread.sleep(200);
      }
    } finally {
      window.process().destroyForcibly().waitFor();
    }
  }

  @Test
  void everyNodeLoadsAndTheReferenceIsCurrent() throws Exception {
    ProcessResult result =
        new ProductRunner(temporaryDirectory).runCommand("nodes", "--markdown").assertExitCode(0);
    assertEquals("", result.stderr());
    assertTrue(
        Files.readString(ProductRunner.ROOT.resolve("docs/nodes.md")).equals(result.stdout()),
        "run: ./cuspid nodes --markdown > docs/nodes.md");
  }

  @Test
  void everyTemplateIsValidExceptForUserData() throws Exception {
    var product = new ProductRunner(temporaryDirectory);
    List<String> templates = product.runCommand("new").assertExitCode(0).stdout().lines().toList();
    assertFalse(templates.isEmpty());
    for (String template : templates) {
      String errors = product.runCommand("check", template.split(" ")[0]).stderr();
      for (String errorFragment :
          List.of(
              "no installed", " has no ", "no node", "not wired", " gives ", "cannot be", "YAML")) {
        assertFalse(errors.contains(errorFragment), errors);
      }
    }
  }

  @Test
  void worksWithAccentsAndSpacesUnderTheCLocaleAndInTurkish() throws Exception {
    var product = new ProductRunner(temporaryDirectory);
    product.environment.put("LC_ALL", "C");
    product.environment.put("CUSPID_JAVA_OPTS", "-Duser.language=tr -Duser.country=TR");
    Path study = Files.createDirectories(temporaryDirectory.resolve("çalışma 1/Diş"));
    Files.writeString(study.resolve("İlk ü.OBJ"), SQUARE_OBJ);
    Files.writeString(
        study.resolveSibling("copy.yaml"),
        """
        format: 1
        nodes:
          scans: {use: read.scans, folder: Diş}
          files: {use: write.mesh, in: {scan: scans}, format: PLY}
        """);
    String[] arguments = {"run", "çalışma 1/copy.yaml", "--out", "-data ö"};
    assertEquals(
        "1 of 1 case done. Results are in -data ö\n",
        product.runCommand(arguments).assertExitCode(0).stdout());
    assertTrue(
        product.runCommand(arguments).assertExitCode(0).stdout().contains("1 from the cache"));
    JsonElement mesh =
        product
            .runCommand("inspect", "./-data ö/İlk ü.ply", "--json")
            .assertExitCode(0)
            .parseJson();
    assertEquals(7.5, mesh.getAsJsonArray().get(0).getAsJsonObject().get("area").getAsDouble());
  }

  @Test
  void equinoxConsumesNoArguments() throws Exception {
    ProcessResult result =
        new ProductRunner(temporaryDirectory)
            .runCommand("inspect", "--json", "--", "-clean", "=a", "")
            .assertExitCode(1);
    assertEquals(
        List.of("-clean", "=a", ""),
        result.parseJson().getAsJsonArray().asList().stream()
            .map(entry -> entry.getAsJsonObject().get("file").getAsString())
            .toList());
  }

  @Test
  void startsWithOneOrAllMethodBundlesRemoved() throws Exception {
    var product =
        new ProductRunner(temporaryDirectory)
            .withBundles(bundleLines -> removeBundles(bundleLines, List.of("yolo")));
    String nodes = product.runCommand("nodes").assertExitCode(0).stdout();
    assertTrue(nodes.contains("unet.segment") && !nodes.contains("yolo.locate"), nodes);
    String errors =
        product.runCommand("segment", "a.stl", "--out", "results").assertExitCode(2).stderr();
    assertTrue(errors.contains("no installed plug-in has the node yolo.locate"), errors);

    List<String> methodBundles =
        BundleLayeringTest.listBundles().stream()
            .filter(BundleLayeringTest::isMethodBundle)
            .toList();
    product.withBundles(bundleLines -> removeBundles(bundleLines, methodBundles));
    assertEquals("[]\n", product.runCommand("nodes", "--json").assertExitCode(0).stdout());
  }

  @Test
  void startsAfterInstallationIsMoved() throws Exception {
    var product =
        new ProductRunner(temporaryDirectory).withBundles(bundleLines -> bundleLines).warmCaches();
    assertTrue(
        product
            .moveInstallation("möved (1)")
            .runCommand("nodes")
            .assertExitCode(0)
            .stdout()
            .contains("yolo.locate"));
    assertTrue(
        product
            .moveInstallation("lab #2")
            .runCommand("nodes")
            .assertExitCode(2)
            .stderr()
            .contains("Move or rename"));
  }

  @Test
  void segmentsRealScanAndRejectsSquareInSameRun() throws Exception {
    Path scan = Path.of(System.getProperty("cuspid.shared"), "data/bite/upper.ply");
    assumeTrue(Files.exists(scan), "the shared scans are missing");
    Files.copy(scan, temporaryDirectory.resolve("scan.ply"));
    Files.writeString(temporaryDirectory.resolve("square.obj"), SQUARE_OBJ);
    ProcessResult result =
        new ProductRunner(temporaryDirectory)
            .runCommand("segment", "scan.ply", "square.obj", "--out", "results")
            .assertExitCode(1);
    assertTrue(result.stderr().contains("square: upright failed"), result.stderr());
    assertFalse(Files.exists(temporaryDirectory.resolve("results/square.json")));
    JsonObject labels =
        ProductRunner.readJson(temporaryDirectory.resolve("results/scan.json")).getAsJsonObject();
    assertEquals("upper", labels.get("jaw").getAsString());
    assertEquals(151_889, labels.getAsJsonArray("face_labels").size());
    List<Integer> teeth =
        labels.getAsJsonArray("teeth").asList().stream()
            .map(tooth -> tooth.getAsJsonObject().get("fdi").getAsInt())
            .toList();
    assertTrue(teeth.containsAll(List.of(11, 13, 16, 21, 23, 26)), teeth.toString());
  }

  private static List<String> removeBundles(List<String> lines, List<String> bundles) {
    return lines.stream()
        .filter(
            line -> bundles.stream().noneMatch(bundle -> line.startsWith("cuspid." + bundle + ",")))
        .toList();
  }
}
