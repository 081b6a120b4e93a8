package cuspid.networks.backbone;

import cuspid.api.Checked;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.CuspidException;
import cuspid.data.Sha256;
import cuspid.nn.ComputeConfig;
import java.nio.file.Files;
import java.util.List;

/**
 * The backbone settings of a training node. The node's fingerprint must include {@link
 * #computeFingerprint}, because neither downloaded weights nor plug-in code are settings.
 */
public record BackboneSettings(
    @Setting(
            value = "resnet34",
            help =
                "compact, resnet18, resnet34, resnet50, vgg16, mobilenet-v2, efficientnet-b3,"
                    + " efficientnet-v2-b3, convnext-tiny, or a plug-in's")
        String backbone,
    @Setting(
            value = "auto",
            help =
                "The backbone's initial weights; auto uses pretrained weights if cuspid models pull has installed them, and imagenet requires them unless the backbone has none")
        WeightInitialization weights)
    implements Checked {

  /** The source of the initial weights. */
  public enum WeightInitialization {
    AUTO,
    PRETRAINED,
    IMAGENET,
    RANDOM
  }

  /** Returns the canonical id of the backbone. */
  public String getBackboneId() {
    return BackboneRegistry.getDescriptor(backbone).id();
  }

  @Override
  public List<Problem> check() {
    try {
      boolean required =
          weights == WeightInitialization.PRETRAINED
              || weights == WeightInitialization.IMAGENET
                  && !BackboneRegistry.getDescriptor(backbone).repository().isEmpty();
      return required && !usesPretrainedWeights()
          ? List.of(
              new Problem(
                  "weights",
                  "the pretrained weights of " + getBackboneId() + " have not been pulled",
                  "Run cuspid models pull " + getBackboneId() + ", or set weights: random."))
          : List.of();
    } catch (CuspidException e) {
      return List.of(
          new Problem(
              "backbone", String.valueOf(e.getMessage()), "Set backbone to one of these ids."));
    }
  }

  public String computeFingerprint() {
    return BackboneRegistry.computeCodeHash(getBackboneId())
        + (usesPretrainedWeights()
            ? Sha256.of(PretrainedWeights.readModel(getBackboneId()).weights())
            : "");
  }

  /** Returns the description of the pretraining data, for the model card. */
  public String getPretrainingData() {
    return usesPretrainedWeights()
        ? PretrainedWeights.readModel(getBackboneId()).card().training().data()
        : "none";
  }

  /** Loads the pretrained weights, if any, into the backbone of an initialized network. */
  public void loadPretrainedWeights(Backbone module, ComputeConfig compute) {
    if (usesPretrainedWeights()) {
      module.load(compute, PretrainedWeights.readModel(getBackboneId()));
    }
  }

  public boolean usesPretrainedWeights() {
    return Files.isDirectory(PretrainedWeights.getDirectory(getBackboneId()))
        && weights != WeightInitialization.RANDOM;
  }
}
