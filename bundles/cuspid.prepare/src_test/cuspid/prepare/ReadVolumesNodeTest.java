package cuspid.prepare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Problem;
import cuspid.io.volume.VoxelNumbering;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadVolumesNodeTest {
  @TempDir Path directory;

  private List<Problem> checkWithCaseTable(String table) throws IOException {
    Files.writeString(directory.resolve("a.nii"), "read only later");
    Path cases = Files.writeString(directory.resolve("cases.csv"), table);
    var numbering = new NumberingSettings(VoxelNumbering.VoxelLabelScheme.AUTO, Optional.empty());
    return new ReadVolumesNode()
        .check(
            new ReadVolumesNode.Settings(
                Optional.of(directory),
                List.of(),
                Optional.empty(),
                Optional.of(cases),
                numbering));
  }

  @Test
  void rejectsCaseTableThatMatchesNoVolume() throws IOException {
    assertEquals(List.of(), checkWithCaseTable("case,patient\nA,1\n"));
    String summary = checkWithCaseTable("case,patient\nb,1\n").getFirst().summary();
    assertTrue(summary.endsWith("no row matches any case, such as a"), summary);
  }
}
