package cuspid.evaluate;

import cuspid.api.Result;
import cuspid.data.Block;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.render.PreviewRenderer;
import cuspid.render.RgbImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** Renders an algorithm's intermediate results: one image for the output of each node. */
final class PipelineStageImages {
  private static final int IMAGE_WIDTH = 400;

  private PipelineStageImages() {}

  /** Labels whose scan has no pose are rendered in {@code archPose}. */
  static List<Block.Image> of(Result<?> result, Pose archPose) {
    List<Block.Image> images = new ArrayList<>();
    byte[] lastProbabilities = null;
    for (Result<?> stage : result.stages()) {
      if (!PipelineProvenance.PipelineStep.of(stage).isComputation()) {
        continue;
      }
      String nodeLabel = stage.name() + " (" + stage.spec().id() + ")";
      if (stage.failure().isPresent()) {
        images.add(new Block.Image(nodeLabel + " failed: " + stage.failure().get(), null));
        break;
      }
      Object value = stage.value();
      BiConsumer<String, RgbImage> addImage =
          (description, picture) ->
              images.add(new Block.Image(nodeLabel + ": " + description, picture.toPng()));
      // Skip duplicates: a node that only renumbers teeth passes the probabilities through
      // unchanged.
      if (value instanceof ToothLabels labels
          && !Arrays.equals(lastProbabilities, labels.certainty())) {
        lastProbabilities = labels.certainty();
        PreviewRenderer.renderConfidence(
                labels, PreviewRenderer.createCamera(labels, IMAGE_WIDTH, _ -> archPose))
            .ifPresent(picture -> addImage.accept("probabilities", picture));
      }
      PreviewRenderer.renderPreview(value, IMAGE_WIDTH, _ -> archPose)
          .ifPresent(picture -> addImage.accept(describeValue(value), picture));
      if (value instanceof ToothBoxes boxes && !boxes.boxes().isEmpty()) {
        addImage.accept("crops", PreviewRenderer.renderCrops(boxes, IMAGE_WIDTH));
      }
    }
    return images;
  }

  private static String describeValue(Object value) {
    return switch (value) {
      case Scan scan when scan.pose() != null && scan.jaw() != null ->
          "pose, as the " + scan.requireJaw().label() + " jaw";
      case ToothBoxes _ -> "bounding boxes in the occlusal view";
      case ToothLabels _ -> "labels";
      default -> "result";
    };
  }
}
