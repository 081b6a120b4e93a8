package cuspid.iotn.health;

import cuspid.data.AestheticGrade;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clinical findings of one patient.
 *
 * @param signs millimetres, counts, and 1 or 0 for yes or no. Unreported signs are omitted
 * @param absent the absent teeth, as FDI numbers
 * @param extracted the teeth that are known to have been extracted
 * @param aesthetic a clinician's grade
 */
public record ClinicalExamination(
    Map<ClinicalSign, Double> signs,
    List<Integer> absent,
    List<Integer> extracted,
    @Nullable AestheticGrade aesthetic,
    List<String> notes) {

  /** The value of a sign that cannot be assumed absent, but whose magnitude is unknown. */
  static final double UNKNOWN_VALUE = Double.NaN;

  /** The value of {@code HYPODONTIA} if even its presence is unknown. */
  static final double UNKNOWN_PRESENCE = -1;

  /**
   * Merges a clinician's additions and corrections; known values in {@code other} take precedence.
   */
  ClinicalExamination mergeWith(ClinicalExamination other) {
    Map<ClinicalSign, Double> mergedSigns = new EnumMap<>(ClinicalSign.class);
    mergedSigns.putAll(signs);
    other.signs.forEach((sign, value) ->
        mergedSigns.merge(sign, value, (known, _) -> Double.isNaN(value) ? known : value));
    return new ClinicalExamination(
        mergedSigns,
        concatDistinct(absent, other.absent),
        concatDistinct(extracted, other.extracted),
        other.aesthetic == null ? aesthetic : other.aesthetic,
        concatDistinct(notes, other.notes));
  }

  ClinicalExamination withSign(ClinicalSign sign, double value) {
    return mergeWith(
        new ClinicalExamination(Map.of(sign, value), List.of(), List.of(), null, List.of()));
  }

  ClinicalExamination withNotes(List<String> additionalNotes) {
    return new ClinicalExamination(
        signs, absent, extracted, aesthetic, concatDistinct(notes, additionalNotes));
  }

  private static <T> List<T> concatDistinct(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
