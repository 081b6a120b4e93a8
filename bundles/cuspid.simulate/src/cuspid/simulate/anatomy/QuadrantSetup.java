package cuspid.simulate.anatomy;

import cuspid.data.Fdi;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Arranges the teeth of one quadrant, sliding each along the arch into contact with its mesial
 * neighbour.
 *
 * @param midline the arc length at which the first tooth starts
 */
record QuadrantSetup(
    List<ToothSetupSpec> toothSpecs, OcclusionLine line, double midline, ToothPlacer placer) {
  /** Adjacent teeth overlap by this much, which models worn contact facets. */
  private static final double CONTACT_OVERLAP_MM = 0.06;

  /** The additional overlap in a fully crowded arch. */
  private static final double CROWDING_OVERLAP_MM = 0.3;

  /** The gap between anterior teeth in a fully spaced arch. */
  private static final double MAX_GAP_MM = 2.5;

  /** Computes a tooth's pose at an arc length. */
  @FunctionalInterface
  interface ToothPlacer {
    PlacedTooth placeTooth(ToothSetupSpec toothSpec, double arcLength, double crowding);
  }

  /**
   * The posed teeth.
   *
   * @param length the arc length from the midline to the last tooth that crowding affects
   */
  record ToothRow(List<PlacedTooth> teeth, double length) {}

  /** The row that is longer than an aligned one by {@code space}, which may be negative. */
  ToothRow arrangeWithSpace(double space) {
    ToothRow aligned = arrangeTeeth(0, 6);
    return Math.abs(space) < 0.05
        ? arrangeTeeth(0, 8)
        : solveByBisection(row -> row.length - aligned.length - space);
  }

  /** The row at which {@code error}, which increases with the row's length, is nearest to zero. */
  ToothRow solveByBisection(ToDoubleFunction<ToothRow> error) {
    double low = -1.25;
    double high = 1;
    for (int step = 0; step < 8; step++) {
      double middle = (low + high) / 2;
      if (error.applyAsDouble(arrangeTeeth(middle, 6)) > 0) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return arrangeTeeth((low + high) / 2, 8);
  }

  /** {@code spacing} ranges from -1, fully crowded, to 1, fully spaced. */
  private ToothRow arrangeTeeth(double spacing, int lastType) {
    double crowding = Math.max(0, -spacing);
    List<PlacedTooth> teeth = new ArrayList<>();
    double arcLength = midline;
    double length = 0;
    double previousWidth = 0;
    for (ToothSetupSpec toothSpec : toothSpecs) {
      if (toothSpec.getToothType() > lastType) {
        break;
      }
      int side = toothSpec.getSide();
      double nominalStep = (previousWidth + toothSpec.geometry().getWidth()) / 2;
      double gap =
          Math.max(0, spacing) * MAX_GAP_MM * SdfMath.smoothstep(7, 2, toothSpec.getToothType())
              - CONTACT_OVERLAP_MM
              - CROWDING_OVERLAP_MM * crowding;
      double step = nominalStep + Math.max(0, gap);
      PlacedTooth tooth = placer.placeTooth(toothSpec, arcLength + side * step, crowding);
      for (int iteration = 0; iteration < 7; iteration++) {
        double error =
            teeth.isEmpty()
                ? computeMidlineGap(tooth, side) - gap / 2
                : computeClearance(tooth, teeth) - gap;
        double next =
            Math.clamp(step - 0.9 * error, 0.4 * nominalStep, 1.3 * nominalStep + MAX_GAP_MM);
        if (Math.abs(next - step) < 0.02) {
          break;
        }
        step = next;
        tooth = placer.placeTooth(toothSpec, arcLength + side * step, crowding);
      }
      teeth.add(tooth);
      arcLength += side * step;
      previousWidth = toothSpec.geometry().getWidth();
      if (Fdi.type(tooth.getFdi()) <= 6) {
        length = side * (arcLength - midline);
      }
    }
    return new ToothRow(teeth, length);
  }

  /** If a tooth is displaced from the arch, the next one can contact the tooth before it. */
  private static double computeClearance(PlacedTooth tooth, List<PlacedTooth> teeth) {
    double clearance = tooth.computeClearance(teeth.getLast());
    return teeth.size() < 2
        ? clearance
        : Math.min(clearance, tooth.computeClearance(teeth.get(teeth.size() - 2)));
  }

  private double computeMidlineGap(PlacedTooth tooth, int side) {
    Vec3 distal = tooth.rotateToLocal(line.getTangent(midline).times(side));
    float[] samplePoints = tooth.geometry().samplePoints();
    double minProjection = 0;
    for (int i = 0; i < samplePoints.length / 3; i++) {
      minProjection = Math.min(minProjection, Vec3.at(samplePoints, i).dot(distal));
    }
    return minProjection - tooth.toLocal(line.getPointAt(midline)).dot(distal);
  }
}
