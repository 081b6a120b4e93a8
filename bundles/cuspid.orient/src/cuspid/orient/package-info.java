/** Estimates the pose, the unit and the jaw of a scan. */
@NullMarked
package cuspid.orient;

import org.jspecify.annotations.NullMarked;
