/** Computes measurements and classes from the landmarks of two jaws in occlusion. */
@NullMarked
package cuspid.dental.bite;

import org.jspecify.annotations.NullMarked;
