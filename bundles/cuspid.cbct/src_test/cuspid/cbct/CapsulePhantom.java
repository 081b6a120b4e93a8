package cuspid.cbct;

import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import java.util.List;

/** A tooth shaped as a vertical capsule around the origin, in soft tissue. */
public final class CapsulePhantom {
  public static final int FDI = 41;
  public static final double LENGTH_MM = 24;

  private static final double RADIUS_MM = 2.5;

  private CapsulePhantom() {}

  /** Negative inside the tooth. */
  private static double computeSignedDistance(Vec3 point) {
    double halfAxis = LENGTH_MM / 2 - RADIUS_MM;
    return point.distance(new Vec3(0, 0, Math.clamp(point.z(), -halfAxis, halfAxis))) - RADIUS_MM;
  }

  /** Grey values from about 100 to 1500, with an edge that is 0.8 mm wide. */
  public static Volume createVolume(VoxelGrid grid) {
    float[] values = new float[grid.getVoxelCount()];
    for (int index = 0; index < values.length; index++) {
      double fraction = Math.clamp(0.5 - computeSignedDistance(grid.toWorld(index)) / 0.8, 0, 1);
      values[index] = (float) (100 + 1400 * fraction + index % 7);
    }
    return new Volume(grid, values);
  }

  public static LabelMap createLabels(VoxelGrid grid) {
    byte[] labels = new byte[grid.getVoxelCount()];
    for (int index = 0; index < labels.length; index++) {
      labels[index] = (byte) (computeSignedDistance(grid.toWorld(index)) < 0 ? FDI : 0);
    }
    return new LabelMap(grid, labels);
  }

  /** A detection with confidence 0.9 whose mask ends at {@code lowestZ}. */
  public static DetectedTeeth createDetections(double lowestZ) {
    VoxelGrid grid = VoxelGrid.fromBounds(new Vec3(-3, -3, lowestZ), new Vec3(3, 3, 13), 1);
    return new DetectedTeeth(
        List.of(new DetectedTooth(FDI, 0.9, createLabels(grid))), false, false);
  }
}
