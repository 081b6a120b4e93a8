/** Inference with trained nnU-Net v2 models: preprocessing, sliding windows and export. */
@NullMarked
package cuspid.nnunet;

import org.jspecify.annotations.NullMarked;
