/** Tooth segmentation without a trained model: the baseline for the neural networks. */
@NullMarked
package cuspid.classical;

import org.jspecify.annotations.NullMarked;
