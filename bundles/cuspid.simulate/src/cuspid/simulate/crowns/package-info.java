/** A statistical model of crown shapes, and how it is learnt from labelled scans. */
@NullMarked
package cuspid.simulate.crowns;

import org.jspecify.annotations.NullMarked;
