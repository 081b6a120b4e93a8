package cuspid.cbct;

import cuspid.data.Fdi;
import cuspid.networks.volume.ConcatUnet3d;
import cuspid.nn.Conv;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.Sequential;
import cuspid.nn.training.ModelSpec;
import java.util.Map;

/** The detector's architecture, and the meaning of its output channels. */
public final class DetectorNetwork {
  public static final String TASK = "volume-tooth-detector";
  public static final String INPUT_KIND = "cbct";
  public static final ModelSpec MODEL_SPEC = new ModelSpec(TASK, "unet", Map.of(), INPUT_KIND);

  public static final double SPACING_MM = 1;

  /** Each side of the input is a multiple of this many voxels. */
  public static final int SIZE_MULTIPLE = 16;

  /** The logit that a voxel is tooth. All other channels are defined on tooth voxels only. */
  public static final int TOOTH_CHANNEL = 0;

  /** The first of {@link #NUMBER_COUNT} logits, in the order of {@link #toNumberIndex}. */
  public static final int NUMBER_CHANNEL = 1;

  public static final int NUMBER_COUNT = 2 * Fdi.POSITIONS;

  /** The first of three components (z, y, x) of the offset to the tooth's centroid. */
  public static final int OFFSET_CHANNEL = NUMBER_CHANNEL + NUMBER_COUNT;

  public static final double OFFSET_UNIT_MM = 5;

  /** The logit that the z axis is reversed. */
  public static final int HEAD_DOWN_CHANNEL = OFFSET_CHANNEL + 3;

  /** The logit that the y axis is reversed. */
  public static final int BACK_TO_FRONT_CHANNEL = HEAD_DOWN_CHANNEL + 1;

  public static final int CHANNEL_COUNT = BACK_TO_FRONT_CHANNEL + 1;

  private DetectorNetwork() {}

  /** Creates the network, without weights. */
  public static Layer create() {
    return new Sequential(
        new ConcatUnet3d(1, 24, 40, 80, 128, 160),
        new Conv(new ConvSpec(3, 24, CHANNEL_COUNT, 1, 1)));
  }

  /** Maps the permanent teeth 11 to 18, 21 to 28, 31 to 38 and 41 to 48 to 0 to 31. */
  public static int toNumberIndex(int fdi) {
    return (fdi / 10 - 1) * 8 + Fdi.type(fdi) - 1;
  }
}
