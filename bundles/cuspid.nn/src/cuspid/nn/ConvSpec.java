package cuspid.nn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The hyperparameters of a 2D or 3D convolution.
 *
 * @param groups the number of channel groups, as in PyTorch
 */
public record ConvSpec(
    int axisCount,
    int inputChannels,
    int outputChannels,
    int kernelSize,
    int stride,
    int groups,
    Padding padding) {

  /** The zero padding of the input. */
  public enum Padding {
    NONE,
    /** Half the odd kernel size on every side. */
    HALF,
    /** TensorFlow's SAME: minimal padding, with any odd element at the end. For strides 1 and 2. */
    SAME
  }

  /** An ungrouped convolution with {@link Padding#HALF}. */
  public ConvSpec(
      int axisCount, int inputChannels, int outputChannels, int kernelSize, int stride) {
    this(axisCount, inputChannels, outputChannels, kernelSize, stride, 1, Padding.HALF);
  }

  int[] getWeightShape() {
    int[] shape = new int[2 + axisCount];
    Arrays.fill(shape, kernelSize);
    shape[0] = outputChannels;
    shape[1] = inputChannels / groups;
    return shape;
  }

  Parameter.Initializer createInitializer() {
    return Parameter.Initializer.uniform(
        TensorData.countElements(getWeightShape()) / outputChannels);
  }

  /** Returns TorchScript that convolves the input a with the weights b. */
  String toScript(String bias) {
    boolean asymmetric = padding == Padding.SAME && stride == 2;
    int symmetricPadding = asymmetric || padding == Padding.NONE ? 0 : kernelSize / 2;
    return String.format(
        Locale.ROOT,
        "torch.conv%dd(%s, b, %s, %s, %s, %s, %d)",
        axisCount,
        asymmetric ? toPaddingScript() : "a",
        bias,
        SpatialOps.formatRepeatedList(axisCount, stride),
        SpatialOps.formatRepeatedList(axisCount, symmetricPadding),
        SpatialOps.formatRepeatedList(axisCount, 1),
        groups);
  }

  private String toPaddingScript() {
    List<String> padWidths = new ArrayList<>();
    for (int axis = 1; axis <= axisCount; axis++) {
      padWidths.add(
          "torch.add(torch.remainder(torch.size(a, -"
              + axis
              + "), 2), "
              + (kernelSize / 2 - 1)
              + ")");
      padWidths.add(String.valueOf(kernelSize / 2));
    }
    return "torch.constant_pad_nd(a, " + padWidths + ")";
  }
}
