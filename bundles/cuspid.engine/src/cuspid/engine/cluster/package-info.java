/** Runs an experiment as jobs on Slurm. */
@NullMarked
package cuspid.engine.cluster;

import org.jspecify.annotations.NullMarked;
