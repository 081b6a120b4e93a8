package cuspid.networks;

import cuspid.nn.Conv;
import cuspid.nn.ConvNorm;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.ArrayList;
import java.util.List;

/**
 * A compact 3D U-Net that outputs per-voxel features. Each encoder level halves the resolution.
 * Skip connections are additive, at a third of the cost of concatenation.
 */
public final class Unet3d extends Layer {
  private final List<Layer> encoderBlocks = new ArrayList<>();
  private final List<Layer> projections = new ArrayList<>();
  private final List<Layer> decoderBlocks = new ArrayList<>();

  /**
   * {@code widths} are the ascending channel counts from full resolution, which is also the
   * output's, to the coarsest level.
   */
  public Unet3d(int inputChannels, int... widths) {
    encoderBlocks.add(
        child("down.0", new ConvNorm(new ConvSpec(3, inputChannels, widths[0], 3, 1))));
    for (int level = 1; level < widths.length; level++) {
      int fineChannels = widths[level - 1];
      int coarseChannels = widths[level];
      encoderBlocks.add(
          child("down." + level, Encoders.stack(3, fineChannels, coarseChannels, coarseChannels)));
      projections.add(
          child(
              "narrow." + (level - 1),
              new Conv(new ConvSpec(3, coarseChannels, fineChannels, 1, 1))));
      decoderBlocks.add(child("up." + (level - 1), Encoders.stack(3, fineChannels, fineChannels)));
    }
  }

  @Override
  public Tensor forward(Tensor input) {
    return forwardLevel(0, input);
  }

  private Tensor forwardLevel(int level, Tensor input) {
    return TensorScope.evaluateScoped(() -> {
      Tensor skip = encoderBlocks.get(level).forward(input);
      if (level == decoderBlocks.size()) {
        return skip;
      }
      Tensor coarseFeatures = projections.get(level).forward(forwardLevel(level + 1, skip));
      return decoderBlocks
          .get(level)
          .forward(SpatialOps.upsampleNearest(coarseFeatures).plus(skip));
    });
  }
}
