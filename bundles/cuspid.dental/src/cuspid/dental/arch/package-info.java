/** The dental arch: its coordinate frame, curve, units and occlusal image. */
@NullMarked
package cuspid.dental.arch;

import org.jspecify.annotations.NullMarked;
