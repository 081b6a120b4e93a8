package cuspid.classical;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MinCutTest {
  private static final int NODE_COUNT = 10;

  @Test
  void matchesBruteForceOptimum() {
    Random random = new Random(1);
    int[] arcOffsets =
        IntStream.rangeClosed(0, NODE_COUNT).map(node -> node * NODE_COUNT).toArray();
    int[] heads =
        IntStream.range(0, NODE_COUNT * NODE_COUNT).map(arc -> arc % NODE_COUNT).toArray();
    int[] reverseArcs =
        IntStream.range(0, heads.length)
            .map(a -> a % NODE_COUNT * NODE_COUNT + a / NODE_COUNT)
            .toArray();
    for (int trial = 0; trial < 100; trial++) {
      int[] capacities = random.ints(heads.length, -40, 15).map(c -> Math.max(0, c)).toArray();
      int[] unaryGains = random.ints(NODE_COUNT, -30, 30).toArray();
      boolean[] inside =
          new MinCut(arcOffsets, heads, reverseArcs, capacities.clone(), unaryGains.clone())
              .computeSourceSet();
      int actualSubset =
          IntStream.range(0, NODE_COUNT).map(node -> inside[node] ? 1 << node : 0).sum();
      int expectedGain =
          IntStream.range(0, 1 << NODE_COUNT)
              .map(s -> computeGain(s, capacities, unaryGains))
              .max()
              .orElseThrow();
      assertEquals(expectedGain, computeGain(actualSubset, capacities, unaryGains));
    }
  }

  private static int computeGain(int subset, int[] capacities, int[] unaryGains) {
    int gain = 0;
    for (int from = 0; from < NODE_COUNT; from++) {
      int member = subset >> from & 1;
      gain += member * unaryGains[from];
      for (int to = 0; to < NODE_COUNT; to++) {
        gain -= member * (~subset >> to & 1) * capacities[from * NODE_COUNT + to];
      }
    }
    return gain;
  }
}
