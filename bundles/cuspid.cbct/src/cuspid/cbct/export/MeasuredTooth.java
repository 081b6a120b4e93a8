package cuspid.cbct.export;

import cuspid.cbct.FieldOfView;
import cuspid.cbct.Grids;
import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.LabelMap;
import cuspid.data.Mesh;
import cuspid.data.ToothLength;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.data.WholeTooth;
import cuspid.geometry.ToothDiameter;
import cuspid.geometry.ToothSurfaceExtractor;
import cuspid.geometry.VolumeResampler;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One tooth of a segmentation.
 *
 * @param diameter of the surface; the tooth's length unless {@code reason} is set
 * @param confidence null if there are no detections to compare with
 * @param reason why the length is withheld; null if it is not
 */
record MeasuredTooth(
    int fdi,
    Mesh surface,
    ToothLength diameter,
    @Nullable Double confidence,
    @Nullable String reason) {
  /** A tooth within this distance of the field of view's boundary may continue beyond it. */
  private static final double BOUNDARY_TOLERANCE_MM = 0.4;

  /** A good segmentation has at least this Dice coefficient with the detector's 1 mm mask. */
  private static final double EXPECTED_DICE = 0.8;

  private static final int COMPARISON_MARGIN_VOXELS = 12;
  private static final double MAX_LENGTH_MM = 38;

  /** Measures the teeth of {@code labels}, which is on the grid of {@code scan}. */
  static List<MeasuredTooth> measureAll(
      FieldOfView scan, LabelMap labels, Optional<DetectedTeeth> detections) {
    return ToothSurfaceExtractor.extractTeethWithinGrid(labels).stream()
        .map(tooth -> measure(scan, labels, detections, tooth))
        .toList();
  }

  private static MeasuredTooth measure(
      FieldOfView scan, LabelMap labels, Optional<DetectedTeeth> detections, WholeTooth tooth) {
    int fdi = tooth.requireFdi();
    float[] points = ToothDiameter.getSurfacePoints(tooth.surface());
    ToothLength diameter = ToothDiameter.measure(points);
    String reason = tooth.flaw();
    if (reachesBoundary(scan, points)) {
      reason = ToothSurfaceExtractor.OUTSIDE_FIELD_OF_VIEW;
    } else if (reason == null && diameter.getMillimetres() > MAX_LENGTH_MM) {
      reason = "longer than any tooth: the segmentation includes bone or another tooth";
    }
    Double confidence =
        detections
            .map(all -> all.findTooth(fdi).map(own -> computeConfidence(own, labels)).orElse(0.0))
            .orElse(null);
    return new MeasuredTooth(fdi, tooth.surface(), diameter, confidence, reason);
  }

  private static boolean reachesBoundary(FieldOfView scan, float[] points) {
    VoxelGrid grid = scan.getVolume().grid();
    List<Vec3> offsets =
        IntStream.range(0, 6)
            .mapToObj(face -> {
              Vec3 step = List.of(grid.stepI(), grid.stepJ(), grid.stepK()).get(face / 2);
              double voxelCount = Math.max(0.6, BOUNDARY_TOLERANCE_MM / step.length());
              return List.of(Vec3.X, Vec3.Y, Vec3.Z)
                  .get(face / 2)
                  .times(face % 2 == 0 ? voxelCount : -voxelCount);
            })
            .toList();
    for (int vertex = 0; vertex < points.length / 3; vertex++) {
      Vec3 index = VolumeResampler.toContinuousIndex(grid, Vec3.at(points, vertex));
      for (Vec3 offset : offsets) {
        if (!scan.containsIndex(index.plus(offset))) {
          return true;
        }
      }
    }
    return false;
  }

  /** The detector's confidence, reduced where the segmentation disagrees with its mask. */
  private static double computeConfidence(DetectedTooth detection, LabelMap labels) {
    VoxelGrid maskGrid = detection.mask().grid();
    VoxelGrid grid =
        Grids.findCoveringBox(maskGrid, maskGrid)
            .expand(COMPARISON_MARGIN_VOXELS)
            .toSubgrid(maskGrid);
    byte[] coarse = VolumeResampler.resampleNearest(detection.mask(), grid).labels();
    byte[] fine = VolumeResampler.resampleNearest(labels, grid).labels();
    int intersection = 0;
    int total = 0;
    for (int index = 0; index < coarse.length; index++) {
      int count = (coarse[index] != 0 ? 1 : 0) + (fine[index] == detection.fdi() ? 1 : 0);
      intersection += count / 2;
      total += count;
    }
    return detection.confidence() * Math.min(1, 2.0 * intersection / total / EXPECTED_DICE);
  }

  boolean isTruncated() {
    return ToothSurfaceExtractor.OUTSIDE_FIELD_OF_VIEW.equals(reason);
  }

  /** The midpoint of the diameter. */
  Vec3 getCentre() {
    return diameter.apex().plus(diameter.edge()).times(0.5);
  }
}
