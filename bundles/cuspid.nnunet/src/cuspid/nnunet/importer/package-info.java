/** Converts an nnU-Net results directory, with its PyTorch checkpoints, to a model. */
@NullMarked
package cuspid.nnunet.importer;

import org.jspecify.annotations.NullMarked;
