package cuspid.evaluate;

import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Case;
import cuspid.data.LabelMap;
import cuspid.data.LabelProvenance;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.testkit.Trial;
import cuspid.testkit.TrialResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VolumeEvaluationNodeTest {
  private static final VoxelGrid GRID = new VoxelGrid(3, 3, 3, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);

  @Test
  void duplicatesCountOnceAndTheTableIsMarked(@TempDir Path directory) throws IOException {
    byte[] voxels = new byte[GRID.getVoxelCount()];
    voxels[voxels.length / 2] = 11;
    LabelMap labels = new LabelMap(GRID, voxels).withProvenance(LabelProvenance.ofModel("net"));
    var trial =
        Trial.of(
            new VolumeEvaluationNode(), new VolumeEvaluationNode.Settings(List.of(11), 0, false));
    for (String id : List.of("a", "b")) {
      Case subject = Case.of(id).withDataSet("unverified-simulated");
      trial.withResult(VolumeEvaluationNode.REFERENCE, subject, TrialResult.of("truth", labels));
      trial.withResult(VolumeEvaluationNode.CANDIDATES, subject, TrialResult.of("ours", labels));
      trial.withResult(
          VolumeEvaluationNode.VOLUME,
          subject,
          TrialResult.of("cbct", new Volume(GRID, new float[voxels.length])));
    }
    trial.in(directory).run();
    String findings = trial.get(VolumeEvaluationNode.FINDINGS).toString();
    assertTrue(findings.contains("[ours, both, 1, 0, 1.000,"), findings);
    assertTrue(findings.contains("(b of a)"), findings);
    String table = Files.readString(directory.resolve("teeth.csv"));
    assertTrue(
        table.contains("The volumes are simulated. The reference of 1 volume was predicted by net"),
        table);
  }
}
