/**
 * Evaluates algorithms against ground truth, compares them statistically and generates the report
 * sections.
 */
@NullMarked
package cuspid.evaluate;

import org.jspecify.annotations.NullMarked;
