package cuspid.cbct.followup;

import cuspid.cbct.FieldOfView;
import cuspid.cbct.IntensityScale;
import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.LabelMap;
import cuspid.data.Pose;
import cuspid.data.RegisteredTeeth.ImagePair;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import java.util.List;

/** One visit's volume with its detected teeth, of which there is at least one. */
record TimePoint(FieldOfView scan, DetectedTeeth detections, IntensityScale scale) {
  static TimePoint of(FieldOfView scan, DetectedTeeth detections) {
    return new TimePoint(scan, detections, IntensityScale.forRefiner(scan, detections));
  }

  /** Resamples this time point and {@code after}, whose world {@code pose} maps to, on one grid. */
  ImagePair resamplePair(TimePoint after, VoxelGrid grid, Pose pose) {
    Volume later = after.resampleNormalized(CropOperations.transformGrid(grid, pose));
    return new ImagePair(resampleNormalized(grid), new Volume(grid, later.values()));
  }

  /** Returns the mirror image, in which each tooth has its contralateral's number. */
  TimePoint mirror() {
    Volume volume = scan.getVolume();
    List<DetectedTooth> teeth =
        detections.teeth().stream()
            .map(tooth ->
                new DetectedTooth(
                    Fdi.getContralateral(tooth.fdi()),
                    tooth.confidence(),
                    new LabelMap(mirrorGrid(tooth.mask().grid()), tooth.mask().labels())))
            .toList();
    return new TimePoint(
        new FieldOfView(new Volume(mirrorGrid(volume.grid()), volume.values())),
        new DetectedTeeth(teeth, detections.headDown(), detections.backToFront()),
        scale);
  }

  private static VoxelGrid mirrorGrid(VoxelGrid grid) {
    return CropOperations.mapGrid(grid, TimePoint::negateX, TimePoint::negateX);
  }

  private static Vec3 negateX(Vec3 vector) {
    return new Vec3(-vector.x(), vector.y(), vector.z());
  }

  /** Resamples with soft tissue at 0 and dentine at 1, and NaN outside the field of view. */
  Volume resampleNormalized(VoxelGrid grid) {
    Volume greyValues = scan.resample(grid);
    Volume normalized = scale.normalize(greyValues);
    for (int index = 0; index < greyValues.values().length; index++) {
      if (Float.isNaN(greyValues.values()[index])) {
        normalized.values()[index] = Float.NaN;
      }
    }
    return normalized;
  }
}
