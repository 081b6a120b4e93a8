package cuspid.yolo;

import cuspid.data.Fdi;
import cuspid.nn.Conv;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.Module;
import cuspid.nn.Parameter;
import cuspid.nn.Sequential;
import cuspid.nn.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** YOLOv8's anchor-free head: at each level, one branch for the box and one for the class. */
final class DetectionHead extends Module {
  /** A side's distance from its anchor is a distribution over this many bins of one stride. */
  static final int BINS = 16;

  static final List<Integer> STRIDES = List.of(8, 16, 32);

  private final List<Layer> boxBranches = new ArrayList<>();
  private final List<Layer> classBranches = new ArrayList<>();
  private final Parameter binValues =
      registerBuffer("dfl.conv.weight", (index, _) -> index, 1, BINS, 1, 1);

  DetectionHead(int... channels) {
    int boxWidth = Math.max(channels[0] / 4, 4 * BINS);
    int classWidth = Math.max(channels[0], Fdi.POSITIONS);
    for (int level = 0; level < channels.length; level++) {
      // The class bias is initialised to the prior probability of a tooth at an anchor.
      double priorLogit = Math.log(5.0 / Fdi.POSITIONS / Math.pow(640.0 / STRIDES.get(level), 2));
      boxBranches.add(child("cv2." + level, createBranch(channels[level], boxWidth, 4 * BINS, 1)));
      classBranches.add(
          child(
              "cv3." + level,
              createBranch(channels[level], classWidth, Fdi.POSITIONS, priorLogit)));
    }
  }

  private static Layer createBranch(int inChannels, int width, int outChannels, double bias) {
    return new Sequential(
        YoloBlocks.createConv(inChannels, width, 3, 1),
        YoloBlocks.createConv(width, width, 3, 1),
        new Conv(new ConvSpec(2, width, outChannels, 1, 1), Parameter.Initializer.constant(bias)));
  }

  /**
   * Logits for all anchors of all images, one row each.
   *
   * @param sideLogits of shape [row, side (left, top, right, bottom), bin]
   * @param classLogits of shape [row, arch position]
   */
  record DetectionLogits(Tensor sideLogits, Tensor classLogits) {}

  DetectionLogits forward(List<Tensor> levels) {
    return new DetectionLogits(
        forwardBranches(boxBranches, levels).reshape(-1, 4, BINS),
        forwardBranches(classBranches, levels).reshape(-1, Fdi.POSITIONS));
  }

  /** Each side's expected distance, in strides. */
  Tensor decodeDistances(Tensor sides) {
    return sides.softmax(2).times(binValues.getTensor().reshape(BINS)).sum(2);
  }

  private static Tensor forwardBranches(List<Layer> branches, List<Tensor> levels) {
    return Tensor.concat(
        1,
        IntStream.range(0, levels.size())
            .mapToObj(i -> branches.get(i).forward(levels.get(i)).flatten(2).permute(0, 2, 1))
            .toList());
  }
}
