package cuspid.classical;

import java.util.Arrays;

/** Minimum s-t cut by Dinic's maximum flow algorithm. */
final class MinCut {
  private static final int UNVISITED = -1;

  private final int[] arcOffsets;
  private final int[] heads;
  private final int[] reverseArcs;
  private final int[] capacities;
  private final int[] unaryGains;
  private final int[] levels;
  private final int[] currentArcs;

  /**
   * Modifies {@code capacities} and {@code unaryGains} in place.
   *
   * @param arcOffsets the index of each node's first arc, followed by the arc count
   * @param reverseArcs the index of each arc's reverse arc
   * @param unaryGains each node's gain for being in the source set; negative for a loss
   */
  MinCut(int[] arcOffsets, int[] heads, int[] reverseArcs, int[] capacities, int[] unaryGains) {
    this.arcOffsets = arcOffsets;
    this.heads = heads;
    this.reverseArcs = reverseArcs;
    this.capacities = capacities;
    this.unaryGains = unaryGains;
    levels = new int[unaryGains.length];
    currentArcs = new int[unaryGains.length];
  }

  /** Whether each node is in the source set; among equal-cost cuts, the smallest set. */
  boolean[] computeSourceSet() {
    int[] queue = new int[unaryGains.length];
    while (true) {
      // BFS levels start at nodes with excess, so every visited deficit node has an augmenting
      // path.
      Arrays.fill(levels, UNVISITED);
      int size = 0;
      for (int node = 0; node < unaryGains.length; node++) {
        if (unaryGains[node] > 0) {
          levels[node] = 0;
          queue[size++] = node;
        }
      }
      for (int i = 0; i < size; i++) {
        int node = queue[i];
        currentArcs[node] = arcOffsets[node];
        for (int arc = arcOffsets[node]; arc < arcOffsets[node + 1]; arc++) {
          if (capacities[arc] > 0 && levels[heads[arc]] == UNVISITED) {
            levels[heads[arc]] = levels[node] + 1;
            queue[size++] = heads[arc];
          }
        }
      }
      boolean augmented = false;
      for (int i = 0; i < size; i++) {
        int node = queue[i];
        if (unaryGains[node] < 0) {
          unaryGains[node] += augmentFlow(node, -unaryGains[node]);
          augmented = true;
        }
      }
      if (!augmented) {
        boolean[] inside = new boolean[unaryGains.length];
        for (int i = 0; i < size; i++) {
          inside[queue[i]] = true;
        }
        return inside;
      }
    }
  }

  /**
   * Augments the flow to {@code node} by up to {@code demand} in the level graph, and returns the
   * amount.
   */
  private int augmentFlow(int node, int demand) {
    if (levels[node] == 0) {
      int supplied = Math.min(demand, unaryGains[node]);
      unaryGains[node] -= supplied;
      return supplied;
    }
    int totalFlow = 0;
    for (; currentArcs[node] < arcOffsets[node + 1]; currentArcs[node]++) {
      int outArc = currentArcs[node];
      int inArc = reverseArcs[outArc];
      if (levels[heads[outArc]] == levels[node] - 1 && capacities[inArc] > 0) {
        int flow = augmentFlow(heads[outArc], Math.min(demand - totalFlow, capacities[inArc]));
        capacities[inArc] -= flow;
        capacities[outArc] += flow;
        totalFlow += flow;
        if (totalFlow == demand) {
          break;
        }
      }
    }
    return totalFlow;
  }
}
