package cuspid.orient;

import static cuspid.orient.TestMeshes.createRectangle;
import static cuspid.orient.TestMeshes.joinMeshes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import cuspid.data.CuspidException;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.geometry.PrincipalAxes;
import org.junit.jupiter.api.Test;

class SurfaceSamplingTest {
  @Test
  void pointsAreSampledInProportionToArea() {
    ScanPointCloud cloud =
        ScanPointCloud.of(
            joinMeshes(
                createRectangle(Vec3.ZERO, 30, 10), createRectangle(new Vec3(0, 0, 12), 10, 10)));
    assertEquals(400, cloud.area(), 1e-3);
    assertEquals(0.25, cloud.computeFractionAbove(Pose.IDENTITY, 9), 1e-3);
    assertEquals(0, cloud.computeFractionAbove(Pose.IDENTITY, 13));
    assertEquals(0, Vec3.at(cloud.normals(), 0).distance(Vec3.Z), 1e-6);
  }

  @Test
  void surfaceBesideTheArchDoesNotCountAsOverhead() {
    ScanPointCloud cloud = ScanPointCloud.of(createRectangle(new Vec3(60, 0, 12), 10, 10));
    assertEquals(0, cloud.computeFractionAbove(Pose.IDENTITY, 9));
    assertEquals(1, cloud.computeFractionAbove(new Pose(new Vec3(60, 0, 0), Vec3.Y, Vec3.Z, 1), 9));
  }

  @Test
  void principalAxesIgnoreDistantDebris() {
    var centre = new Vec3(5, -3, 2);
    PrincipalAxes axes =
        ScanPointCloud.of(
                joinMeshes(
                    createRectangle(centre, 60, 20), createRectangle(new Vec3(0, 0, 500), 4, 4)))
            .computePrincipalAxes();
    assertEquals(0, axes.centroid().distance(centre), 0.5);
    assertEquals(1, Math.abs(axes.axes().getFirst().x()), 1e-3);
    assertEquals(1, Math.abs(axes.axes().getLast().z()), 1e-3);
    // A uniform distribution of width w has the variance w * w / 12.
    assertEquals(Math.sqrt((60 * 60 + 20 * 20) / 12.0), axes.computeRmsRadius(), 0.3);
  }

  @Test
  void aMeshWithoutAreaIsRejected() {
    assertThrows(CuspidException.class, () -> ScanPointCloud.of(createRectangle(Vec3.ZERO, 10, 0)));
  }
}
