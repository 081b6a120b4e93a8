package cuspid.orient;

import static cuspid.orient.TestMeshes.createRectangle;
import static cuspid.orient.TestMeshes.joinMeshes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import java.util.List;
import org.junit.jupiter.api.Test;

class DebrisDetectionTest {
  private static final Mesh JAW = createRectangle(Vec3.ZERO, 50, 40);
  private static final Mesh CROWN = createRectangle(new Vec3(40, 0, 0), 10, 10);
  private static final Mesh FRAGMENT = createRectangle(new Vec3(-40, 0, 0), 5, 5);
  private static final Mesh FLOATING = createRectangle(new Vec3(0, 0, 8), 10, 10);

  @Test
  void smallAndFloatingComponentsAreDebrisButADetachedCrownIsNot() {
    ConnectedComponents components =
        ConnectedComponents.of(joinMeshes(JAW, CROWN, FRAGMENT, FLOATING));
    assertArrayEquals(new int[] {4, 5, 6, 7}, components.findDebrisFaces(Pose.IDENTITY));
  }

  @Test
  void theAreaThresholdIsInMillimetres() {
    Mesh centimetres =
        joinMeshes(JAW, CROWN, FRAGMENT).transformTo(new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z, 0.1));
    assertArrayEquals(
        new int[] {4, 5},
        ConnectedComponents.of(centimetres)
            .findDebrisFaces(new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z, 10)));
  }

  @Test
  void nothingIsRemovedFromAConnectedOrMostlyFragmentedMesh() {
    assertArrayEquals(new int[0], ConnectedComponents.of(FLOATING).findDebrisFaces(Pose.IDENTITY));
    assertArrayEquals(
        new int[0],
        ConnectedComponents.of(joinMeshes(CROWN, FLOATING)).findDebrisFaces(Pose.IDENTITY));
  }

  @Test
  void largeComponentsAreSeparatedOnlyIfThereAreSeveral() {
    assertEquals(List.of(), ConnectedComponents.of(joinMeshes(JAW, CROWN)).getLargeComponents());
    Mesh secondJaw = createRectangle(new Vec3(0, 0, 20), 50, 30);
    assertEquals(
        List.of(JAW.contentHash(), secondJaw.contentHash()),
        ConnectedComponents.of(joinMeshes(JAW, CROWN, secondJaw)).getLargeComponents().stream()
            .map(Mesh::contentHash)
            .toList());
  }
}
