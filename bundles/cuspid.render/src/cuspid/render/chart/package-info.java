/**
 * Charts based on JFreeChart. No other package in the bundle references this one, so it is loaded
 * lazily.
 */
@NullMarked
package cuspid.render.chart;

import org.jspecify.annotations.NullMarked;
