/** Swin-UNETR and UNETR, with MONAI's parameter names. */
@NullMarked
package cuspid.networks.volume;

import org.jspecify.annotations.NullMarked;
