package cuspid.synthesis;

import cuspid.nn.ElementType;
import cuspid.nn.Tensor;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;

/** A separable Gaussian blur with replicate padding. Standard deviations are in voxels. */
record GaussianBlur(double inPlaneSigma, double axialSigma) {
  private static final double TRUNCATION_SIGMAS = 2.3;

  /** Shifted in-place sums are several times faster on a CPU than a one-channel convolution. */
  private static final String CONVOLUTION =
      """
      length = torch.size(a, %1$s) - torch.size(b, 0) + 1
      total = torch.mul(torch.narrow(a, %1$s, 0, length), b[0])
      for tap in range(1, torch.size(b, 0)):
        total = torch.addcmul_(total, torch.narrow(a, %1$s, tap, length), b[tap])
      total\
      """;

  /** Blurs a float or boolean tensor. */
  Tensor apply(Tensor image) {
    return CoarseGrid.of(new PatchGrid(image.size(0), image.size(1), image.size(2), 1))
        .mapSlabs(ElementType.FLOAT32, slab -> blurSlab(image, slab));
  }

  /** Returns one slab of the blurred {@code image}. */
  Tensor blurSlab(Tensor image, CoarseGrid slab) {
    float[] inPlane = createKernel(inPlaneSigma);
    float[] axial = createKernel(axialSigma);
    int radius = axial.length / 2;
    Tensor slices = CoarseGrid.selectSlices(image, slab.start() - radius, slab.end() - 1 + radius);
    Tensor padded =
        Tensor.call(
            "replication_pad2d",
            convolve(slices.to(ElementType.FLOAT32), 0, axial),
            Collections.nCopies(4, inPlane.length / 2));
    return convolve(convolve(padded, 1, inPlane), 2, inPlane);
  }

  /** Returns the factor by which the blur reduces the standard deviation of white noise. */
  double computeNoiseGain() {
    return computeEnergy(inPlaneSigma) * Math.sqrt(computeEnergy(axialSigma));
  }

  private static double computeEnergy(double sigma) {
    double energy = 0;
    for (float weight : createKernel(sigma)) {
      energy += weight * weight;
    }
    return energy;
  }

  private static Tensor convolve(Tensor input, int dimension, float[] kernel) {
    return Tensor.runScript(
        CONVOLUTION.formatted(dimension), input, Tensor.of(kernel, kernel.length));
  }

  private static float[] createKernel(double sigma) {
    int radius = Math.max(1, (int) Math.round(TRUNCATION_SIGMAS * sigma));
    double[] weights =
        IntStream.rangeClosed(-radius, radius)
            .mapToDouble(offset -> Math.exp(-0.5 * offset * offset / (sigma * sigma)))
            .toArray();
    double total = Arrays.stream(weights).sum();
    float[] kernel = new float[weights.length];
    for (int i = 0; i < kernel.length; i++) {
      kernel[i] = (float) (weights[i] / total);
    }
    return kernel;
  }
}
