package cuspid.classical;

import cuspid.data.Vec3;

/**
 * Graph-cut edge costs. Teeth meet the gingiva and each other in concave creases, where the cost is
 * low.
 */
final class BoundaryCosts {
  /**
   * The cost per millimetre of the open mesh boundary, which would otherwise be a zero-cost cut.
   */
  static final double MESH_BOUNDARY_COST = 0.5;

  /**
   * Added to the distance between two patches, so that sliver patches do not yield a high
   * curvature.
   */
  private static final double DISTANCE_OFFSET_MM = 0.2;

  /** The weight of the mean concavity of the two patches' other boundaries. */
  private static final double NEIGHBOURHOOD_WEIGHT = 0.3;

  /** The cost in the sharpest crease, which penalises long cuts. */
  private static final double MIN_COST = 0.05;

  /** Crowns and their margins lie within this many millimetres of the arch frame's plane. */
  private static final double CROWN_BAND_MM = 4;

  private BoundaryCosts() {}

  /** The cut cost per millimetre of each arc: near 0 in a crease, near 1 elsewhere. */
  static float[] computeCosts(PatchGraph patches) {
    float[] concavities = computeConcavities(patches);
    double halfCostConcavity = computeHalfCostConcavity(patches, concavities);
    float[] costs = new float[concavities.length];
    for (int arc = 0; arc < costs.length; arc++) {
      double ratio = concavities[arc] / halfCostConcavity;
      costs[arc] = (float) (MIN_COST + 1 / (1 + ratio * ratio));
    }
    return costs;
  }

  /**
   * The concavity at which the cost is halved. It adapts to the scan, since scanners smooth
   * creases.
   */
  private static double computeHalfCostConcavity(PatchGraph patches, float[] concavities) {
    double sum = 0;
    double totalLength = Double.MIN_NORMAL;
    for (int arc = 0; arc < concavities.length; arc++) {
      if (Math.abs(patches.centres()[3 * patches.heads()[arc] + 2]) < CROWN_BAND_MM) {
        sum += concavities[arc] * concavities[arc] * patches.boundaryLengths()[arc];
        totalLength += patches.boundaryLengths()[arc];
      }
    }
    return Math.clamp(0.6 * Math.sqrt(sum / totalLength), 0.05, 0.25);
  }

  /** The curvature across each arc in 1/mm where it is concave, and otherwise about 0. */
  private static float[] computeConcavities(PatchGraph patches) {
    float[] curvatures = new float[patches.heads().length];
    float[] patchConcavities = new float[patches.getPatchCount()];
    for (int patch = 0; patch < patches.getPatchCount(); patch++) {
      double sum = 0;
      double totalLength = Double.MIN_NORMAL;
      for (int arc = patches.arcOffsets()[patch]; arc < patches.arcOffsets()[patch + 1]; arc++) {
        int neighbour = patches.heads()[arc];
        Vec3 centreOffset =
            Vec3.at(patches.centres(), neighbour).minus(Vec3.at(patches.centres(), patch));
        Vec3 normalDifference =
            Vec3.at(patches.normals(), neighbour).minus(Vec3.at(patches.normals(), patch));
        // The normals converge across a concave crease.
        curvatures[arc] =
            normalDifference.dot(centreOffset) < 0
                ? (float) (normalDifference.length() / (centreOffset.length() + DISTANCE_OFFSET_MM))
                : 0;
        sum += curvatures[arc] * patches.boundaryLengths()[arc];
        totalLength += patches.boundaryLengths()[arc];
      }
      patchConcavities[patch] = (float) (sum / totalLength);
    }
    for (int arc = 0; arc < curvatures.length; arc++) {
      float concavitySum =
          patchConcavities[patches.heads()[arc]]
              + patchConcavities[patches.heads()[patches.reverseArcs()[arc]]];
      curvatures[arc] += (float) (NEIGHBOURHOOD_WEIGHT * (concavitySum / 2 - curvatures[arc]));
    }
    return curvatures;
  }
}
