package cuspid.nnunet;

import cuspid.nn.ElementType;
import cuspid.nn.Tensor;
import cuspid.nn.TensorData;
import cuspid.nn.TensorScope;
import cuspid.nnunet.plan.InferencePlan;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Resamples logits to the source resolution and converts them to labels. It receives one slice at a
 * time and keeps only the previous one. The current scope owns its tensors.
 */
final class LabelExporter {
  private final InferencePlan plan;
  private final int[] logitShape;
  private final int[] labelShape;
  private final int[] orders;
  private final Tensor previous;
  private final byte[] labels;
  private int receivedCount;
  private int exportedCount;

  /** Takes the spline order of each axis, 0 or 1. */
  LabelExporter(InferencePlan plan, int[] logitShape, int[] labelShape, int[] orders) {
    this.plan = plan;
    this.logitShape = logitShape;
    this.labelShape = labelShape;
    this.orders = orders;
    previous = Tensor.full(0, logitShape[1], logitShape[2], plan.labels().channelCount());
    labels = new byte[TensorData.countElements(labelShape)];
  }

  /** Takes the next slice, shaped [height, width, class]. */
  void addSlice(Tensor logits) {
    int index = receivedCount++;
    Tensor current = logits.to(ElementType.FLOAT32);
    for (; exportedCount < labelShape[0] && getSourcePosition() <= index; exportedCount++) {
      float weight = (float) (getSourcePosition() - (index - 1));
      try (TensorScope _ = TensorScope.getCurrent().getComputeConfig().openInferenceScope()) {
        Tensor slice =
            weight == 1 ? current : Tensor.call("lerp", previous, current, Tensor.full(weight, 1));
        long[] sliceLabels = toLabels(resizeSlice(slice)).toLongArray();
        for (int i = 0; i < sliceLabels.length; i++) {
          labels[exportedCount * sliceLabels.length + i] = (byte) sliceLabels[i];
        }
      }
    }
    if (logitShape[0] != labelShape[0]) {
      Tensor.call("copy_", previous, current);
    }
  }

  /** Returns the labels in row-major order. */
  byte[] getLabels() {
    return labels;
  }

  private double getSourcePosition() {
    return orders[0] == 0
        ? SplineResampler.toNearestIndex(exportedCount, logitShape[0], labelShape[0])
        : Math.clamp(
            SplineResampler.toSourcePosition(exportedCount, logitShape[0], labelShape[0]),
            0,
            logitShape[0] - 1);
  }

  private Tensor resizeSlice(Tensor slice) {
    Tensor resized = slice;
    for (int axis : new int[] {1, 2}) {
      if (orders[axis] == 0) {
        int[] indices =
            IntStream.range(0, labelShape[axis])
                .map(i -> SplineResampler.toNearestIndex(i, logitShape[axis], labelShape[axis]))
                .toArray();
        resized = resized.indexSelect(axis - 1, Tensor.indices(indices));
      }
    }
    if (resized.size(0) != labelShape[1] || resized.size(1) != labelShape[2]) {
      Tensor image = resized.unsqueeze(0).permute(0, 3, 1, 2);
      resized =
          Tensor.call("upsample_bilinear2d", image, List.of(labelShape[1], labelShape[2]), false)
              .select(0, 0)
              .permute(1, 2, 0);
    }
    // nnU-Net's default resampler keeps the logits' float16, which decides near-ties.
    return plan.logitResampling().torch()
        ? resized
        : resized.to(ElementType.FLOAT16).to(ElementType.FLOAT32);
  }

  private Tensor toLabels(Tensor logits) {
    List<Integer> regionLabels = plan.labels().regionLabels();
    if (regionLabels.isEmpty()) {
      return logits.argmax(2);
    }
    Tensor inRegion = logits.sigmoid().gt(0.5);
    Tensor painted = Tensor.full(0, labelShape[1], labelShape[2]);
    for (int region = 0; region < regionLabels.size(); region++) {
      Tensor.call("masked_fill_", painted, inRegion.select(2, region), regionLabels.get(region));
    }
    return painted;
  }
}
