/**
 * Descriptive statistics, hypothesis tests and confidence intervals. Tests are two-sided and match
 * SciPy's defaults.
 */
@NullMarked
package cuspid.stats;

import org.jspecify.annotations.NullMarked;
