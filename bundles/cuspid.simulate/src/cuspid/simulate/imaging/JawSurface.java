package cuspid.simulate.imaging;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.SurfaceNets;
import cuspid.simulate.anatomy.PlacedTooth;
import cuspid.simulate.anatomy.SdfMath;
import cuspid.simulate.anatomy.SoftTissueModel;
import cuspid.simulate.anatomy.VirtualDentition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The visible surface of one jaw: its crowns and soft tissue as a single implicit surface. */
final class JawSurface {
  /** The apical extent of the surface below the necks of the teeth. */
  static final double DEPTH_MM = 19;

  /** Signed distances are truncated at this value. */
  private static final float TRUNCATION_DISTANCE_MM = 2;

  final SoftTissueModel softTissue;
  private final boolean upper;
  private final List<BoundedCrown> crowns;
  private final List<BoundedCrown> antagonists;

  /** Scanners bridge narrow gaps; teeth within this distance of each other are joined. */
  private final double bridgingRadius;

  private record BoundedCrown(PlacedTooth tooth, AxisAlignedBox box) {
    static BoundedCrown of(PlacedTooth tooth) {
      float[] samplePoints = tooth.geometry().samplePoints();
      List<Vec3> points = new ArrayList<>();
      for (int i = 0; i < samplePoints.length / 3; i++) {
        points.add(tooth.toWorld(Vec3.at(samplePoints, i)));
      }
      points.add(tooth.toWorld(tooth.geometry().roots().neck().minus(Vec3.Z.times(2))));
      return new BoundedCrown(tooth, AxisAlignedBox.enclosePoints(points, 1.2));
    }
  }

  /** Trims the soft tissue's signed distance field, for example to a model base. */
  @FunctionalInterface
  interface TissueTrimmer {
    TissueTrimmer NONE = (_, _, _, tissueDistance) -> tissueDistance;

    double trimDistance(
        SoftTissueModel.SoftTissueColumn column, double y, double z, double tissueDistance);
  }

  JawSurface(VirtualDentition dentition, Jaw jaw, double bridgingRadius) {
    this.bridgingRadius = bridgingRadius;
    upper = jaw == Jaw.UPPER;
    softTissue = new SoftTissueModel(dentition, jaw);
    crowns = dentition.getTeeth(jaw).stream().map(BoundedCrown::of).toList();
    antagonists = dentition.getTeeth(jaw.opposite()).stream().map(BoundedCrown::of).toList();
  }

  /** The z at {@code depth} apical to the mean height of the tooth necks. */
  double getZAtDepth(double depth) {
    double meanNeckZ =
        crowns.stream()
            .mapToDouble(crown -> crown.tooth.toWorld(crown.tooth.geometry().roots().neck()).z())
            .average()
            .orElseThrow();
    return meanNeckZ + (upper ? depth : -depth);
  }

  /** Extracts the isosurface anterior to {@code minY}, on a grid of {@code cellSize}. */
  Mesh extractMesh(double cellSize, double minY, TissueTrimmer trimmer) {
    List<Vec3> corners = new ArrayList<>();
    crowns.forEach(crown -> corners.addAll(List.of(crown.box.min(), crown.box.max())));
    corners.add(new Vec3(0, 0, getZAtDepth(DEPTH_MM + 2 * cellSize)));
    AxisAlignedBox box = AxisAlignedBox.enclosePoints(corners, cellSize);
    Vec3 gridOrigin = new Vec3(box.min().x() - 11, minY, box.min().z());
    VoxelGrid horizontalGrid =
        VoxelGrid.fromBounds(gridOrigin, box.max().plus(new Vec3(11, 8, 2)), cellSize);
    // Grid rows are vertical, so that the soft tissue's 2D fields are sampled once per row.
    VoxelGrid grid =
        new VoxelGrid(
            horizontalGrid.sizeK(),
            horizontalGrid.sizeI(),
            horizontalGrid.sizeJ(),
            gridOrigin,
            horizontalGrid.stepK(),
            horizontalGrid.stepI(),
            horizontalGrid.stepJ());
    float[] toothDistances = new float[grid.sizeI()];
    return SurfaceNets.extractIsosurface(
        grid,
        (k, values) -> {
          for (int j = 0; j < grid.sizeJ(); j++) {
            evaluateColumn(
                grid.toWorld(0, j, k),
                cellSize,
                trimmer,
                toothDistances,
                values,
                j * toothDistances.length);
          }
        });
  }

  private void evaluateColumn(
      Vec3 columnOrigin,
      double cellSize,
      TissueTrimmer trimmer,
      float[] toothDistances,
      float[] values,
      int offset) {
    double x = columnOrigin.x();
    double y = columnOrigin.y();
    SoftTissueModel.SoftTissueColumn column = softTissue.getColumn(x, y);
    int next = 0;
    while (next < toothDistances.length) {
      double z = columnOrigin.z() + next * cellSize;
      double tissueDistance = trimmer.trimDistance(column, y, z, column.computeSignedDistance(z));
      // Far from the surface only the sign matters, and the distance bounds where it can change.
      int runEnd =
          Math.min(
              toothDistances.length,
              next
                  + 1
                  + (int)
                      Math.max(
                          0, (Math.abs(tissueDistance) - TRUNCATION_DISTANCE_MM) / 2 / cellSize));
      Arrays.fill(values, offset + next, offset + runEnd, (float) tissueDistance);
      next = runEnd;
    }
    for (BoundedCrown antagonist : antagonists) {
      if (antagonist.box.containsXy(x, y)) {
        for (int i = getStartIndex(antagonist, columnOrigin, cellSize);
            i < getEndIndex(antagonist, columnOrigin, cellSize, toothDistances.length);
            i++) {
          if (values[offset + i] < 0.5) {
            // In a deep bite the incisors indent the gingiva, and never penetrate it.
            double indentation =
                0.15
                    - antagonist.tooth.computeSignedDistance(x, y, columnOrigin.z() + i * cellSize);
            values[offset + i] = (float) Math.max(values[offset + i], indentation);
          }
        }
      }
    }
    Arrays.fill(toothDistances, TRUNCATION_DISTANCE_MM);
    for (BoundedCrown crown : crowns) {
      if (crown.box.containsXy(x, y)) {
        for (int i = getStartIndex(crown, columnOrigin, cellSize);
            i < getEndIndex(crown, columnOrigin, cellSize, toothDistances.length);
            i++) {
          if (values[offset + i] > -1) {
            double crownDistance =
                crown.tooth.computeSignedDistance(x, y, columnOrigin.z() + i * cellSize);
            toothDistances[i] =
                (float) SdfMath.smoothUnion(toothDistances[i], crownDistance, bridgingRadius);
            values[offset + i] = Math.min(values[offset + i], toothDistances[i]);
          }
        }
      }
    }
  }

  private static int getStartIndex(BoundedCrown crown, Vec3 columnOrigin, double cellSize) {
    return Math.max(0, (int) ((crown.box.min().z() - columnOrigin.z()) / cellSize));
  }

  private static int getEndIndex(
      BoundedCrown crown, Vec3 columnOrigin, double cellSize, int count) {
    return Math.min(count, (int) ((crown.box.max().z() - columnOrigin.z()) / cellSize) + 1);
  }

  /** The tooth that a surface point belongs to; null on the gingiva. */
  @Nullable PlacedTooth findToothAt(double x, double y, double z) {
    PlacedTooth nearest = null;
    double minDistance = TRUNCATION_DISTANCE_MM;
    for (BoundedCrown crown : crowns) {
      double distance =
          crown.box.contains(x, y, z)
              ? crown.tooth.computeSignedDistance(x, y, z)
              : TRUNCATION_DISTANCE_MM;
      if (distance < minDistance) {
        minDistance = distance;
        nearest = crown.tooth;
      }
    }
    return nearest != null && minDistance < softTissue.getColumn(x, y).computeSignedDistance(z)
        ? nearest
        : null;
  }

  byte[] labelFaces(Mesh mesh) {
    float[] centres = mesh.faceCentres();
    byte[] labels = new byte[mesh.faceCount()];
    for (int face = 0; face < labels.length; face++) {
      PlacedTooth tooth =
          findToothAt(centres[3 * face], centres[3 * face + 1], centres[3 * face + 2]);
      labels[face] = (byte) (tooth == null ? Fdi.GINGIVA : tooth.getFdi());
    }
    return labels;
  }
}
