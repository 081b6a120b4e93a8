/** The nodes that generate virtual patients. */
@NullMarked
package cuspid.simulate;

import org.jspecify.annotations.NullMarked;
