/** Incisor segmentation in CBCT with Swin-UNETR, UNETR or a 3D U-Net. */
@NullMarked
package cuspid.swinunetr;

import org.jspecify.annotations.NullMarked;
