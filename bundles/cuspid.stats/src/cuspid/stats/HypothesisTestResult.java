package cuspid.stats;

/**
 * The result of a hypothesis test.
 *
 * @param p the two-sided p-value
 * @param effectSize as defined by the test
 */
public record HypothesisTestResult(double statistic, double p, double effectSize) {}
