/** Validates an experiment, and expands its subgraphs and sweeps into the tasks of a plan. */
@NullMarked
package cuspid.engine.plan;

import org.jspecify.annotations.NullMarked;
