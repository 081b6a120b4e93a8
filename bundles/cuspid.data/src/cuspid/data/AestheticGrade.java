package cuspid.data;

/**
 * The aesthetic component of the Index of Orthodontic Treatment Need, from 1 (most attractive) to
 * 10. A classifier with coarser classes gives a range, such as 6 to 10.
 */
public record AestheticGrade(int low, int high) {
  public static final int MAX_GRADE = 10;

  public AestheticGrade {
    if (low < 1 || high < low || high > MAX_GRADE) {
      throw new CuspidException(
          "aesthetic grade has low %d and high %d, expected 1 <= low <= high <= %d"
              .formatted(low, high, MAX_GRADE));
    }
  }

  public static AestheticGrade of(int grade) {
    return new AestheticGrade(grade, grade);
  }

  public boolean isExact() {
    return low == high;
  }

  /** Formats a range without a hyphen, which a spreadsheet would parse as a date. */
  public String getLabel() {
    return isExact() ? String.valueOf(low) : low + " to " + high;
  }
}
