package cuspid.orient;

import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.dental.arch.OcclusalImage;
import cuspid.networks.ArchDataset;
import cuspid.networks.Encoders;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Conv;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.Module;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.training.ModelSpec;
import java.util.List;
import java.util.Map;

/**
 * Classifies each patch of an occlusal view as upper crown, lower crown or background. The
 * receptive field covers about two teeth, so the global shape of the scan, including the palate,
 * has no influence.
 */
final class CrownPatchNetwork extends Module {
  static final String TASK = "crown-finder";
  static final ModelSpec MODEL_SPEC =
      new ModelSpec(TASK, "crown-patches", Map.of(), ArchDataset.INPUT_TYPE);

  static final int IMAGE_SIZE = 208;
  static final int STRIDE = 8;
  static final int PATCH_COUNT = IMAGE_SIZE / STRIDE * (IMAGE_SIZE / STRIDE);

  /** Background, then each {@link Jaw}. */
  static final int CLASS_COUNT = 3;

  private static final double PIXEL_SIZE_MM = 0.4;

  private final Layer layers =
      child(
          "layers",
          Encoders.stack(2, OcclusalImage.CHANNEL_COUNT, 16, 16, 32, 32, 64, 64, 64)
              .add(new Conv(new ConvSpec(2, 64, CLASS_COUNT, 1, 1))));

  /** The area of an occlusal view, in square millimetres, classified as each jaw's crowns. */
  record CrownAreaEstimate(double upper, double lower) {
    double getTotalArea() {
      return upper + lower;
    }

    Jaw getMajorityJaw() {
      return upper > lower ? Jaw.UPPER : Jaw.LOWER;
    }

    /** The fraction of the crown area classified as {@link #getMajorityJaw}. */
    double getMajorityFraction() {
      return Math.max(upper, lower) / getTotalArea();
    }
  }

  static OcclusalImage renderInput(Mesh orientedMesh) {
    return OcclusalImage.of(orientedMesh, IMAGE_SIZE, PIXEL_SIZE_MM);
  }

  /** Returns logits of shape [image, class, patch]. */
  Tensor forward(List<float[]> images) {
    return layers
        .forward(SpatialOps.stackChannelsFirst(images, IMAGE_SIZE, OcclusalImage.CHANNEL_COUNT))
        .flatten(2);
  }

  CrownAreaEstimate estimateCrownArea(OcclusalImage image, ComputeConfig compute) {
    try (TensorScope _ = compute.openInferenceScope()) {
      float[] probabilities = forward(List.of(image.channels())).softmax(1).floats();
      double upper = 0;
      double lower = 0;
      for (int patch = 0; patch < PATCH_COUNT; patch++) {
        if (probabilities[patch] < 0.5) {
          upper += probabilities[PATCH_COUNT + patch];
          lower += probabilities[2 * PATCH_COUNT + patch];
        }
      }
      double patchArea = Math.pow(STRIDE * PIXEL_SIZE_MM, 2);
      return new CrownAreaEstimate(upper * patchArea, lower * patchArea);
    }
  }
}
