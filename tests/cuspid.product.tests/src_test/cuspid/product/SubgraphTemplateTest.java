package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's {@code --set} targets reach the members of the installed {@code teeth.segment}. */
class SubgraphTemplateTest {
  @TempDir Path directory;

  @Test
  void membersOfOneSubgraphHaveTheirOwnNames() throws Exception {
    assertEquals(
        List.of(
            "scans read.scans",
            "upright scan.orient",
            "boxes[margin=1] yolo.locate",
            "boxes[margin=2] yolo.locate",
            "outlines[margin=1] unet.segment",
            "outlines[margin=2] unet.segment",
            "teeth[margin=1] teeth.number",
            "teeth[margin=2] teeth.number",
            "files[margin=1] write.labels",
            "files[margin=2] write.labels"),
        listTasks(
            "check",
            "segment",
            "--set=scans.folder=.",
            "--set=upright.jaw=lower",
            "--set=boxes.margin={sweep: [1, 2]}",
            "--set=outlines.device=cpu",
            "--set=teeth.shape_weight=2"));
  }

  @Test
  void membersOfTwoSubgraphsHaveQualifiedNames() throws Exception {
    List<String> tasks =
        listTasks(
            "check",
            "bite",
            "--set=scans.folder=.",
            "--set=upper.units=mm",
            "--set=upper-teeth.shape_weight=2",
            "--set=lower-boxes.margin={sweep: [1]}");
    assertEquals(
        List.of(
            "upper-upright scan.orient",
            "upper-boxes yolo.locate",
            "upper-outlines unet.segment",
            "upper teeth.number",
            "lower-upright scan.orient",
            "lower-boxes[margin=1] yolo.locate"),
        tasks.subList(1, 7));
  }

  private List<String> listTasks(String... arguments) throws Exception {
    Files.createFile(directory.resolve("p1_upper.stl"));
    Files.createFile(directory.resolve("p1_lower.stl"));
    var result = new ProductRunner(directory).runCommand(arguments);
    assertEquals(0, result.exitCode(), result.stderr());
    return result.stdout().lines().skip(1).map(line -> line.strip().replaceAll(" +", " ")).toList();
  }
}
