package cuspid.iotn.health;

import cuspid.data.AestheticGrade;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A dental health component: a grade from 1 to 5, or the range consistent with the available data.
 *
 * @param findings the traits that are or may be present, in the order of {@link DentalHealthTrait}
 * @param assumedAbsent the unreported traits, which are assumed absent
 */
public record DentalHealthGrade(
    int low, int high, List<TraitFinding> findings, List<DentalHealthTrait> assumedAbsent) {
  public static final int MAX_GRADE = 5;

  private static final int BORDERLINE_GRADE = 3;
  private static final int MIN_ELIGIBLE_AESTHETIC_GRADE = 6;

  /** The grade range of a patient without any data. */
  public static final DentalHealthGrade UNKNOWN =
      new DentalHealthGrade(1, MAX_GRADE, List.of(), List.of());

  /**
   * One trait's grade range.
   *
   * @param missingInput the input that would narrow the range
   */
  public record TraitFinding(DentalHealthTrait trait, int low, int high, String missingInput) {}

  /** Eligibility for NHS treatment. */
  public enum NhsEligibility {
    YES,
    NO,
    UNDETERMINED
  }

  /**
   * The trait that sets the lower bound; if no trait is certain, the one that sets the upper bound.
   */
  public Optional<DentalHealthTrait> findDecidingTrait() {
    return findings.stream()
        .filter(finding -> low > 1 ? finding.low == low : finding.high == high)
        .map(TraitFinding::trait)
        .min(Comparator.naturalOrder());
  }

  /** The missing inputs that would narrow the range. */
  public List<String> getMissingInputs() {
    return findings.stream()
        .filter(finding -> finding.high > low)
        .map(TraitFinding::missingInput)
        .distinct()
        .toList();
  }

  /** YES or NO only if all grades in the range give the same result. */
  public NhsEligibility computeEligibility(@Nullable AestheticGrade aesthetic) {
    if (isEligible(low, aesthetic == null ? 1 : aesthetic.low())) {
      return NhsEligibility.YES;
    }
    return isEligible(high, aesthetic == null ? AestheticGrade.MAX_GRADE : aesthetic.high())
        ? NhsEligibility.UNDETERMINED
        : NhsEligibility.NO;
  }

  private static boolean isEligible(int dentalHealthGrade, int aesthetic) {
    return dentalHealthGrade > BORDERLINE_GRADE
        || dentalHealthGrade == BORDERLINE_GRADE && aesthetic >= MIN_ELIGIBLE_AESTHETIC_GRADE;
  }
}
