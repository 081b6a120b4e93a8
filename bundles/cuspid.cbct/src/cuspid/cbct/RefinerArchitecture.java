package cuspid.cbct;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.networks.volume.ConcatUnet3d;
import cuspid.networks.volume.PointwiseConv;
import cuspid.networks.volume.SwinUnetr;
import cuspid.networks.volume.Unetr;
import cuspid.nn.Layer;
import cuspid.nn.Sequential;
import cuspid.nn.training.ModelSpec;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The networks of a {@link FineSegmenter}. Each maps two channels, grey values and a prompt, to the
 * logit of the prompted tooth.
 */
public enum RefinerArchitecture {
  UNET,
  SWIN_UNETR,
  UNETR;

  public static final String TASK = "volume-tooth-refiner";

  /** The side of the transformers' cubic input, in voxels. */
  public static final int WINDOW_SIZE = 64;

  /** Each side of the U-Net's input is a multiple of this many voxels. */
  public static final int UNET_SIZE_MULTIPLE = 8;

  private static final int INPUT_CHANNELS = 2;

  /** Returns the architecture of {@code model}, and rejects a model of another task. */
  public static RefinerArchitecture of(Model model) {
    String id =
        model.requireTask(TASK).requireInput(DetectorNetwork.INPUT_KIND).card().architecture();
    return Stream.of(values())
        .filter(architecture -> architecture.getId().equals(id))
        .findFirst()
        .orElseThrow(() ->
            new CuspidException(
                "model '%s' has architecture %s, expected unet, swin-unetr or unetr"
                    .formatted(model.name(), id)));
  }

  /** The {@code architecture} on a model card. */
  public String getId() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public ModelSpec toModelSpec() {
    return new ModelSpec(
        TASK,
        getId(),
        Map.of(FineSegmenter.PROMPT_RADIUS_PARAMETER, FineSegmenter.PROMPT_RADIUS_MM),
        DetectorNetwork.INPUT_KIND);
  }

  /** Whether the input must be a cube of {@link #WINDOW_SIZE}. */
  public boolean isWindowed() {
    return this != UNET;
  }

  /** Creates the network, without weights. */
  public Layer createNetwork() {
    return switch (this) {
      case UNET ->
          new Sequential(
              new ConcatUnet3d(INPUT_CHANNELS, 16, 32, 64, 128),
              PointwiseConv.createSegmentationHead(16, 1));
      case SWIN_UNETR -> new SwinUnetr(INPUT_CHANNELS, 12, 4, 1);
      case UNETR -> new Unetr(INPUT_CHANNELS, WINDOW_SIZE, 8, 96, 3, 1);
    };
  }
}
