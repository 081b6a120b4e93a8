package cuspid.stats;

/** The hypothesis tests that a {@link TwoSampleComparison} selects from. */
public enum TestMethod {
  PAIRED_T("paired-t", "Paired t", "cohen-dz"),
  WILCOXON("wilcoxon", "Wilcoxon", "rank-biserial"),
  T("t", "Student's t", "cohen-d"),
  MANN_WHITNEY("mann-whitney", "Mann-Whitney", "rank-biserial");

  private final String id;
  private final String title;
  private final String effectSizeId;

  TestMethod(String id, String title, String effectSizeId) {
    this.id = id;
    this.title = title;
    this.effectSizeId = effectSizeId;
  }

  /** Returns the identifier in output files. */
  public String getId() {
    return id;
  }

  /** Returns the display name in reports. */
  public String getTitle() {
    return title;
  }

  /** Returns the identifier of the effect size in output files. */
  public String getEffectSizeId() {
    return effectSizeId;
  }
}
