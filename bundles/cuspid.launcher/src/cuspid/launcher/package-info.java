/** Runs on the plain class path before OSGi starts, so it cannot use other Cuspid bundles. */
@NullMarked
package cuspid.launcher;

import org.jspecify.annotations.NullMarked;
