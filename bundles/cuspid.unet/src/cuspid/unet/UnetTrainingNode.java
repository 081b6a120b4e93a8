package cuspid.unet;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.networks.ArchDataset;
import cuspid.nn.training.ModelSpec;
import cuspid.nn.training.TrainingSettings;
import java.io.IOException;
import java.util.Map;

/** Trains a tooth segmenter on labelled scans. */
public final class UnetTrainingNode implements GatherNode<UnetTrainingNode.Settings> {
  /** The node's settings. */
  public record Settings(
      @Setting(
              value = "compact",
              help =
                  "The network and its crops: small, or the paper's ResNet-34 U-Net at 128 voxels")
          UnetPreset preset,
      @Setting(
              value = "2",
              min = 1,
              max = 16,
              help = "The number of teeth sampled from a case in each pass")
          int teeth,
      TrainingSettings training) {}

  @Override
  public NodeSpec<Settings> spec() {
    return ArchDataset.createNodeSpec(
            "unet.train", Settings.class, "Trains a 3D U-Net to segment crowns")
        .citing(CrownSegmentationNetwork.CITATION);
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    UnetPreset preset = settings.preset();
    var cohort = new ArchDataset(context);
    cohort.trainModel(
        settings.training(),
        new ModelSpec(
            CrownSegmentationNetwork.TASK,
            preset.getArchitecture(),
            Map.of(),
            ArchDataset.INPUT_TYPE),
        new UnetTrainingTask(cohort, preset.createNetwork(), settings.teeth()));
  }
}
