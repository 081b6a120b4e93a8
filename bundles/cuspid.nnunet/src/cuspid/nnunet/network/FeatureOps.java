package cuspid.nnunet.network;

import cuspid.nn.Tensor;
import java.util.Arrays;
import java.util.List;

/**
 * Operators on contiguous feature maps shaped [depth, height, width, channel]. Weights have
 * PyTorch's shapes. They write into a given tensor a few slices at a time, because allocating a
 * patch-sized tensor takes longer than most passes over it.
 */
final class FeatureOps {
  private static final String DIRECT_CONVOLUTION =
      """
      stride_z, stride_y, stride_x = %s
      outputs, inputs, kernel_z, kernel_y, kernel_x = b.size()
      weights = b.permute([0, 2, 3, 4, 1]).reshape([outputs, -1]).t()
      depth, height, width = c.size(0), c.size(1), c.size(2)
      slice_rows = a.size(1) * a.size(2)
      count = max(1, min(a.size(0) // workers, 2048 // slice_rows))
      block = a.new_zeros([(count - 1) * stride_z + kernel_z, height + kernel_y - 1,
          width + kernel_x - 1, inputs])
      patches = block.unfold(0, kernel_z, stride_z).unfold(1, kernel_y, stride_y)
      patches = patches.unfold(2, kernel_x, stride_x).permute([0, 1, 2, 4, 5, 6, 3])
      columns = a.new_empty(patches.size())
      for z in range(count * worker, a.size(0), count * workers):
        start = z * stride_z - kernel_z // 2
        z0, z1 = max(start, 0), min(start + block.size(0), depth)
        block[z1 - start:].zero_()
        block[:z0 - start].zero_()
        interior = block[z0 - start:z1 - start].narrow(1, kernel_y // 2, height)
        interior = interior.narrow(2, kernel_x // 2, width)
        interior.narrow(3, 0, c.size(3)).copy_(c[z0:z1])
        interior.narrow(3, c.size(3), d.size(3)).copy_(d[z0:z1])
        target = a[z:z + count].view([-1, outputs])
        torch.mm(columns.copy_(patches).view([count * slice_rows, -1])[:target.size(0)],
            weights, out=target)
      a\
      """;

  private static final String TRANSPOSED_CONVOLUTION =
      """
      inputs, outputs, stride_z, stride_y, stride_x = b.size()
      weights = b.permute([0, 2, 3, 4, 1]).reshape([inputs, -1])
      depth, height, width = d.size(0), d.size(1), d.size(2)
      target = a.view([depth, stride_z, height, stride_y, width, stride_x, outputs])
      count = max(1, min(depth // workers, 1024 // (height * width)))
      for z in range(count * worker, depth, count * workers):
        product = torch.mm(d[z:z + count].view([-1, inputs]), weights)
        product = product.view([-1, height, width, stride_z, stride_y, stride_x, outputs])
        torch.add(product.permute([0, 3, 1, 4, 2, 5, 6]), c, out=target[z:z + count])
      a\
      """;

  /** Writes the sums of a - b and of its squares to c, shaped [2, depth, width, channel]. */
  private static final String SUM_MOMENTS =
      """
      pivot = b.repeat([a.size(2), 1])
      centred = torch.empty_like(a[0])
      for z in range(worker, a.size(0), workers):
        torch.sum(torch.sub(a[z], pivot, out=centred), [0], out=c[0, z])
        torch.sum(centred.mul_(centred), [0], out=c[1, z])
      a\
      """;

  /** The inputs are those of SUM_MOMENTS, then the affine parameters. */
  private static final String INSTANCE_NORM =
      """
      depth, height, width, channels = a.size()
      means = c.view([2, -1, channels]).mean([1]) / height
      scale = d * torch.rsqrt((means[1] - means[0] * means[0]).clamp_min(0) + %s)
      shift = (e - (means[0] + b) * scale).repeat([width, 1])
      scale = scale.repeat([width, 1])
      for z in range(worker, depth, workers):
        torch.leaky_relu_(torch.addcmul(shift, a[z], scale, out=a[z]), %s)
      a\
      """;

  private FeatureOps() {}

  /** Convolves the concatenation of one or two {@code inputs}, with zero padding and no bias. */
  static void convolve(Tensor output, Tensor weights, List<Integer> stride, List<Tensor> inputs) {
    Tensor first = inputs.getFirst();
    Tensor second = inputs.size() > 1 ? inputs.getLast() : first.slice(3, 0, 0);
    if (stride.equals(List.of(1, 1, 1))
        && Arrays.stream(weights.shape(), 2, 5).allMatch(size -> size == 3)
        && WinogradConvolution.isFaster(output, weights)) {
      WinogradConvolution.convolve(output, weights, first, second);
    } else {
      ParallelScript.runScript(
          DIRECT_CONVOLUTION.formatted(stride), output.size(0), output, weights, first, second);
    }
  }

  /** A transposed convolution whose stride is its kernel size. */
  static void convolveTransposed(Tensor output, Tensor weights, Tensor bias, Tensor input) {
    ParallelScript.runScript(TRANSPOSED_CONVOLUTION, input.size(0), output, weights, bias, input);
  }

  /** Instance normalisation and a leaky ReLU, in place. A {@code negativeSlope} of 1 is linear. */
  static void normalize(
      Tensor features, Tensor scale, Tensor shift, double epsilon, double negativeSlope) {
    int depth = features.size(0);
    // Subtracting one voxel's values first keeps the one-pass variance accurate in float32.
    Tensor pivot =
        Tensor.runScript("a[a.size(0) // 2, a.size(1) // 2, a.size(2) // 2].clone()", features);
    Tensor moments =
        Tensor.runScript("a.new_empty([2, a.size(0), a.size(2), a.size(3)])", features);
    ParallelScript.runScript(SUM_MOMENTS, depth, features, pivot, moments);
    ParallelScript.runScript(
        INSTANCE_NORM.formatted(epsilon, negativeSlope),
        depth,
        features,
        pivot,
        moments,
        scale,
        shift);
  }

  /** Adds {@code residual} and applies a leaky ReLU, in place. */
  static void addResidual(Tensor features, Tensor residual, double negativeSlope) {
    Tensor.call("leaky_relu_", Tensor.call("add_", features, residual), negativeSlope);
  }

  static Tensor averagePool(Tensor features, List<Integer> stride) {
    Tensor pooled =
        Tensor.call("avg_pool3d", features.unsqueeze(0).permute(0, 4, 1, 2, 3), stride, stride);
    return Tensor.call("contiguous", pooled.select(0, 0).permute(1, 2, 3, 0));
  }
}
