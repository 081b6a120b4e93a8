/** Access to DJL and libtorch. Not exported. */
@NullMarked
package cuspid.nn.internal;

import org.jspecify.annotations.NullMarked;
