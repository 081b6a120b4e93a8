package cuspid.synthesis;

import cuspid.data.Vec3;
import cuspid.nn.Tensor;

/**
 * A training patch.
 *
 * @param tissues {@link Tissue} ordinals
 * @param toothIds int64; those of the source, also if the patch is mirrored
 * @param intactToothIds the same before teeth were extracted and roots resorbed
 * @param targetPosition the centroid of the intact target, from the patch's centre
 * @param target the tooth around which the patch was drawn
 */
public record LabelledPatch(
    Tensor image,
    Tensor tissues,
    Tensor toothIds,
    Tensor intactToothIds,
    Vec3 targetPosition,
    Dentition dentition,
    ToothStatistics target,
    boolean mirrored,
    boolean synthetic) {}
