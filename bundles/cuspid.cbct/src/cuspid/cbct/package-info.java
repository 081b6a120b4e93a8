/**
 * Tooth segmentation in CBCT: a detector at 1 mm, then a fine segmenter for each tooth at 0.3 mm.
 * Tensors are shaped [batch, channel, superior, anterior, right].
 */
@NullMarked
package cuspid.cbct;

import org.jspecify.annotations.NullMarked;
