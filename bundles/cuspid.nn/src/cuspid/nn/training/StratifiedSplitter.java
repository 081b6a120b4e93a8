package cuspid.nn.training;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Splits a cohort by patient, preserving the proportion of each class. */
public final class StratifiedSplitter {
  /** The label of a case whose class is unknown. */
  public static final int UNKNOWN = -1;

  /**
   * A class of one task. The task {@link #UNKNOWN} contains every case, which balances fold sizes.
   */
  private record Stratum(int task, int label) {}

  private final List<Case> cases;
  private final List<int[]> labels;

  /** {@code labels} holds, for each case, its class in each task. */
  public StratifiedSplitter(List<Case> cases, List<int[]> labels) {
    this.cases = cases;
    this.labels = labels;
  }

  /**
   * Assigns patients to folds and validates on {@code fold}. With {@code reserveTestFold}, the next
   * fold is excluded from the split, so five folds give 60%, 20% and 20%.
   */
  public DatasetSplit createSplit(int foldCount, int fold, long seed, boolean reserveTestFold) {
    if (reserveTestFold && foldCount < 3) {
      throw new CuspidException("a test split needs at least 3 folds");
    }
    int[] foldOfCase = assignFolds(foldCount, seed);
    DatasetSplit split = new DatasetSplit(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < foldOfCase.length; i++) {
      if (foldOfCase[i] == fold - 1) {
        split.validation().add(i);
      } else if (!reserveTestFold || foldOfCase[i] != fold % foldCount) {
        split.training().add(i);
      }
    }
    return split;
  }

  /**
   * Repeats training cases until each class of {@code task} is as frequent as the majority class.
   * The validation cases are unchanged, so no copy of a training case is scored.
   */
  public DatasetSplit oversample(DatasetSplit split, int task, long seed) {
    Map<Integer, List<Integer>> byClass = new TreeMap<>();
    for (int index : split.training()) {
      byClass.computeIfAbsent(labels.get(index)[task], _ -> new ArrayList<>()).add(index);
    }
    byClass.remove(UNKNOWN);
    int majorityCount = byClass.values().stream().mapToInt(List::size).max().orElse(0);
    var random = new SplittableRandom(seed);
    List<Integer> training = new ArrayList<>(split.training());
    for (List<Integer> caseIndices : byClass.values()) {
      Collections.shuffle(caseIndices, random);
      for (int copy = caseIndices.size(); copy < majorityCount; copy++) {
        training.add(caseIndices.get(copy % caseIndices.size()));
      }
    }
    return new DatasetSplit(training, split.validation());
  }

  /**
   * Assigns patients with rare classes first, each to the fold with the lowest occupancy of their
   * classes.
   */
  private int[] assignFolds(int foldCount, long seed) {
    Map<String, List<Integer>> byPatient = new TreeMap<>();
    Map<Stratum, Integer> sizes = new HashMap<>();
    for (int i = 0; i < cases.size(); i++) {
      byPatient
          .computeIfAbsent(DatasetSplit.getPatientKey(cases.get(i)), _ -> new ArrayList<>())
          .add(i);
      streamStrata(List.of(i)).forEach(stratum -> sizes.merge(stratum, 1, Integer::sum));
    }
    if (byPatient.size() < foldCount) {
      throw new CuspidException(
          foldCount
              + " folds need at least as many labelled patients; there are "
              + byPatient.size());
    }
    List<List<Integer>> patients = new ArrayList<>(byPatient.values());
    Collections.shuffle(patients, new SplittableRandom(seed));
    ToIntFunction<Stratum> size = stratum -> sizes.getOrDefault(stratum, 1);
    patients.sort(
        Comparator.comparingInt(indices -> streamStrata(indices).mapToInt(size).min().orElse(0)));
    Map<Stratum, int[]> counts = new HashMap<>();
    Function<Stratum, int[]> foldCounts = s -> counts.computeIfAbsent(s, _ -> new int[foldCount]);
    int[] foldOfCase = new int[cases.size()];
    for (List<Integer> indices : patients) {
      IntToDoubleFunction occupancy =
          fold ->
              streamStrata(indices)
                  .mapToDouble(s -> foldCounts.apply(s)[fold] / (double) size.applyAsInt(s))
                  .sum();
      int selectedFold =
          IntStream.range(0, foldCount)
              .boxed()
              .min(Comparator.comparingDouble(occupancy::applyAsDouble))
              .orElseThrow();
      streamStrata(indices).forEach(stratum -> foldCounts.apply(stratum)[selectedFold]++);
      indices.forEach(index -> foldOfCase[index] = selectedFold);
    }
    return foldOfCase;
  }

  private Stream<Stratum> streamStrata(List<Integer> caseIndices) {
    return caseIndices.stream()
        .map(labels::get)
        .flatMap(indices ->
            Stream.concat(
                Stream.of(new Stratum(UNKNOWN, 0)),
                IntStream.range(0, indices.length)
                    .filter(task -> indices[task] != UNKNOWN)
                    .mapToObj(task -> new Stratum(task, indices[task]))));
  }
}
