/** Registers and segments the teeth of two CBCT volumes of one patient. */
@NullMarked
package cuspid.cbct.followup;

import org.jspecify.annotations.NullMarked;
