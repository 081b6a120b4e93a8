package cuspid.nn.training;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The indices of the training and validation cases. No patient is in both lists. A case in neither
 * is reserved for testing, and a repeated index is sampled once for each occurrence.
 */
public record DatasetSplit(List<Integer> training, List<Integer> validation) {
  /**
   * Shuffles the patients, assigns them to folds, and holds out {@code fold}, which counts from 1.
   */
  public static DatasetSplit splitByPatient(List<Case> cases, int foldCount, int fold, long seed) {
    List<String> patients =
        new ArrayList<>(new TreeSet<>(cases.stream().map(DatasetSplit::getPatientKey).toList()));
    if (patients.size() < Math.max(2, fold)) {
      throw new CuspidException(
          "training needs at least "
              + Math.max(2, fold)
              + " patients for a validation split; there are "
              + patients.size());
    }
    Collections.shuffle(patients, new SplittableRandom(seed));
    Set<String> heldOutPatients = new HashSet<>();
    for (int i = fold - 1; i < patients.size(); i += foldCount) {
      heldOutPatients.add(patients.get(i));
    }
    DatasetSplit split = new DatasetSplit(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < cases.size(); i++) {
      (heldOutPatients.contains(getPatientKey(cases.get(i))) ? split.validation : split.training)
          .add(i);
    }
    return split;
  }

  /**
   * As {@link #splitByPatient(List, int, int, long)}, separately for the patients who have a case
   * that is {@code inStratum} and for the others, so that a rare kind of case is in both lists. A
   * stratum with too few patients is used only for training.
   */
  public static DatasetSplit splitByPatient(
      List<Case> cases, IntPredicate inStratum, int foldCount, int fold, long seed) {
    Set<String> stratumPatients = new HashSet<>();
    IntStream.range(0, cases.size())
        .filter(inStratum)
        .forEach(index -> stratumPatients.add(getPatientKey(cases.get(index))));
    Set<Case> heldOut = new HashSet<>();
    for (List<Case> stratum :
        cases.stream()
            .collect(
                Collectors.partitioningBy(
                    subject -> stratumPatients.contains(getPatientKey(subject))))
            .values()) {
      if (stratum.stream().map(DatasetSplit::getPatientKey).distinct().count()
          >= Math.max(2, fold)) {
        splitByPatient(stratum, foldCount, fold, seed)
            .validation
            .forEach(index -> heldOut.add(stratum.get(index)));
      }
    }
    if (heldOut.isEmpty()) {
      return splitByPatient(cases, foldCount, fold, seed);
    }
    DatasetSplit split = new DatasetSplit(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < cases.size(); i++) {
      (heldOut.contains(cases.get(i)) ? split.validation : split.training).add(i);
    }
    return split;
  }

  static String getPatientKey(Case subject) {
    return subject.dataSet() + "/" + subject.getPatientOrId();
  }
}
