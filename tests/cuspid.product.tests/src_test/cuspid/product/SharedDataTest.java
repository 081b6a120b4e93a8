package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Tests that read {@code ../shared} are skipped without it. In CI this test then fails the build.
 */
class SharedDataTest {
  /** Every path below {@code data} on whose absence a test is skipped. */
  private static final List<String> REQUIRED_PATHS =
      List.of(
          "3d-iosseg/train",
          "as-published/bits2bites_Annotations.csv",
          "bite/upper.ply",
          "cbct/toothfairy-p141.nii.gz",
          "formats/exif",
          "whole-teeth");

  @Test
  void theSharedDataArePresentInCi() {
    Path dataDirectory = Path.of(System.getProperty("cuspid.shared"), "data");
    List<String> missingPaths =
        REQUIRED_PATHS.stream().filter(path -> !Files.exists(dataDirectory.resolve(path))).toList();
    String message = "Paths missing in " + dataDirectory;
    assumeTrue(missingPaths.isEmpty() || "true".equals(System.getenv("CI")), message);
    assertEquals(List.of(), missingPaths, message);
  }
}
