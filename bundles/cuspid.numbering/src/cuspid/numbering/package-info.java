/** Numbers segmented crowns by their shapes. */
@NullMarked
package cuspid.numbering;

import org.jspecify.annotations.NullMarked;
