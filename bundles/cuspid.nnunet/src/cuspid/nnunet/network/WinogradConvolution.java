package cuspid.nnunet.network;

import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;

/**
 * A 3x3x3 convolution with stride 1 and a quarter of the multiplications: Winograd's F(4x4, 3x3)
 * along depth and height (Lavin and Gray, 2016), and three matrix products along width. It works on
 * blocks of four slices, so that the intermediate values stay in the CPU cache.
 */
final class WinogradConvolution {
  /** On smaller feature maps, transforming the weights costs more than it saves. */
  private static final int MIN_SLICE_VOXELS = 256;

  private static final int MIN_INPUT_CHANNELS = 8;

  /** The most rows in a matrix product; taller slices are split into strips. */
  private static final int BLOCK_ROWS = 800;

  /** Returns weights shaped [depth point, height point, tap, input channel, output channel]. */
  private static final String TRANSFORM_WEIGHTS =
      """
      transform = torch.tensor([[6., 0., 0.], [-4., -4., -4.], [-4., 4., -4.],
          [1., 2., 4.], [1., -2., 4.], [0., 0., 24.]]).to(a) / 24
      taps = a.permute([2, 3, 4, 1, 0]).reshape([9, -1])
      torch.mm(torch.kron(transform, transform), taps).view([6, 6, 3, a.size(1), a.size(0)])\
      """;

  /** The inputs are the output, the transformed weights, and two feature maps to concatenate. */
  private static final String SCRIPT =
      """
      input_transform = torch.tensor([[4., 0., -5., 0., 1., 0.], [0., -4., -4., 1., 1., 0.],
          [0., 4., -4., -1., 1., 0.], [0., -2., -1., 2., 1., 0.], [0., 2., -1., -2., 1., 0.],
          [0., 4., 0., -5., 0., 1.]]).to(a)
      output_transform = torch.tensor([[1., 1., 1., 1., 1., 0.], [0., 1., -1., 2., -2., 0.],
          [0., 1., 1., 4., 4., 0.], [0., 1., -1., 8., -8., 1.]]).to(a)
      depth, height, width, outputs = a.size()
      inputs = b.size(3)
      tiles = (height + 3) // 4
      strips = (tiles * width - 1) // %s + 1
      tiles = (tiles + strips - 1) // strips
      pitch = width + 2
      rows = tiles * pitch
      line = pitch * inputs
      block = a.new_zeros([6, 4 * tiles + 2, pitch, inputs])
      by_depth = a.new_empty([6, (4 * tiles + 2) * line])
      by_height = a.new_zeros([6, rows + 2, inputs])
      products = a.new_empty([6, rows, outputs])
      summed = a.new_empty([6, 4, rows * outputs])
      result = a.new_empty([4, 4 * rows * outputs])
      for z in range(4 * worker, depth, 4 * workers):
        for y in range(0, height, 4 * tiles):
          z0, z1 = max(z - 1, 0), min(z + 5, depth)
          y0, y1 = max(y - 1, 0), min(y + 4 * tiles + 1, height)
          block[:z0 - z + 1].zero_()
          block[z1 - z + 1:].zero_()
          block[:, :y0 - y + 1].zero_()
          block[:, y1 - y + 1:].zero_()
          interior = block[z0 - z + 1:z1 - z + 1, y0 - y + 1:y1 - y + 1, 1:width + 1]
          interior.narrow(3, 0, c.size(3)).copy_(c[z0:z1, y0:y1])
          interior.narrow(3, c.size(3), d.size(3)).copy_(d[z0:z1, y0:y1])
          torch.mm(input_transform, block.view([6, -1]), out=by_depth)
          for point in range(6):
            torch.bmm(input_transform.expand([tiles, 6, 6]),
                by_depth[point].as_strided([tiles, 6, line], [4 * line, line, 1]),
                out=by_height.as_strided([tiles, 6, line], [line, (rows + 2) * inputs, 1]))
            for tap in range(3):
              products.baddbmm_(by_height.narrow(1, tap, rows), b[point, :, tap], beta=min(tap, 1))
            torch.mm(output_transform, products.view([6, -1]), out=summed[point])
          torch.mm(output_transform, summed.view([6, -1]), out=result)
          phases = result.view([4, 4, tiles, pitch, outputs])
          for phase in range(4):
            target = a[z:z + 4, y + phase:y + 4 * tiles:4]
            target.copy_(phases[:target.size(0), phase, :target.size(1), :width])
      a\
      """
          .formatted(BLOCK_ROWS);

  private WinogradConvolution() {}

  /** Whether it is faster than a direct convolution for this output and these 3x3x3 weights. */
  static boolean isFaster(Tensor output, Tensor weights) {
    return output.size(0) >= 4
        && output.size(1) * output.size(2) >= MIN_SLICE_VOXELS
        && weights.size(1) >= MIN_INPUT_CHANNELS;
  }

  static void convolve(Tensor output, Tensor weights, Tensor first, Tensor second) {
    try (TensorScope _ = TensorScope.getCurrent().getComputeConfig().openInferenceScope()) {
      Tensor transformed = Tensor.runScript(TRANSFORM_WEIGHTS, weights);
      ParallelScript.runScript(
          SCRIPT, Math.ceilDiv(output.size(0), 4), output, transformed, first, second);
    }
  }
}
