/** Simulated intraoral scans, photographs and CBCT volumes of a virtual patient. */
@NullMarked
package cuspid.simulate.imaging;

import org.jspecify.annotations.NullMarked;
