package cuspid.nn.training;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StratifiedSplitterTest {
  /**
   * Two cases per patient. The minority class has 10% of the patients in task 0, and 25% in task 1.
   */
  private final List<Case> cases =
      IntStream.range(0, 200)
          .mapToObj(i -> new Case("c" + i, "p" + i / 2, "set", Map.of()))
          .toList();

  private final List<int[]> labels =
      IntStream.range(0, 200)
          .mapToObj(i ->
              new int[] {
                i < 20 ? 1 : 0, i / 2 % 4 == 0 ? 1 : i % 7 == 0 ? StratifiedSplitter.UNKNOWN : 0
              })
          .toList();

  private final StratifiedSplitter splitter = new StratifiedSplitter(cases, labels);

  private long countLabel(List<Integer> indices, int task, int label) {
    return indices.stream().filter(i -> labels.get(i)[task] == label).count();
  }

  @Test
  void fiveFoldsSplitEveryClass60To20To20ByPatient() {
    DatasetSplit split = splitter.createSplit(5, 5, 3, true);
    List<Integer> test = new ArrayList<>(IntStream.range(0, 200).boxed().toList());
    test.removeAll(split.training());
    test.removeAll(split.validation());
    assertEquals(200, split.training().size() + split.validation().size() + test.size());
    for (List<Integer> indices : List.of(split.validation(), test)) {
      assertEquals(40, indices.size(), 2);
      assertEquals(4, countLabel(indices, 0, 1));
      assertEquals(10, countLabel(indices, 1, 1), 2);
      indices.forEach(i -> assertTrue(indices.contains(i ^ 1)));
    }
    assertEquals(split, splitter.createSplit(5, 5, 3, true));
    assertNotEquals(split, splitter.createSplit(5, 5, 4, true));
    assertEquals(
        split.training().size() + test.size(),
        splitter.createSplit(5, 5, 3, false).training().size());
  }

  @Test
  void oversamplingBalancesOnlyTheTrainingSplit() {
    DatasetSplit split = splitter.createSplit(5, 1, 0, true);
    DatasetSplit balanced = splitter.oversample(split, 0, 0);
    assertEquals(countLabel(split.training(), 0, 0), countLabel(balanced.training(), 0, 1));
    assertEquals(Set.copyOf(split.training()), Set.copyOf(balanced.training()));
    assertEquals(split.validation(), balanced.validation());
  }

  @Test
  void rejectsFewerPatientsThanFolds() {
    var smallSplitter = new StratifiedSplitter(cases.subList(0, 8), labels);
    assertThrows(CuspidException.class, () -> smallSplitter.createSplit(5, 1, 0, true));
  }
}
