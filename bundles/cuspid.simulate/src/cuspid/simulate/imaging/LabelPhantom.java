package cuspid.simulate.imaging;

import cuspid.data.Fdi;
import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.data.LabelProvenance;
import cuspid.data.LabelSchema;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.simulate.anatomy.PlacedTooth;
import cuspid.simulate.anatomy.ResorbedTooth;
import cuspid.simulate.anatomy.RootGeometry;
import cuspid.simulate.anatomy.SdfMath;
import java.util.ArrayList;
import java.util.List;

/** A head's teeth, pulps, jaws and air as a label map on an axis-aligned isotropic grid. */
final class LabelPhantom {
  private static final byte MANDIBLE = 1;
  private static final byte MAXILLA = 2;
  private static final byte AIR = 3;
  private static final int PULP_OFFSET = 100;
  private static final LabelSchema SCHEMA = createSchema();

  /** Voxels are skipped only farther than this from a tooth, since its distances are inexact. */
  private static final double SKIP_MARGIN_MM = 0.65;

  /** Bone and air distances are evaluated at this spacing, since they interpolate well. */
  private static final double COARSE_SPACING_MM = 1.1;

  private final VoxelGrid grid;
  private final byte[] structures;
  private final byte[] labels;
  private final double voxelSize;
  private final double canalFraction;

  /** {@code canalFraction} is the pulp canal's fraction of a root's width. */
  LabelPhantom(VoxelGrid grid, double canalFraction) {
    this.grid = grid;
    this.canalFraction = canalFraction;
    voxelSize = grid.stepI().x();
    structures = new byte[grid.getVoxelCount()];
    labels = new byte[structures.length];
  }

  private static LabelSchema createSchema() {
    List<LabelSchema.Label> entries = new ArrayList<>(LabelSchema.FDI.labels());
    for (LabelSchema.Label tooth : LabelSchema.FDI.labels()) {
      entries.add(new LabelSchema.Label(tooth.value() + PULP_OFFSET, "pulp", tooth.fdi()));
    }
    entries.add(new LabelSchema.Label(MANDIBLE, "mandible", null));
    entries.add(new LabelSchema.Label(MAXILLA, "maxilla", null));
    entries.add(new LabelSchema.Label(AIR, "air", null));
    return new LabelSchema(entries);
  }

  /** Returns a view of the labels, which later insertions change. */
  LabelMap getLabelMap() {
    return new LabelMap(
        grid, labels, new LabelLayer(SCHEMA, structures), LabelProvenance.SIMULATED);
  }

  /** Fills in bone and air; {@code toMouth} maps the grid's world frame to the mouth's frame. */
  void fillBackground(SkullModel skull, Pose toMouth) {
    Vec3 maxCorner = grid.toWorld(grid.sizeI(), grid.sizeJ(), grid.sizeK());
    VoxelGrid coarse = VoxelGrid.fromBounds(grid.origin(), maxCorner, COARSE_SPACING_MM);
    float[] bone = new float[coarse.getVoxelCount()];
    float[] air = new float[bone.length];
    for (int index = 0; index < bone.length; index++) {
      int row = index / coarse.sizeI();
      int slice = row / coarse.sizeJ();
      Vec3 point = coarse.toWorld(index % coarse.sizeI(), row % coarse.sizeJ(), slice);
      SkullModel.TissueDistances tissue = skull.evaluateAt(toMouth.apply(point));
      bone[index] = (float) tissue.bone();
      air[index] = (float) tissue.air();
    }
    for (int k = 0; k < grid.sizeK(); k++) {
      for (int j = 0; j < grid.sizeJ(); j++) {
        boolean upper = toMouth.apply(grid.toWorld(grid.sizeI() / 2.0, j, k)).z() > 0;
        fillRow(
            grid.toIndex(0, j, k),
            interpolateRow(coarse, bone, j, k),
            interpolateRow(coarse, air, j, k),
            upper ? MAXILLA : MANDIBLE);
      }
    }
  }

  /** A coarse field's values along one row of the fine grid. */
  private float[] interpolateRow(VoxelGrid coarse, float[] field, int j, int k) {
    double v = j * voxelSize / COARSE_SPACING_MM;
    double w = k * voxelSize / COARSE_SPACING_MM;
    int firstSliceOffset = coarse.toIndex(0, (int) v, (int) w);
    int secondSliceOffset = coarse.toIndex(0, (int) v, (int) w + 1);
    float[] values = new float[coarse.sizeI()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          (float)
              SdfMath.lerp(
                  SdfMath.lerp(
                      field[firstSliceOffset + i],
                      field[firstSliceOffset + values.length + i],
                      v - (int) v),
                  SdfMath.lerp(
                      field[secondSliceOffset + i],
                      field[secondSliceOffset + values.length + i],
                      v - (int) v),
                  w - (int) w);
    }
    return values;
  }

  private void fillRow(int rowOffset, float[] bone, float[] air, byte boneLabel) {
    double step = voxelSize / COARSE_SPACING_MM;
    for (int i = 0; i < grid.sizeI(); i++) {
      double u = i * step;
      int cell = (int) u;
      if (SdfMath.lerp(bone[cell], bone[cell + 1], u - cell) < 0) {
        structures[rowOffset + i] = boneLabel;
      } else if (SdfMath.lerp(air[cell], air[cell + 1], u - cell) < 0) {
        structures[rowOffset + i] = AIR;
      }
    }
  }

  /** Inserts a tooth that is posed in the grid's world frame. */
  void insertTooth(PlacedTooth tooth, ResorbedTooth resorbedTooth) {
    RootGeometry roots = resorbedTooth.geometry().roots();
    List<Vec3> extremePoints = new ArrayList<>(resorbedTooth.geometry().crown().sampleSurface(4));
    roots.tubes().forEach(tube -> extremePoints.add(tube.apex()));
    AxisAlignedBox box =
        AxisAlignedBox.enclosePoints(extremePoints.stream().map(tooth::toWorld).toList(), 3);
    Vec3 low = box.min().minus(grid.origin()).times(1 / voxelSize);
    Vec3 high = box.max().minus(grid.origin()).times(1 / voxelSize);
    Vec3 step = tooth.rotateToLocal(grid.stepI());
    for (int k = Math.max(0, (int) low.z()); k < Math.min(grid.sizeK(), high.z()); k++) {
      for (int j = Math.max(0, (int) low.y()); j < Math.min(grid.sizeJ(), high.y()); j++) {
        Vec3 start = tooth.toLocal(grid.toWorld(0, j, k));
        int i = Math.max(0, (int) low.x());
        while (i < Math.min(grid.sizeI(), high.x())) {
          Vec3 local = start.plus(step.times(i));
          double distance = resorbedTooth.computeSignedDistance(local.x(), local.y(), local.z());
          int index = grid.toIndex(i, j, k);
          // Where crowded teeth overlap slightly, the first keeps its label except in the second's
          // interior.
          if (distance < (labels[index] == Fdi.GINGIVA ? 0 : -0.2)) {
            int fdi = resorbedTooth.geometry().fdi();
            labels[index] = (byte) fdi;
            structures[index] = (byte) (isPulp(local, roots, fdi) ? fdi + PULP_OFFSET : fdi);
          }
          double clearance = distance - SKIP_MARGIN_MM - voxelSize;
          i += 1 + (int) Math.max(0, 0.6 * clearance / voxelSize);
        }
      }
    }
  }

  private boolean isPulp(Vec3 local, RootGeometry roots, int fdi) {
    boolean isAnterior = Fdi.isAnterior(fdi);
    double heightAboveNeck = local.z() - roots.neck().z();
    List<RootGeometry.RootTube> tubes = roots.tubes();
    RootGeometry.RootTube trunk = tubes.getFirst();
    double pulp =
        SdfMath.computeEllipsoidDistance(
            local.x(),
            local.y() - roots.neck().y(),
            heightAboveNeck - (isAnterior ? 0.5 : 0.2),
            (0.16 + canalFraction) * trunk.width(),
            (isAnterior ? canalFraction : 0.25 + canalFraction) * trunk.thickness(),
            isAnterior ? 4 : 1.8);
    for (int i = tubes.size() > 1 ? 1 : 0; i < tubes.size(); i++) {
      pulp =
          SdfMath.smoothUnion(
              pulp,
              tubes.get(i).computeSignedDistance(local.x(), local.y(), local.z(), canalFraction),
              0.5);
    }
    return pulp < 0;
  }
}
