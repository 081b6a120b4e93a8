/** Training of the detector and the fine segmenters, on synthetic and real volumes. */
@NullMarked
package cuspid.cbct.training;

import org.jspecify.annotations.NullMarked;
