/** nnU-Net's networks, for inference on feature maps shaped [depth, height, width, channel]. */
@NullMarked
package cuspid.nnunet.network;

import org.jspecify.annotations.NullMarked;
