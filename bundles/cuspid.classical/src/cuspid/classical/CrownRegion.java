package cuspid.classical;

import cuspid.data.Vec3;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;

/**
 * A candidate crown region, in millimetres of the arch frame.
 *
 * @param centre the centre of its bounding box in the occlusal view, at its maximum height
 * @param boundaryLength the length of the cut around it
 * @param boundaryCost the mean cost of that cut per millimetre
 * @param width the mesiodistal extent
 * @param occlusalTableWidth the buccolingual extent of its top: small for an incisal edge, large
 *     for a molar
 */
record CrownRegion(
    int[] patches,
    Vec3 centre,
    double area,
    double boundaryLength,
    double boundaryCost,
    double width,
    double occlusalTableWidth) {

  /** The occlusal table is measured down to this depth below the highest point. */
  private static final double OCCLUSAL_TABLE_DEPTH_MM = 2.5;

  static CrownRegion of(int[] region, Vec3 buccal, PatchGraph patches, float[] arcCosts) {
    BitSet inside = new BitSet(patches.getPatchCount());
    double maxZ = Double.NEGATIVE_INFINITY;
    for (int patch : region) {
      inside.set(patch);
      maxZ = Math.max(maxZ, patches.centres()[3 * patch + 2]);
    }
    Vec3 mesiodistal = Vec3.Z.cross(buccal);
    var width = new DoubleSummaryStatistics();
    var depth = new DoubleSummaryStatistics();
    var occlusalTable = new DoubleSummaryStatistics();
    double boundaryLength = Double.MIN_NORMAL;
    double totalCost = 0;
    for (int patch : region) {
      Vec3 centre = Vec3.at(patches.centres(), patch);
      width.accept(centre.dot(mesiodistal));
      depth.accept(centre.dot(buccal));
      if (centre.z() > maxZ - OCCLUSAL_TABLE_DEPTH_MM) {
        occlusalTable.accept(centre.dot(buccal));
      }
      boundaryLength += patches.meshBoundaryLengths()[patch];
      totalCost += patches.meshBoundaryLengths()[patch] * BoundaryCosts.MESH_BOUNDARY_COST;
      for (int arc = patches.arcOffsets()[patch]; arc < patches.arcOffsets()[patch + 1]; arc++) {
        if (!inside.get(patches.heads()[arc])) {
          boundaryLength += patches.boundaryLengths()[arc];
          totalCost += patches.boundaryLengths()[arc] * arcCosts[arc];
        }
      }
    }
    Vec3 regionCentre =
        mesiodistal
            .times(getMidpoint(width))
            .plus(buccal.times(getMidpoint(depth)))
            .plus(Vec3.Z.times(maxZ));
    double area = patches.computeArea(Arrays.stream(region));
    return new CrownRegion(
        region,
        regionCentre,
        area,
        boundaryLength,
        totalCost / boundaryLength,
        getRange(width),
        getRange(occlusalTable));
  }

  private static double getMidpoint(DoubleSummaryStatistics values) {
    return (values.getMin() + values.getMax()) / 2;
  }

  private static double getRange(DoubleSummaryStatistics values) {
    return values.getMax() - values.getMin();
  }
}
