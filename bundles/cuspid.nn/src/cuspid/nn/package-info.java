/** Tensors, modules and layers. No other bundle sees DJL, and no signature here names it. */
@NullMarked
package cuspid.nn;

import org.jspecify.annotations.NullMarked;
