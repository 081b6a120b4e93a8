package cuspid.toothlm;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.ToothLength;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.WholeTooth;
import cuspid.geometry.PrincipalAxes;
import cuspid.geometry.ToothSurfaceExtractor;
import cuspid.geometry.VolumeResampler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The teeth of one time point, each oriented from apex to crown.
 *
 * @param rightDirection from the teeth labelled left to those labelled right; zero if a side is
 *     absent
 */
record TimePointTeeth(Map<Integer, MeasuredTooth> teeth, Vec3 rightDirection) {
  /**
   * The minimum cosine between the left-right direction and the header's x axis for the side check
   * to apply.
   */
  private static final double SIDE_COSINE_THRESHOLD = 0.5;

  /** The apical fraction of a tooth's length that is checked for truncation. */
  private static final double APICAL_FRACTION = 0.4;

  /** A whole tooth with its ToothLM length. */
  record MeasuredTooth(Mesh surface, ToothLength length, @Nullable String defect) {
    Vec3 computeCentroid() {
      return PrincipalAxes.of(surface.faceCentres(), surface.faceAreas()).centroid();
    }

    /** A truncated tooth still indicates its side; a small component or a fragment does not. */
    boolean hasReliableSide() {
      return defect == null || ToothSurfaceExtractor.OUTSIDE_FIELD_OF_VIEW.equals(defect);
    }
  }

  static TimePointTeeth of(List<WholeTooth> wholeTeeth) {
    Map<Integer, ToothLength> lengths = new HashMap<>();
    Map<Integer, Double> tapers = new HashMap<>();
    for (WholeTooth tooth : wholeTeeth) {
      ToothLength length = ToothLm.EXACT.measureLength(tooth.surface());
      lengths.put(tooth.requireFdi(), length);
      tapers.put(
          tooth.requireFdi(),
          tooth.flaw() == null ? ToothLm.computeTaper(tooth.surface(), length) : 0);
    }
    Map<Integer, MeasuredTooth> teeth = new TreeMap<>();
    for (WholeTooth tooth : wholeTeeth) {
      // A blunted root can be as thick as the crown, so the jaw's other teeth vote on the
      // orientation.
      ToothLength length = Objects.requireNonNull(lengths.get(tooth.requireFdi()));
      double vote =
          lengths.entrySet().stream()
              .filter(other -> Fdi.jaw(other.getKey()) == Fdi.jaw(tooth.requireFdi()))
              .mapToDouble(other ->
                  tapers.getOrDefault(other.getKey(), 0.0)
                      * other.getValue().axis().dot(length.axis()))
              .average()
              .orElse(0);
      boolean reversed = tapers.getOrDefault(tooth.requireFdi(), 0.0) + vote < 0;
      teeth.put(
          tooth.requireFdi(),
          new MeasuredTooth(tooth.surface(), reversed ? length.swapEnds() : length, tooth.flaw()));
    }
    return new TimePointTeeth(teeth, computeRightDirection(teeth));
  }

  private static Vec3 computeRightDirection(Map<Integer, MeasuredTooth> teeth) {
    Vec3 rightDirection = Vec3.ZERO;
    for (var entry : teeth.entrySet()) {
      int fdi = entry.getKey();
      MeasuredTooth contralateral = teeth.get(Fdi.getContralateral(fdi));
      if (contralateral != null
          && contralateral.hasReliableSide()
          && entry.getValue().hasReliableSide()
          && (Fdi.position(fdi) < Fdi.POSITIONS / 2) == (Fdi.jaw(fdi) == Jaw.UPPER)) {
        rightDirection =
            rightDirection.plus(entry.getValue().length.edge().minus(contralateral.length.edge()));
      }
    }
    return rightDirection.unit();
  }

  /** Whether the teeth labelled right lie on the patient's left according to the header. */
  boolean areSidesSwapped() {
    return rightDirection.x() < -SIDE_COSINE_THRESHOLD;
  }

  /**
   * Marks the teeth whose root touches the scanner's padding. A cylindrical field of view ends
   * inside the grid, which the label map alone does not reveal.
   */
  TimePointTeeth markTruncatedTeeth(Volume volume) {
    Map<Integer, MeasuredTooth> checkedTeeth = new TreeMap<>(teeth);
    checkedTeeth.replaceAll((_, tooth) ->
        touchesPadding(tooth, volume)
            ? new MeasuredTooth(
                tooth.surface, tooth.length, ToothSurfaceExtractor.OUTSIDE_FIELD_OF_VIEW)
            : tooth);
    return new TimePointTeeth(checkedTeeth, rightDirection);
  }

  private static boolean touchesPadding(MeasuredTooth tooth, Volume volume) {
    ToothLength length = tooth.length;
    List<Vec3> directions =
        Stream.of(Vec3.X, Vec3.Y, Vec3.Z).flatMap(v -> Stream.of(v, v.times(-1))).toList();
    int apicalCount = 0;
    int paddedCount = 0;
    for (int vertex = 0; vertex < tooth.surface.vertexCount(); vertex++) {
      Vec3 point = Vec3.at(tooth.surface.vertices(), vertex);
      if (point.minus(length.apex()).dot(length.axis())
          < APICAL_FRACTION * length.getMillimetres()) {
        Vec3 voxelPosition = VolumeResampler.toContinuousIndex(volume.grid(), point);
        apicalCount++;
        paddedCount +=
            directions.stream().anyMatch(direction -> isPadding(volume, voxelPosition, direction))
                ? 1
                : 0;
      }
    }
    // A root surrounded by the padding value is a phantom on a uniform background.
    return paddedCount > 0.01 * apicalCount && paddedCount < 0.8 * apicalCount;
  }

  /**
   * Padding has the value of the corner voxel. Noise can have it too, but not in five consecutive
   * voxels.
   */
  private static boolean isPadding(Volume volume, Vec3 voxelPosition, Vec3 direction) {
    for (int step = 2; step < 7; step++) {
      int voxel =
          VolumeResampler.toLinearIndex(volume.grid(), voxelPosition.plus(direction.times(step)));
      if (voxel < 0 || volume.values()[voxel] != volume.values()[0]) {
        return false;
      }
    }
    return true;
  }
}
