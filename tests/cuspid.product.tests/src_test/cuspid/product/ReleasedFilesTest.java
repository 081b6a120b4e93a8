package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens the files in tests/fixtures/v1. The release's own results are the expected values. */
class ReleasedFilesTest {
  private static final Path FIXTURES = ProductRunner.ROOT.resolve("tests/fixtures/v1");

  @TempDir Path directory;
  private ProductRunner product;

  @BeforeEach
  void copyFixtures() throws IOException {
    product = new ProductRunner(directory);
    try (var paths = Files.walk(FIXTURES)) {
      for (Path path : paths.skip(1).toList()) {
        Files.copy(path, directory.resolve(FIXTURES.relativize(path)));
      }
    }
  }

  @Test
  void theExperimentRunsAgainIntoItsOutputDirectory() throws Exception {
    String messages = product.runCommand("run", "study.yaml").assertExitCode(0).stderr();
    assertTrue(messages.contains("model grader"), messages);
    Path actual = directory.resolve("study-results");
    Path expected = FIXTURES.resolve("study-results");
    // The stored correction of the upper right quadrant now reaches the bite too.
    assertTrue(readField(actual.resolve("bite.json"), "notes").toString().contains("corrected"));
    for (String trait : List.of("left", "anterior", "transverse")) {
      assertEquals(
          readField(expected.resolve("bite.json"), "classes").getAsJsonObject().get(trait),
          readField(actual.resolve("bite.json"), "classes").getAsJsonObject().get(trait));
    }
    assertEquals(
        readField(directory.resolve("study-corrections/virtual-3-001_upper.json"), "face_labels"),
        readField(actual.resolve("virtual-3-001_upper.json"), "face_labels"));
    try (var files = Files.list(actual)) {
      assertFalse(files.anyMatch(file -> file.toString().contains(".kept")));
    }
  }

  @Test
  void correctionsBesideAScanAreRead() throws Exception {
    Files.writeString(
        directory.resolve("corrections.yaml"),
        """
        format: 1
        nodes:
          scans: {use: read.scans, folder: clinic, corrected: true}
          files: {use: write.labels, in: {labels: scans.labels}, mesh: none, picture: false}
        """);
    product.runCommand("run", "corrections.yaml", "--out", "labels").assertExitCode(0);
    assertEquals(
        readField(FIXTURES.resolve("clinic/virtual-3-001_upper.ply.corrected.json"), "face_labels"),
        readField(directory.resolve("labels/virtual-3-001_upper.json"), "face_labels"));
  }

  @Test
  void thePluginRunsAsAJarAndAsSource() throws Exception {
    Files.writeString(
        directory.resolve("wedges.yaml"),
        """
        format: 1
        nodes:
          scans:   {use: read.scans, files: clinic/virtual-3-001_lower.ply}
          upright: {use: scan.orient, in: {scan: scans}}
          mine:    {use: mylab.segment, in: {scan: upright}}
          files:   {use: write.labels, in: {labels: mine}, mesh: none, picture: false}
        """);
    for (String plugin : List.of("mylab.segment.jar", "plugin")) {
      product.runCommand("plugin", "install", plugin).assertExitCode(0);
      product.runCommand("run", "wedges.yaml", "--out", plugin + "-results").assertExitCode(0);
      Path labels = directory.resolve(plugin + "-results/virtual-3-001_lower.json");
      // The plug-in assigns the arch positions 1 to 14.
      assertEquals(14, readField(labels, "teeth").getAsJsonArray().size());
    }
  }

  private static JsonElement readField(Path file, String name) throws IOException {
    JsonElement value = ProductRunner.readJson(file).getAsJsonObject().get(name);
    assertFalse(value.isJsonNull(), name);
    return value;
  }
}
