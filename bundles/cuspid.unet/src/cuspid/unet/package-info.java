/** Segments each detected tooth with a 3D U-Net. */
@NullMarked
package cuspid.unet;

import org.jspecify.annotations.NullMarked;
