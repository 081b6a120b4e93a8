package cuspid.iotn.aesthetic;

import cuspid.networks.backbone.Backbone;
import cuspid.nn.Activation;
import cuspid.nn.Layer;
import cuspid.nn.Linear;
import cuspid.nn.Module;
import cuspid.nn.Sequential;
import cuspid.nn.Tensor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The paper's three modules. It does not state the widths of the two hidden layers. */
final class IotnNetwork extends Module {
  private static final int PHOTO_FEATURES = 20;
  private static final int OVERJET_FEATURES = 4;
  private static final int OVERJET_HIDDEN = 8;
  private static final int OUTPUT_HIDDEN = 16;

  /** Normalises the overjet so that tanh does not saturate. */
  private static final double OVERJET_MEAN_MM = 3;

  private static final double OVERJET_SCALE_MM = 4;

  final Backbone backbone;
  private final Layer photoProjection;
  private final @Nullable Layer overjetEncoder;
  private final Layer outputHead;

  IotnNetwork(Backbone backbone, boolean withOverjet) {
    this.backbone = child("backbone", backbone);
    photoProjection = child("fc", new Linear(backbone.channels(), PHOTO_FEATURES, Activation.NONE));
    overjetEncoder =
        withOverjet ? child("overjet", createMlp(1, OVERJET_HIDDEN, OVERJET_FEATURES)) : null;
    int features = PHOTO_FEATURES + (withOverjet ? OVERJET_FEATURES : 0);
    outputHead = child("output", createMlp(features, OUTPUT_HIDDEN, 1));
  }

  boolean hasOverjetInput() {
    return overjetEncoder != null;
  }

  /**
   * Returns a value from -1 to 1 for each photograph.
   *
   * @param features the backbone's last feature map
   * @param overjetMm each photograph's overjet, as a column vector
   */
  Tensor forwardHead(Tensor features, Tensor overjetMm) {
    Tensor photoFeatures = photoProjection.forward(backbone.pooled(features));
    if (overjetEncoder == null) {
      return outputHead.forward(photoFeatures);
    }
    Tensor overjetFeatures =
        overjetEncoder.forward(overjetMm.plus(-OVERJET_MEAN_MM).times(1 / OVERJET_SCALE_MM));
    return outputHead.forward(Tensor.concat(1, List.of(photoFeatures, overjetFeatures)));
  }

  /** The mean squared error, against a column of targets. */
  Tensor computeLoss(Tensor images, Tensor overjetMm, Tensor targets) {
    return forwardHead(backbone.forward(images), overjetMm).minus(targets).squared().mean();
  }

  private static Layer createMlp(int inputs, int hidden, int outputs) {
    return new Sequential(
        new Linear(inputs, hidden, Activation.TANH), new Linear(hidden, outputs, Activation.TANH));
  }
}
