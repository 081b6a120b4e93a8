package cuspid.unet;

/**
 * A crop with its ground truth.
 *
 * @param classes the class of each face or voxel, depending on the network
 * @param weights their loss weights; empty for uniform weights
 */
record TrainingSample(ToothCrop crop, int[] classes, float[] weights) {}
