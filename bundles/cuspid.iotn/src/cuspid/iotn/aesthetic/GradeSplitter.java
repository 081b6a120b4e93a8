package cuspid.iotn.aesthetic;

import cuspid.data.Case;
import cuspid.nn.training.DatasetSplit;
import cuspid.nn.training.StratifiedSplitter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Splits graded photographs by patient, stratified by grade. The test set depends only on the
 * cohort and the seed, so that all schemes, folds and sample sizes are evaluated on the same one.
 */
record GradeSplitter(List<Case> cases, List<Integer> grades, long seed) {

  /**
   * Holds out the test set, and then one fold of the remainder.
   *
   * @param testFolds one patient in {@code testFolds} is held out for testing; 0 for no test set
   */
  DatasetSplit createSplit(int testFolds, int foldCount, int fold) {
    List<Integer> allIndices = IntStream.range(0, cases.size()).boxed().toList();
    List<Integer> nonTestIndices =
        testFolds == 0
            ? allIndices
            : createStrata(allIndices).createSplit(testFolds, 1, seed, false).training();
    DatasetSplit innerSplit =
        createStrata(nonTestIndices).createSplit(foldCount, fold, seed, false);
    return new DatasetSplit(
        innerSplit.training().stream().map(nonTestIndices::get).toList(),
        innerSplit.validation().stream().map(nonTestIndices::get).toList());
  }

  /**
   * A fraction of each grade's training photographs. The subsets for increasing fractions are
   * nested.
   */
  DatasetSplit subsampleTraining(DatasetSplit split, double fraction) {
    double[] randomKeys = new SplittableRandom(seed).doubles(cases.size()).toArray();
    Map<Integer, List<Integer>> byGrade = new HashMap<>();
    split.training().stream()
        .sorted(Comparator.comparingDouble(index -> randomKeys[index]))
        .forEach(i -> byGrade.computeIfAbsent(grades.get(i), _ -> new ArrayList<>()).add(i));
    return new DatasetSplit(
        byGrade.values().stream()
            .flatMap(gradeIndices ->
                gradeIndices.stream()
                    .limit(Math.max(1, Math.round(fraction * gradeIndices.size()))))
            .sorted()
            .toList(),
        split.validation());
  }

  DatasetSplit oversampleTraining(DatasetSplit split) {
    return createStrata(IntStream.range(0, cases.size()).boxed().toList())
        .oversample(split, 0, seed);
  }

  private StratifiedSplitter createStrata(List<Integer> indices) {
    return new StratifiedSplitter(
        indices.stream().map(cases::get).toList(),
        indices.stream().map(index -> new int[] {grades.get(index)}).toList());
  }
}
