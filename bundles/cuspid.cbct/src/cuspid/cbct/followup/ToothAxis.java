package cuspid.cbct.followup;

import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The approximate long axis of a detected tooth. Heights are in millimetres from the centroid.
 *
 * @param direction a unit vector from the apex to the crown
 */
record ToothAxis(Vec3 centroid, Vec3 direction, double apexHeight, double edgeHeight) {
  /** Iterates from the vertical, because a molar's principal axis can run across its roots. */
  static ToothAxis of(DetectedTooth tooth) {
    LabelMap mask = tooth.mask();
    Vec3 centroid = tooth.computeCentroid();
    List<Vec3> offsets =
        IntStream.range(0, mask.labels().length)
            .filter(index -> mask.labels()[index] != 0)
            .mapToObj(index -> mask.grid().toWorld(index).minus(centroid))
            .toList();
    Vec3 direction = mask.grid().stepK().unit().times(Fdi.jaw(tooth.fdi()) == Jaw.UPPER ? -1 : 1);
    for (int iteration = 0; iteration < 3; iteration++) {
      Vec3 sum = Vec3.ZERO;
      for (Vec3 offset : offsets) {
        sum = sum.plus(offset.times(offset.dot(direction)));
      }
      direction = sum.length() > 0 ? sum.unit() : direction;
    }
    var heights = offsets.stream().mapToDouble(direction::dot).summaryStatistics();
    return new ToothAxis(centroid, direction, heights.getMin(), heights.getMax());
  }

  /** Returns 0 at the height of the incisal edge or cusp, and 1 at that of the apex. */
  double computeApicalFraction(Vec3 point) {
    return (edgeHeight - point.minus(centroid).dot(direction)) / (edgeHeight - apexHeight);
  }
}
