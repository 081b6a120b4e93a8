package cuspid.iotn;

import cuspid.data.AestheticGrade;
import cuspid.data.Table;
import cuspid.iotn.health.ClinicalExamination;
import cuspid.iotn.health.DentalHealthGrade;
import cuspid.iotn.health.DentalHealthGrader;
import cuspid.iotn.health.DentalHealthTrait;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Both IOTN components of one case.
 *
 * @param examination null if there is none, or it could not be read
 * @param grader the source of the aesthetic grade; empty without one
 */
record IotnAssessment(
    String id,
    @Nullable ClinicalExamination examination,
    @Nullable AestheticGrade aesthetic,
    String grader,
    List<String> notes) {

  static final List<String> COLUMNS =
      List.of(
          "case",
          "dhc_min",
          "dhc_max",
          "trait",
          "ac",
          "nhs_eligible",
          "ac_from",
          "unknown",
          "assumed_absent",
          "notes");

  DentalHealthGrade computeNeed() {
    return examination == null
        ? DentalHealthGrade.UNKNOWN
        : DentalHealthGrader.computeNeed(examination);
  }

  String formatEligibility() {
    return computeNeed().computeEligibility(aesthetic).name().toLowerCase(Locale.ROOT);
  }

  String formatDecidingTrait() {
    return computeNeed().findDecidingTrait().map(IotnAssessment::formatTrait).orElse("");
  }

  String formatAestheticGrade() {
    return aesthetic == null ? "" : aesthetic.getLabel();
  }

  /** The missing inputs that would narrow the grade range or determine the eligibility. */
  String formatMissingInputs() {
    DentalHealthGrade need = computeNeed();
    List<String> missingInputs = new ArrayList<>(need.getMissingInputs());
    if (need.equals(DentalHealthGrade.UNKNOWN)) {
      missingInputs.add("every trait of the dental health component");
    }
    boolean dependsOnAestheticGrade =
        need.computeEligibility(AestheticGrade.of(1))
            != need.computeEligibility(AestheticGrade.of(AestheticGrade.MAX_GRADE));
    if (dependsOnAestheticGrade
        && (aesthetic == null || !aesthetic.isExact() && aesthetic.low() == 5)) {
      missingInputs.add("the aesthetic grade (ac)");
    }
    return String.join("; ", missingInputs);
  }

  String formatAssumedAbsent() {
    return String.join(
        ", ", computeNeed().assumedAbsent().stream().map(DentalHealthTrait::getTitle).toList());
  }

  List<String> toRow() {
    DentalHealthGrade need = computeNeed();
    return Table.formatRow(
        id,
        examination == null ? null : need.low(),
        examination == null ? null : need.high(),
        formatDecidingTrait(),
        formatAestheticGrade(),
        formatEligibility(),
        grader,
        formatMissingInputs(),
        formatAssumedAbsent(),
        String.join("; ", notes));
  }

  static String formatTrait(DentalHealthTrait trait) {
    return trait.getLetter() + " " + trait.getTitle();
  }
}
