package cuspid.nnunet;

import cuspid.data.CuspidException;
import cuspid.inference.WindowWeighting;
import cuspid.nn.ElementType;
import cuspid.nn.Tensor;
import cuspid.nnunet.network.NnUnetNetwork;
import cuspid.nnunet.network.ParallelScript;
import cuspid.nnunet.plan.InferencePlan;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gaussian-weighted sums of logits, in a ring buffer of one patch's depth. The sums are float16 and
 * are rounded where nnU-Net rounds them, because that decides near-ties. The current scope owns the
 * tensors.
 */
final class LogitAccumulator {
  /** Above this, the folds share one sum, which changes only the rounding. */
  private static final long MAX_SEPARATE_SUM_BYTES = 4L << 30;

  /** The peak of nnU-Net's Gaussian. */
  private static final double MAX_WEIGHT = 10;

  /**
   * Inputs: the sum, the Gaussian, the window's start, the features, the head's weight and bias.
   */
  private static final String ADD_LOGITS =
      """
      depth, height, width = b.size()
      for z in range(worker, depth, workers):
        logits = torch.linear(d[z], e, f).mul_(b[z].unsqueeze(2).float())
        target = a[(int(c[0]) + z) % depth].narrow(0, int(c[1]), height).narrow(1, int(c[2]), width)
        target.copy_(logits.add_(target))
      a\
      """;

  private static final String ADD_WEIGHTS =
      """
      target = a.narrow(1, int(c[1]), b.size(1)).narrow(2, int(c[2]), b.size(2))
      target.add_(b.roll([int(c[0])], [0]).unsqueeze(3))\
      """;

  private final String modelName;
  private final int foldCount;
  private final List<Tensor> logitSums;
  private final Tensor weightSum;
  private final Tensor gaussian;

  LogitAccumulator(String modelName, InferencePlan plan, int foldCount, int height, int width) {
    this.modelName = modelName;
    this.foldCount = foldCount;
    int depth = plan.patchSize().getFirst();
    int classCount = plan.labels().channelCount();
    long sumBytes = 2L * depth * height * width * classCount;
    gaussian = createGaussian(plan.patchSize());
    weightSum = Tensor.call("new_zeros", gaussian, List.of(depth, height, width, 1));
    logitSums =
        Stream.generate(
                () -> Tensor.call("new_zeros", gaussian, List.of(depth, height, width, classCount)))
            .limit(sumBytes * foldCount > MAX_SEPARATE_SUM_BYTES ? 1 : foldCount)
            .toList();
  }

  /** Weights that underflow float16 become the smallest of the others. */
  private static Tensor createGaussian(List<Integer> patchSize) {
    double[] weightsZ = WindowWeighting.GAUSSIAN.computeWeights(patchSize.get(0));
    double[] weightsY = WindowWeighting.GAUSSIAN.computeWeights(patchSize.get(1));
    double[] weightsX = WindowWeighting.GAUSSIAN.computeWeights(patchSize.get(2));
    float[] weights = new float[weightsZ.length * weightsY.length * weightsX.length];
    int index = 0;
    for (double z : weightsZ) {
      for (double y : weightsY) {
        for (double x : weightsX) {
          weights[index++] = (float) (MAX_WEIGHT * z * y * x);
        }
      }
    }
    return Tensor.runScript(
        "torch.maximum(a, a.masked_select(a > 0).min())",
        Tensor.of(weights, weightsZ.length, weightsY.length, weightsX.length)
            .to(ElementType.FLOAT16));
  }

  /** Adds one fold's logits for the window at {@code start}. Folds must arrive in order. */
  void addWindow(int[] start, int fold, NnUnetNetwork network, Tensor features) {
    Tensor offsets = Tensor.indices(start);
    double share = (double) logitSums.size() / foldCount;
    ParallelScript.runScript(
        ADD_LOGITS,
        gaussian.size(0),
        logitSums.get(fold % logitSums.size()),
        gaussian,
        offsets,
        features,
        network.getHeadWeight().times(share),
        network.getHeadBias().times(share));
    if (fold == 0) {
      Tensor.runScript(ADD_WEIGHTS, weightSum, gaussian, offsets);
    }
  }

  /** Returns the mean logits of a finished slice, shaped [height, width, class], and clears it. */
  Tensor takeSlice(int z) {
    int ringIndex = z % weightSum.size(0);
    Tensor weights = weightSum.select(0, ringIndex);
    List<Tensor> slices = logitSums.stream().map(sum -> sum.select(0, ringIndex)).toList();
    Tensor total =
        slices.stream().map(slice -> slice.divide(weights)).reduce(Tensor::plus).orElseThrow();
    slices.forEach(slice -> Tensor.call("zero_", slice));
    Tensor.call("zero_", weights);
    if (!Double.isFinite(total.max().scalar())) {
      throw new CuspidException(
          "model " + modelName + " returned logits that are not finite in float16");
    }
    return logitSums.size() == 1 ? total : Tensor.call("div_", total, logitSums.size());
  }
}
