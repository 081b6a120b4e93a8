package cuspid.networks.backbone;

import cuspid.api.Home;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Sha256;
import cuspid.io.ModelFiles;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Safetensors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Pretrained backbone weights, stored in the user's model directory under the backbone id. */
public final class PretrainedWeights {
  private static final String TASK = "backbone";

  private PretrainedWeights() {}

  /** Returns the directory in which downloaded weights are installed. */
  public static Path getDirectory(String id) {
    return Home.getDirectory().resolve("models").resolve(id);
  }

  static Model readModel(String id) {
    try {
      return ModelFiles.readModel(id, ModelFiles.fromDirectory(getDirectory(id))).requireTask(TASK);
    } catch (IOException e) {
      throw new CuspidException("the weights in " + getDirectory(id) + " cannot be read: " + e, e);
    }
  }

  /**
   * Creates a model from the tensors of a safetensors file that the backbone uses.
   *
   * @param published whether the file is verified to be the repository's
   */
  public static Model importWeights(
      BackboneRegistry.BackboneDescriptor descriptor, byte[] fileContent, boolean published) {
    String hash = Sha256.of(fileContent);
    boolean verified = published || hash.equals(descriptor.sha256());
    var card =
        new ModelCard(
            ModelCard.FORMAT,
            TASK,
            descriptor.id(),
            Map.of("sha256", hash),
            "colour-image",
            List.of(),
            new ModelCard.Training(
                verified ? "ImageNet-1k: " + descriptor.repository() : "not known: a local file",
                false,
                List.of()),
            "",
            Map.of(),
            verified
                ? "See the card of " + descriptor.repository() + ", and ImageNet's terms."
                : "");
    try (Backbone backbone = descriptor.factory().get()) {
      backbone.load(ComputeConfig.SINGLE_THREAD_CPU, Safetensors.read(fileContent).tensors());
      return new Model(
          descriptor.id(), card, new Safetensors(backbone.getWeights(), Map.of()).toBytes());
    }
  }
}
