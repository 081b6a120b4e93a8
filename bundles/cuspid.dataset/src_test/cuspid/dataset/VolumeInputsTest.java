package cuspid.dataset;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VolumeInputsTest {
  @TempDir Path directory;

  private Path createFile(String name) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, "read only later");
  }

  @Test
  void assignsDistinctIdsWithoutExtensions() throws IOException {
    Path listedTwice = createFile("b/head.nii.gz");
    List<Path> paths =
        List.of(
            createFile("a/head.nii.gz"),
            listedTwice.getParent(),
            listedTwice,
            createFile("a/jaw.1.nrrd"),
            createFile("a/run.nii.gz"));
    assertEquals(
        List.of("a_head", "b_head", "jaw.1", "run_gz"),
        VolumeInputs.discover(paths).stream().map(entry -> entry.subject().id()).toList());
  }
}
