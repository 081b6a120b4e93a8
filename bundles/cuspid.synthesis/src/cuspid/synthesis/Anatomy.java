package cuspid.synthesis;

import cuspid.nn.Tensor;

/**
 * The labels that are rendered.
 *
 * @param tissues uint8 {@link Tissue} ordinals
 * @param toothIds uint8
 * @param sourceZ each voxel's z in the frame of {@code dentition}; it may need broadcasting
 */
record Anatomy(
    CoarseGrid grid, Dentition dentition, Tensor tissues, Tensor toothIds, Tensor sourceZ) {}
