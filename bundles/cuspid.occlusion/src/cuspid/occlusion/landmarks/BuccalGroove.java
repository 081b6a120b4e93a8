package cuspid.occlusion.landmarks;

/**
 * Locates the groove distal to a molar's mesiobuccal cusp, as a concavity in the crown's profiles.
 */
final class BuccalGroove {
  private static final double SLICE_SPACING_MM = 0.25;

  /** Concavity is measured against chords of up to this many slices to either side. */
  private static final int MAX_CHORD_SLICES = 6;

  /** The search radius around the groove's expected location. */
  private static final double SEARCH_RADIUS_MM = 2.25;

  /**
   * Attrition flattens the groove occlusally first, so profiles tilted towards buccal are also
   * used.
   */
  private static final double[] PROFILE_ANGLES_DEGREES = {20, 40, 60};

  private BuccalGroove() {}

  /** The groove's x coordinate in the crown frame. */
  static double findGrooveX(CrownPointCloud crown, double halfWidth, double expectedX) {
    int radiusSlices = (int) (Math.min(SEARCH_RADIUS_MM, halfWidth / 2) / SLICE_SPACING_MM);
    int sliceCount = 2 * (radiusSlices + MAX_CHORD_SLICES) + 1;
    double startX = expectedX - (radiusSlices + MAX_CHORD_SLICES) * SLICE_SPACING_MM;
    CrownPointCloud buccal = crown.filterPoints((_, y, _) -> y > 0.5);
    double[] concavities = new double[2 * radiusSlices + 1];
    for (double degrees : PROFILE_ANGLES_DEGREES) {
      double occlusalWeight = Math.cos(Math.toRadians(degrees));
      double buccalWeight = Math.sin(Math.toRadians(degrees));
      double[] profile =
          buccal.computeProfile(
              (_, y, z) -> occlusalWeight * z + buccalWeight * y,
              startX,
              SLICE_SPACING_MM,
              sliceCount);
      for (int i = 0; i < concavities.length; i++) {
        concavities[i] +=
            computeConcavity(profile, i + MAX_CHORD_SLICES) / PROFILE_ANGLES_DEGREES.length;
      }
    }
    double maxConcavity = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < concavities.length; i++) {
      concavities[i] -= 0.03 * Math.pow((i - radiusSlices) * SLICE_SPACING_MM, 2);
      maxConcavity = Math.max(maxConcavity, concavities[i]);
    }
    double weightedSum = 0;
    double totalWeight = 0;
    for (int i = 0; i < concavities.length; i++) {
      double weight = Math.max(0, concavities[i] - maxConcavity + 0.05);
      weightedSum += weight * (i - radiusSlices) * SLICE_SPACING_MM;
      totalWeight += weight;
    }
    return expectedX + weightedSum / totalWeight;
  }

  /** The mean depth of a slice below the chords across it. */
  private static double computeConcavity(double[] profile, int index) {
    double depth = 0;
    for (int span = 2; span <= MAX_CHORD_SLICES; span++) {
      depth +=
          ((profile[index - span] + profile[index + span]) / 2 - profile[index])
              / (MAX_CHORD_SLICES - 1);
    }
    return Double.isFinite(depth) ? depth : -1;
  }
}
