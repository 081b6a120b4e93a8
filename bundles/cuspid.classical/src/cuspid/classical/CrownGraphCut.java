package cuspid.classical;

import java.util.Arrays;
import java.util.Optional;

/** Segments one crown by a graph cut with a shape prior and crease costs. Not thread-safe. */
final class CrownGraphCut {
  /** Costs are quantised to integer multiples of this value, so that the maximum flow is exact. */
  private static final double COST_QUANTUM = 1e-4;

  /** The maximum distance that a region can extend beyond its shape prior. */
  private static final double SEARCH_MARGIN_MM = 3;

  /** The gain or loss per square millimetre, per millimetre inside or outside the shape prior. */
  private static final double SHAPE_PRIOR_WEIGHT = 0.15;

  /** The gain is constant beyond this depth inside the shape prior. */
  private static final double SATURATION_DEPTH_MM = 2;

  /** The gain falls to 0 over this depth below the top; further down, only boundary costs apply. */
  private static final double FALLOFF_DEPTH_MM = 6;

  private final PatchGraph patches;
  private final float[] arcCosts;

  /** For each patch of the current subgraph, its local index plus one; otherwise 0. */
  private final int[] localIndices;

  private final int[] subgraphPatches;
  private final int[] localArcIndices;

  CrownGraphCut(PatchGraph patches) {
    this.patches = patches;
    arcCosts = BoundaryCosts.computeCosts(patches);
    localIndices = new int[patches.getPatchCount()];
    subgraphPatches = new int[patches.getPatchCount()];
    localArcIndices = new int[arcCosts.length];
  }

  /**
   * The optimal region around patch {@code seed}; empty if no region's gain exceeds its cut cost.
   */
  Optional<CrownRegion> segmentCrown(CrownShapePrior shapePrior, int seed) {
    int count = collectPatches(shapePrior, seed);
    boolean[] inside = buildGraph(shapePrior, count).computeSourceSet();
    int[] region = findLargestComponent(inside);
    for (int i = 0; i < count; i++) {
      localIndices[subgraphPatches[i]] = 0;
    }
    return region.length == 0
        ? Optional.empty()
        : Optional.of(CrownRegion.of(region, shapePrior.buccal(), patches, arcCosts));
  }

  private double computeSignedDistance(CrownShapePrior shapePrior, int patch) {
    float[] centres = patches.centres();
    return shapePrior.computeSignedDistance(
        centres[3 * patch], centres[3 * patch + 1], centres[3 * patch + 2]);
  }

  private int collectPatches(CrownShapePrior shapePrior, int seed) {
    subgraphPatches[0] = seed;
    localIndices[seed] = 1;
    int count = 1;
    for (int i = 0; i < count; i++) {
      for (int arc = patches.arcOffsets()[subgraphPatches[i]];
          arc < patches.arcOffsets()[subgraphPatches[i] + 1];
          arc++) {
        int neighbour = patches.heads()[arc];
        if (localIndices[neighbour] == 0
            && computeSignedDistance(shapePrior, neighbour) < SEARCH_MARGIN_MM) {
          subgraphPatches[count] = neighbour;
          localIndices[neighbour] = ++count;
        }
      }
    }
    return count;
  }

  private MinCut buildGraph(CrownShapePrior shapePrior, int count) {
    int[] arcOffsets = new int[count + 1];
    int[] unaryGains = new int[count];
    int arcCount = 0;
    for (int i = 0; i < count; i++) {
      int patch = subgraphPatches[i];
      double unaryGain = computeUnaryGain(shapePrior, patch);
      for (int arc = patches.arcOffsets()[patch]; arc < patches.arcOffsets()[patch + 1]; arc++) {
        if (localIndices[patches.heads()[arc]] == 0) {
          unaryGain -= computeArcCost(arc);
        } else {
          localArcIndices[arc] = arcCount++;
        }
      }
      arcOffsets[i + 1] = arcCount;
      unaryGains[i] = (int) (unaryGain / COST_QUANTUM);
    }
    int[] heads = new int[arcCount];
    int[] reverseArcs = new int[arcCount];
    int[] capacities = new int[arcCount];
    for (int i = 0; i < count; i++) {
      for (int arc = patches.arcOffsets()[subgraphPatches[i]];
          arc < patches.arcOffsets()[subgraphPatches[i] + 1];
          arc++) {
        if (localIndices[patches.heads()[arc]] != 0) {
          heads[localArcIndices[arc]] = localIndices[patches.heads()[arc]] - 1;
          reverseArcs[localArcIndices[arc]] = localArcIndices[patches.reverseArcs()[arc]];
          capacities[localArcIndices[arc]] = (int) (computeArcCost(arc) / COST_QUANTUM);
        }
      }
    }
    return new MinCut(arcOffsets, heads, reverseArcs, capacities, unaryGains);
  }

  private double computeUnaryGain(CrownShapePrior shapePrior, int patch) {
    double depth = Math.min(SATURATION_DEPTH_MM, -computeSignedDistance(shapePrior, patch));
    if (depth > 0) {
      double depthBelowTop = shapePrior.top().z() - patches.centres()[3 * patch + 2];
      depth *= 2 * Math.clamp(1 - depthBelowTop / FALLOFF_DEPTH_MM, 0, 1);
    }
    return SHAPE_PRIOR_WEIGHT * depth * patches.areas()[patch]
        - BoundaryCosts.MESH_BOUNDARY_COST * patches.meshBoundaryLengths()[patch];
  }

  private double computeArcCost(int arc) {
    return arcCosts[arc] * patches.boundaryLengths()[arc];
  }

  private int[] findLargestComponent(boolean[] inside) {
    int[] queue = new int[inside.length];
    int[] largestComponent = {};
    double maxArea = 0;
    for (int start = 0; start < inside.length; start++) {
      if (!inside[start]) {
        continue;
      }
      inside[start] = false;
      queue[0] = subgraphPatches[start];
      int size = 1;
      double area = 0;
      for (int i = 0; i < size; i++) {
        area += patches.areas()[queue[i]];
        for (int arc = patches.arcOffsets()[queue[i]];
            arc < patches.arcOffsets()[queue[i] + 1];
            arc++) {
          int neighbour = localIndices[patches.heads()[arc]] - 1;
          if (neighbour >= 0 && inside[neighbour]) {
            inside[neighbour] = false;
            queue[size++] = subgraphPatches[neighbour];
          }
        }
      }
      if (area > maxArea) {
        maxArea = area;
        largestComponent = Arrays.copyOf(queue, size);
      }
    }
    return largestComponent;
  }
}
