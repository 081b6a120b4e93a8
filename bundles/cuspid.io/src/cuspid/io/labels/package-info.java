/** Tooth label files and the directory layouts of labelled cohorts. */
@NullMarked
package cuspid.io.labels;

import org.jspecify.annotations.NullMarked;
