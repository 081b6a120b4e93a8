package cuspid.evaluate;

import cuspid.api.Result;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Sha256;
import cuspid.data.ToothLabels;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * All annotators' labels of one scan: computes inter-annotator agreement and samples the ground
 * truth.
 */
record ScanAnnotations(EvaluationMesh evaluationMesh, List<AnnotatorLabels> annotators) {
  /** One annotator's teeth, excluding label noise. */
  record AnnotatorLabels(
      String name, byte[] labels, List<LabelledCrown> teeth, ReferenceOrigins.Origin origin) {
    static AnnotatorLabels of(String name, ToothLabels annotation, EvaluationMesh evaluationMesh) {
      byte[] labels = evaluationMesh.transferLabels(annotation);
      List<LabelledCrown> teeth =
          LabelledCrown.extractAll(labels, evaluationMesh.faceAreas()).stream()
              .filter(LabelledCrown::isTooth)
              .toList();
      if (teeth.isEmpty()) {
        throw new CuspidException("no tooth is labelled");
      }
      return new AnnotatorLabels(name, labels, teeth, ReferenceOrigins.Origin.of(annotation));
    }

    Optional<LabelledCrown> findTooth(int fdi) {
      return teeth.stream().filter(crown -> crown.fdi() == fdi).findFirst();
    }
  }

  /**
   * Agreement of two annotators on one tooth.
   *
   * @param soleAnnotator the only annotator who used this FDI number; empty if both did
   */
  record ToothAgreement(int fdi, String a, String b, double dice, String soleAnnotator) {}

  /** A ground-truth tooth and its annotator. */
  record ReferenceTooth(LabelledCrown crown, String annotator) {}

  /**
   * Transfers all annotators' labels to the first annotator's mesh.
   *
   * @param onExcluded receives the name of each excluded annotator and the reason
   * @return empty if no annotator has usable labels
   */
  static Optional<ScanAnnotations> readAnnotations(
      List<Result<ToothLabels>> results, BiConsumer<String, String> onExcluded) {
    EvaluationMesh evaluationMesh = null;
    List<AnnotatorLabels> annotators = new ArrayList<>();
    for (Result<ToothLabels> result : results) {
      if (result.absent()) {
        continue; // An annotator need not label every scan.
      }
      try {
        ToothLabels labels = result.value();
        EvaluationMesh sharedMesh =
            evaluationMesh == null ? EvaluationMesh.of(labels) : evaluationMesh;
        annotators.add(AnnotatorLabels.of(result.name(), labels, sharedMesh));
        evaluationMesh = sharedMesh;
      } catch (CuspidException e) {
        onExcluded.accept(result.name(), LabelFailure.extractReason(result, e));
      }
    }
    return Optional.ofNullable(evaluationMesh)
        .map(sharedMesh -> new ScanAnnotations(sharedMesh, annotators));
  }

  List<ToothAgreement> computeAgreement() {
    List<ToothAgreement> agreements = new ArrayList<>();
    for (int fdi : getFdiNumbers().toArray()) {
      for (ComparisonPair<AnnotatorLabels> pair : ComparisonPair.listCombinations(annotators)) {
        Optional<LabelledCrown> a = pair.a().findTooth(fdi);
        Optional<LabelledCrown> b = pair.b().findTooth(fdi);
        if (a.isPresent() && b.isPresent()) {
          double dice = a.get().computeDice(b.get(), evaluationMesh.faceAreas());
          agreements.add(new ToothAgreement(fdi, pair.a().name(), pair.b().name(), dice, ""));
        } else if (a.isPresent() || b.isPresent()) {
          String soleAnnotator = (a.isPresent() ? pair.a() : pair.b()).name();
          agreements.add(
              new ToothAgreement(fdi, pair.a().name(), pair.b().name(), 0, soleAnnotator));
        }
      }
    }
    return agreements;
  }

  /**
   * Samples one segmentation per tooth among the annotators who labelled it. The sample depends
   * only on {@code seed}, {@code caseId} and the tooth, so it is stable when the cohort grows.
   */
  List<ReferenceTooth> sampleReferenceTeeth(long seed, String caseId) {
    int[] groupByFdi = groupConflictingNumbers();
    List<ReferenceTooth> sampledTeeth = new ArrayList<>();
    for (int groupId : getFdiNumbers().map(fdi -> groupByFdi[fdi]).distinct().toArray()) {
      List<AnnotatorLabels> candidates =
          annotators.stream()
              .filter(annotator ->
                  annotator.teeth().stream().anyMatch(crown -> groupByFdi[crown.fdi()] == groupId))
              .toList();
      String hash =
          Sha256.of((seed + " " + groupId + " " + caseId).getBytes(StandardCharsets.UTF_8));
      AnnotatorLabels selected =
          candidates.get(HexFormat.fromHexDigits(hash, 0, 7) % candidates.size());
      selected.teeth().stream()
          .filter(crown -> groupByFdi[crown.fdi()] == groupId)
          .forEach(crown -> sampledTeeth.add(new ReferenceTooth(crown, selected.name())));
    }
    sampledTeeth.sort(Comparator.comparingInt(tooth -> tooth.crown().fdi()));
    return sampledTeeth;
  }

  /**
   * Maps each FDI number to the lowest number of its sampling group. If annotators number one crown
   * differently, independent sampling could include it in the ground truth twice or not at all.
   */
  private int[] groupConflictingNumbers() {
    int[] groupByFdi = IntStream.range(0, Fdi.LIMIT).toArray();
    for (ComparisonPair<AnnotatorLabels> pair : ComparisonPair.listCombinations(annotators)) {
      for (LabelledCrown a : pair.a().teeth()) {
        double[] overlapAreas =
            a.computeOverlapAreas(pair.b().labels(), evaluationMesh.faceAreas());
        for (LabelledCrown b : pair.b().teeth()) {
          if (overlapAreas[b.fdi()] > Math.min(a.area(), b.area()) / 2) {
            int lowerGroup = Math.min(groupByFdi[a.fdi()], groupByFdi[b.fdi()]);
            int higherGroup = Math.max(groupByFdi[a.fdi()], groupByFdi[b.fdi()]);
            Arrays.setAll(
                groupByFdi, fdi -> groupByFdi[fdi] == higherGroup ? lowerGroup : groupByFdi[fdi]);
          }
        }
      }
    }
    return groupByFdi;
  }

  IntStream getFdiNumbers() {
    return annotators.stream()
        .flatMap(annotator -> annotator.teeth().stream())
        .mapToInt(LabelledCrown::fdi)
        .distinct()
        .sorted();
  }
}
