/** Data augmentation of labelled arches. */
@NullMarked
package cuspid.dental.augmentation;

import org.jspecify.annotations.NullMarked;
