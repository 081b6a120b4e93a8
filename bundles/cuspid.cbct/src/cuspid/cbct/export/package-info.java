/** Files, images and saliency maps of a CBCT segmentation. */
@NullMarked
package cuspid.cbct.export;

import org.jspecify.annotations.NullMarked;
