/** The Index of Orthodontic Treatment Need: both components, and the resulting NHS eligibility. */
@NullMarked
package cuspid.iotn;

import org.jspecify.annotations.NullMarked;
