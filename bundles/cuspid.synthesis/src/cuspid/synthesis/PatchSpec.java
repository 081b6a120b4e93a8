package cuspid.synthesis;

import cuspid.data.Vec3;

/**
 * The geometry of training patches.
 *
 * @param jitter the largest distance, along each axis, of the target tooth from the patch's centre
 * @param augment whether to warp and mirror the anatomy, and to perturb real grey values
 */
public record PatchSpec(PatchGrid grid, Vec3 jitter, boolean augment) {}
