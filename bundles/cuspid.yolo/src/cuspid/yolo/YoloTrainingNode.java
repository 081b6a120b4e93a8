package cuspid.yolo;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.NodeSpec;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.io.TableFiles;
import cuspid.networks.ArchDataset;
import cuspid.nn.training.TrainingPipeline;
import cuspid.nn.training.TrainingSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Trains a tooth detector on labelled scans. */
public final class YoloTrainingNode implements GatherNode<YoloTrainingNode.Settings> {
  /** The data augmentation applied to the scans. */
  enum YoloAugmentationMode {
    /** Teeth removed, gaps closed, crowding, trimming, bases, arch forms and poses. */
    ARCHES,
    /** Rotation, brightness, exposure and mosaics. */
    PAPER
  }

  /** The node's settings. */
  public record Settings(
      @Setting(
              value = "0.25",
              min = 0.05,
              max = 1.25,
              help = "Scales the channels; YOLOv8s has 0.5")
          double width,
      @Setting(
              value = "0.33",
              min = 0.1,
              max = 1,
              help = "Scales the number of bottlenecks per block")
          double depth,
      @Setting(value = "512", min = 64, help = "Caps the channels before scaling; YOLOv8s has 1024")
          int maxChannels,
      @Setting(
              value = "relief",
              help = "The input image: height and normals, or the paper's voxel projection")
          ToothDetector.InputRepresentation view,
      @Setting(
              value = "224",
              min = 64,
              max = 1024,
              unit = "pixels",
              help = "The side length of the input image")
          int image,
      @Setting(value = "0.5", min = 0, help = "The weight of the classification loss")
          double classGain,
      @Setting(
              value = "arches",
              help = "Augment teeth and arches, or only the image as the paper does")
          YoloAugmentationMode augmentation,
      TrainingSettings training) {}

  @Override
  public NodeSpec<Settings> spec() {
    return ArchDataset.createNodeSpec(
            "yolo.train", Settings.class, "Trains YOLOv8 to detect and number teeth")
        .citing(ToothDetector.CITATION);
  }

  @Override
  public List<Problem> check(Settings settings) {
    List<Problem> problems = new ArrayList<>();
    if (settings.image() % DetectionHead.STRIDES.getLast() != 0) {
      problems.add(
          new Problem("image", "the image size is not a multiple of 32", "use 224 or 640"));
    }
    return problems;
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    var scale = new YoloScale(settings.width(), settings.depth(), settings.maxChannels());
    var detector = new ToothDetector(new YoloNetwork(scale), settings.view(), settings.image());
    var cohort = new ArchDataset(context);
    var trainingTask = new YoloTrainingTask(cohort, detector, settings);
    cohort.trainModel(settings.training(), detector.toModelSpec(scale), trainingTask);
    context.write(
        TrainingPipeline.getOutputDirectoryName(context) + "/detection.csv",
        out -> TableFiles.writeCsv(trainingTask.getMetricsTable(), out));
  }
}
