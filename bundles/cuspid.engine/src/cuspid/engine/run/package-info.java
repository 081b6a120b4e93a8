/** Executes a plan, and records its outcome. */
@NullMarked
package cuspid.engine.run;

import org.jspecify.annotations.NullMarked;
