package cuspid.findings;

import cuspid.stats.ClusterBootstrap;
import cuspid.stats.SampleSummary;
import java.util.List;
import java.util.Locale;

/** Formats numbers and lists in journal style. */
public final class ReportFormat {
  public static final String MISSING_VALUE = "–";
  public static final double SIGNIFICANCE_LEVEL = 0.05;

  private static final double MIN_DISPLAYED_P = 0.001;

  private ReportFormat() {}

  public static String formatNumber(double value) {
    return formatNumber(value, 3);
  }

  public static String formatNumber(double value, int decimals) {
    if (Double.isNaN(value)) {
      return MISSING_VALUE;
    }
    String digits = String.format(Locale.ROOT, "%." + decimals + "f", Math.abs(value));
    return value < 0 && Double.parseDouble(digits) > 0 ? "−" + digits : digits;
  }

  /** Formats the median and the quartiles; a single value has no quartiles. */
  public static String formatMedianAndQuartiles(SampleSummary summary) {
    String median = formatNumber(summary.median());
    return summary.n() < 2
        ? median
        : median + " (" + formatNumber(summary.q1()) + "–" + formatNumber(summary.q3()) + ")";
  }

  public static String formatInterval(ClusterBootstrap.ConfidenceInterval interval) {
    String estimate = formatNumber(interval.estimate());
    return Double.isNaN(interval.low())
        ? estimate
        : estimate
            + " ("
            + formatNumber(interval.low())
            + " to "
            + formatNumber(interval.high())
            + ")";
  }

  public static String formatPValue(double p) {
    return p < MIN_DISPLAYED_P ? "<" + MIN_DISPLAYED_P : formatNumber(p);
  }

  /** Appends an asterisk if {@code p} is below {@link #SIGNIFICANCE_LEVEL}. */
  public static String formatPValueWithAsterisk(double p) {
    return formatPValue(p) + (p < SIGNIFICANCE_LEVEL ? "*" : "");
  }

  /** Formats {@code p} for running text: {@code p = 0.124} or {@code p < 0.001}. */
  public static String formatPValueInline(double p) {
    return p < MIN_DISPLAYED_P ? "p < " + MIN_DISPLAYED_P : "p = " + formatNumber(p);
  }

  public static String formatCount(long count, String singular, String plural) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? singular : plural);
  }

  public static String formatScanCount(long count) {
    return formatCount(count, "scan", "scans");
  }

  public static String formatToothCount(long count) {
    return formatCount(count, "tooth", "teeth");
  }

  public static String formatList(List<String> items) {
    return items.size() < 2
        ? String.join("", items)
        : String.join(", ", items.subList(0, items.size() - 1)) + " and " + items.getLast();
  }

  /**
   * Formats an estimate and its confidence interval with two decimals, as papers do, so that six
   * fit across a page.
   */
  public static String formatCompactInterval(ClusterBootstrap.ConfidenceInterval interval) {
    String separator = interval.low() < 0 ? " to " : "–";
    String bounds =
        " (" + formatNumber(interval.low(), 2) + separator + formatNumber(interval.high(), 2) + ")";
    return formatNumber(interval.estimate(), 2) + (Double.isNaN(interval.low()) ? "" : bounds);
  }
}
