package cuspid.iotn.health;

import cuspid.data.Fdi;
import cuspid.iotn.health.DentalHealthGrade.TraitFinding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The grading table of the dental health component. Upper bounds are inclusive, and the highest
 * grade applies.
 */
public final class DentalHealthGrader {
  private static final int THIRD_MOLAR = 8;

  private final ClinicalExamination examination;
  private final List<TraitFinding> findings = new ArrayList<>();

  private DentalHealthGrader(ClinicalExamination examination) {
    this.examination = examination;
  }

  public static DentalHealthGrade computeNeed(ClinicalExamination examination) {
    List<DentalHealthTrait> assumed =
        Stream.of(DentalHealthTrait.values())
            .filter(trait -> trait.isUnreported(examination))
            .toList();
    // An empty row means no data, not a healthy dentition.
    if (examination.absent().isEmpty()
        && Stream.of(DentalHealthTrait.values())
                .filter(trait -> trait != DentalHealthTrait.REVERSE_OVERJET_WITH_DIFFICULTY)
                .count()
            == assumed.size()) {
      return DentalHealthGrade.UNKNOWN;
    }
    var grader = new DentalHealthGrader(examination);
    grader.gradeAbsentTeeth();
    grader.gradeOverjet();
    grader.gradeReverseOverjet();
    grader.gradeCrossbite();
    grader.gradeDisplacement();
    grader.gradeOverbite();
    grader.gradeIfPresent(ClinicalSign.CLEFT, DentalHealthTrait.CLEFT, 5);
    grader.gradeIfPresent(ClinicalSign.SUBMERGED, DentalHealthTrait.SUBMERGED, 5);
    grader.gradeIfPresent(ClinicalSign.TIPPED, DentalHealthTrait.TIPPED, 4);
    grader.gradeIfPresent(ClinicalSign.SUPERNUMERARY, DentalHealthTrait.SUPERNUMERARY, 4);
    grader.gradeIfPresent(ClinicalSign.MOLARS_NOT_CLASS_I, DentalHealthTrait.MOLARS, 2);
    List<TraitFinding> sortedFindings =
        grader.findings.stream().sorted(Comparator.comparing(TraitFinding::trait)).toList();
    return new DentalHealthGrade(
        sortedFindings.stream().mapToInt(TraitFinding::low).max().orElse(1),
        sortedFindings.stream().mapToInt(TraitFinding::high).max().orElse(1),
        sortedFindings,
        assumed);
  }

  private void gradeAbsentTeeth() {
    gradeIfPresent(ClinicalSign.IMPEDED_ERUPTION, DentalHealthTrait.IMPEDED_ERUPTION, 5);
    double missingCount = getValue(ClinicalSign.HYPODONTIA);
    if (Double.isNaN(missingCount)) {
      addFinding(
          DentalHealthTrait.HYPODONTIA,
          4,
          5,
          "how many teeth are missing in a quadrant (hypodontia)");
    } else if (missingCount == ClinicalExamination.UNKNOWN_PRESENCE) {
      addFinding(DentalHealthTrait.HYPODONTIA, 1, 5, "whether teeth are missing (hypodontia)");
    } else if (missingCount > 0) {
      addFinding(DentalHealthTrait.HYPODONTIA, missingCount > 1 ? 5 : 4);
    }
    List<Integer> unexplained =
        examination.absent().stream()
            .filter(fdi -> Fdi.type(fdi) != THIRD_MOLAR && !examination.extracted().contains(fdi))
            .sorted()
            .toList();
    long maxPerQuadrant =
        IntStream.rangeClosed(1, 8)
            .mapToLong(quadrant -> unexplained.stream().filter(fdi -> fdi / 10 == quadrant).count())
            .max()
            .orElse(0);
    boolean ruledOut =
        hasValue(ClinicalSign.IMPEDED_ERUPTION, 0)
            && !isUnreported(ClinicalSign.HYPODONTIA)
            && missingCount != ClinicalExamination.UNKNOWN_PRESENCE;
    if (maxPerQuadrant > Math.max(0, missingCount) && !ruledOut) {
      String teeth = unexplained.stream().map(String::valueOf).collect(Collectors.joining(" "));
      addFinding(
          DentalHealthTrait.IMPEDED_ERUPTION,
          1,
          5,
          "the reason for absent teeth "
              + teeth
              + " (extracted_teeth, hypodontia, impeded_eruption)");
    }
  }

  private void gradeOverjet() {
    double overjet = getValue(ClinicalSign.OVERJET);
    if (Double.isNaN(overjet)) {
      addFinding(DentalHealthTrait.OVERJET, 1, 5, "the overjet (overjet_mm)");
    } else if (overjet > 6) {
      addFinding(DentalHealthTrait.OVERJET, overjet > 9 ? 5 : 4);
    } else if (overjet > 3.5) {
      addFinding(
          DentalHealthTrait.OVERJET,
          hasValue(ClinicalSign.LIPS_COMPETENT, 0) ? 3 : 2,
          hasValue(ClinicalSign.LIPS_COMPETENT, 1) ? 2 : 3,
          "whether the lips meet at rest (lips_competent)");
    }
  }

  private void gradeReverseOverjet() {
    double reverseOverjet =
        getDirectOrNegatedValue(ClinicalSign.REVERSE_OVERJET, ClinicalSign.OVERJET);
    int grade = 1 + countExceededBounds(reverseOverjet, 0, 1, 3.5);
    addFinding(DentalHealthTrait.REVERSE_OVERJET, grade);
    if (reverseOverjet > 1 && !hasValue(ClinicalSign.MASTICATORY_OR_SPEECH_DIFFICULTY, 0)) {
      addFinding(
          DentalHealthTrait.REVERSE_OVERJET_WITH_DIFFICULTY,
          hasValue(ClinicalSign.MASTICATORY_OR_SPEECH_DIFFICULTY, 1) ? grade + 1 : 1,
          grade + 1,
          "whether chewing or speech suffers (chewing_or_speech_trouble)");
    }
  }

  /** A scissor bite with functional contact is graded as a crossbite. */
  private void gradeCrossbite() {
    boolean scissorBite = hasValue(ClinicalSign.SCISSOR_BITE, 1);
    boolean hasFunctionalShift =
        getValue(ClinicalSign.SHIFT) > 0 && !hasValue(ClinicalSign.CROSSBITE, 0);
    boolean lacksFunctionalContact = scissorBite && hasValue(ClinicalSign.FUNCTIONAL_CONTACT, 0);
    if (hasValue(ClinicalSign.CROSSBITE, 1) || scissorBite || hasFunctionalShift) {
      if (isUnreported(ClinicalSign.SHIFT)) {
        addFinding(
            DentalHealthTrait.CROSSBITE, 2, 4, "how far the jaw shifts on closing (shift_mm)");
      } else {
        addFinding(
            DentalHealthTrait.CROSSBITE,
            2 + countExceededBounds(getValue(ClinicalSign.SHIFT), 1, 2));
      }
    } else if (Double.isNaN(getValue(ClinicalSign.CROSSBITE))) {
      addFinding(DentalHealthTrait.CROSSBITE, 1, 4, "whether there is a crossbite (crossbite)");
    }
    if (Double.isNaN(getValue(ClinicalSign.SCISSOR_BITE))) {
      addFinding(
          DentalHealthTrait.SCISSOR_BITE, 1, 4, "whether there is a scissor bite (scissor_bite)");
    } else if (scissorBite && !hasValue(ClinicalSign.FUNCTIONAL_CONTACT, 1)) {
      addFinding(
          DentalHealthTrait.SCISSOR_BITE,
          lacksFunctionalContact ? 4 : 1,
          4,
          "whether the teeth in scissor bite still meet (functional_contact)");
    }
  }

  private void gradeDisplacement() {
    double displacement = getValue(ClinicalSign.DISPLACEMENT);
    if (Double.isNaN(displacement)) {
      addFinding(DentalHealthTrait.DISPLACEMENT, 1, 4, "the worst displacement (displacement_mm)");
    } else {
      addFinding(DentalHealthTrait.DISPLACEMENT, 1 + countExceededBounds(displacement, 1, 2, 4));
    }
  }

  private void gradeOverbite() {
    addFinding(
        DentalHealthTrait.OPEN_BITE,
        1
            + countExceededBounds(
                getDirectOrNegatedValue(ClinicalSign.OPEN_BITE, ClinicalSign.OVERBITE), 1, 2, 4));
    double overbite = getValue(ClinicalSign.OVERBITE);
    int maxGrade = hasValue(ClinicalSign.TRAUMA, 0) ? 3 : 4;
    if (hasValue(ClinicalSign.TRAUMA, 1)) {
      addFinding(DentalHealthTrait.OVERBITE, 4);
    } else if (hasValue(ClinicalSign.GINGIVAL_CONTACT, 1)) {
      addFinding(
          DentalHealthTrait.OVERBITE,
          3,
          maxGrade,
          "whether the incisors injure the gum (gingival_trauma)");
    } else if (overbite >= 3.5) {
      addFinding(
          DentalHealthTrait.OVERBITE,
          2,
          hasValue(ClinicalSign.GINGIVAL_CONTACT, 0) ? 2 : maxGrade,
          "whether the incisors touch or injure the gum (gingival_contact, gingival_trauma)");
    }
    if (Double.isNaN(overbite)) {
      addFinding(DentalHealthTrait.OVERBITE, 1, 4, "the overbite (overbite_mm)");
    }
  }

  private void gradeIfPresent(ClinicalSign sign, DentalHealthTrait trait, int grade) {
    if (hasValue(sign, 1)) {
      addFinding(trait, grade);
    } else if (Double.isNaN(getValue(sign))) {
      addFinding(trait, 1, grade, trait.getTitle() + " (" + sign.getColumnName() + ")");
    }
  }

  private void addFinding(DentalHealthTrait trait, int grade) {
    addFinding(trait, grade, grade, "");
  }

  private void addFinding(DentalHealthTrait trait, int low, int high, String missingInput) {
    if (high > 1) {
      findings.add(new TraitFinding(trait, low, high, missingInput));
    }
  }

  /** The number of {@code bounds} that {@code length} exceeds. */
  private static int countExceededBounds(double length, double... bounds) {
    return (int) IntStream.range(0, bounds.length).filter(i -> length > bounds[i]).count();
  }

  /**
   * A length from its own column or from the negative part of a signed column, whichever is larger.
   */
  private double getDirectOrNegatedValue(ClinicalSign direct, ClinicalSign signed) {
    return -getValue(signed) > getValue(direct) ? -getValue(signed) : getValue(direct);
  }

  private double getValue(ClinicalSign sign) {
    return examination.signs().getOrDefault(sign, 0.0);
  }

  private boolean hasValue(ClinicalSign sign, double value) {
    return !isUnreported(sign) && getValue(sign) == value;
  }

  private boolean isUnreported(ClinicalSign sign) {
    return !examination.signs().containsKey(sign);
  }
}
