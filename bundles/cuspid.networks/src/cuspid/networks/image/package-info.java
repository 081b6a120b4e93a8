/** Input conversion, augmentation and Grad-CAM for networks on RGB images. */
@NullMarked
package cuspid.networks.image;

import org.jspecify.annotations.NullMarked;
