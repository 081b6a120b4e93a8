package cuspid.orient;

import static cuspid.orient.TestMeshes.createRectangle;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Vec3;
import cuspid.dental.arch.LengthUnit;
import cuspid.networks.ArchDataset;
import cuspid.nn.ComputeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Runs the shipped models on surfaces that are not dental arches. */
class ArchRejectionTest {
  @Test
  void aMeshOfImplausibleSizeIsRejected() throws IOException {
    assertRejected(createRectangle(Vec3.ZERO, 600, 500), "diameter");
  }

  @Test
  void aPlateOfTheSizeOfAnArchIsRejected() throws IOException {
    assertRejected(createRectangle(Vec3.ZERO, 60, 50), "crowns");
  }

  @Test
  void theJawIsDecidedByTheLargerCrownArea() {
    var evidence = new CrownPatchNetwork.CrownAreaEstimate(100, 300);
    assertEquals(Jaw.LOWER, evidence.getMajorityJaw());
    assertEquals(0.75, evidence.getMajorityFraction());
  }

  private static void assertRejected(Mesh mesh, String expectedTerm) throws IOException {
    try (OrientationEstimator orienter =
        OrientationEstimator.loadModels(
            readModel("scan-pose", PoseRegressionNetwork.TASK),
            readModel("crown-finder", CrownPatchNetwork.TASK),
            ComputeConfig.SINGLE_THREAD_CPU)) {
      String message =
          assertThrows(
                  CuspidException.class,
                  () -> orienter.estimateOrientation(mesh, List.of(), Optional.of(LengthUnit.MM)))
              .getMessage();
      assertTrue(message.contains(expectedTerm), message);
    }
  }

  private static Model readModel(String name, String task) throws IOException {
    var training = new ModelCard.Training("", false, List.of());
    var card =
        new ModelCard(
            1, task, "", Map.of(), ArchDataset.INPUT_TYPE, List.of(), training, "", Map.of(), "");
    return new Model(
        name, card, Files.readAllBytes(Path.of("models", name, "weights.safetensors")));
  }
}
