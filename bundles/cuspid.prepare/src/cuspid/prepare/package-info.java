/** The nodes that read input data into an experiment and write its results to files. */
@NullMarked
package cuspid.prepare;

import org.jspecify.annotations.NullMarked;
