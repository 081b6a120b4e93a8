package cuspid.synthesis;

import cuspid.nn.ComputeConfig;
import cuspid.nn.ElementType;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A grid of about 0.9 mm over a patch. Smooth fields are computed on it, at a small fraction of the
 * cost at full resolution.
 *
 * @param factor the number of the patch's voxels along each side of a cell
 * @param start the first of the patch's slices that operations cover, a multiple of {@code factor}
 * @param end exclusive
 */
record CoarseGrid(PatchGrid patch, int factor, PatchGrid cells, int start, int end) {
  /** On a CPU, work is done in slabs of this many voxels, whose tensors stay in the cache. */
  private static final int SLAB_VOXEL_COUNT = 1 << 19;

  private static final double TARGET_SPACING_MM = 0.9;

  static CoarseGrid of(PatchGrid patch) {
    int factor = Math.clamp(Math.round(TARGET_SPACING_MM / patch.spacing()), 1, 6);
    return new CoarseGrid(
        patch,
        factor,
        new PatchGrid(
            Math.ceilDiv(patch.depth(), factor),
            Math.ceilDiv(patch.height(), factor),
            Math.ceilDiv(patch.width(), factor),
            factor * patch.spacing()),
        0,
        patch.depth());
  }

  /** Runs {@code action} on consecutive slabs of the patch, each in a scope of its own. */
  void forEachSlab(Consumer<CoarseGrid> action) {
    ComputeConfig compute = TensorScope.getCurrent().getComputeConfig();
    int slabDepth =
        compute.device().equals("cpu")
            ? factor * Math.ceilDiv(SLAB_VOXEL_COUNT, factor * patch.height() * patch.width())
            : end;
    for (int first = start; first < end; first += slabDepth) {
      try (TensorScope _ = compute.openInferenceScope()) {
        action.accept(
            new CoarseGrid(patch, factor, cells, first, Math.min(end, first + slabDepth)));
      }
    }
  }

  /** Assembles a tensor of the patch's shape from its slabs. */
  Tensor mapSlabs(ElementType type, Function<CoarseGrid, Tensor> function) {
    Tensor template = Tensor.of(new float[1], 1).to(type);
    Tensor result = Tensor.call("new_empty", template, patch.getShape());
    forEachSlab(slab -> Tensor.call("copy_", slab.crop(result), function.apply(slab)));
    return result;
  }

  /** Returns a view of this slab of a tensor that can be broadcast to the patch. */
  Tensor crop(Tensor volume) {
    Tensor expanded = volume.expand(patch.getShape());
    return end - start == patch.depth()
        ? expanded
        : Tensor.runScript(
            "torch.slice(a, 0, int(b[0]), int(b[1]))", expanded, Tensor.indices(start, end));
  }

  /** Returns the slices of {@code volume} in a range, with replicate padding. */
  static Tensor selectSlices(Tensor volume, int first, int last) {
    int lastSlice = volume.size(0) - 1;
    return volume.rows(
        Tensor.indices(
            IntStream.rangeClosed(first, last)
                .map(slice -> Math.clamp(slice, 0, lastSlice))
                .toArray()));
  }

  /** Returns the fraction of each cell that is in a mask of the whole patch. */
  Tensor poolMask(Tensor mask) {
    return TensorScope.evaluateScoped(() -> {
      int[] shape = cells.getShape();
      int[] padding = new int[6];
      for (int dimension = 0; dimension < 3; dimension++) {
        padding[5 - 2 * dimension] = factor * shape[dimension] - patch.getShape()[dimension];
      }
      // A cell has at most 216 voxels, so the counts fit into bytes.
      Tensor counts =
          Tensor.call("constant_pad_nd", mask.to(ElementType.UINT8), padding)
              .reshape(shape[0], factor, shape[1], factor, shape[2], factor);
      for (int dimension = 1; dimension <= 3; dimension++) {
        Tensor sum = counts.select(dimension, 0);
        for (int offset = 1; offset < factor; offset++) {
          sum = sum.plus(counts.select(dimension, offset));
        }
        counts = sum;
      }
      return counts.divide(countVoxels());
    });
  }

  /** Blurs a pooled field, so that the total with pooling and interpolation is {@code sigma}. */
  Tensor blur(Tensor field, double sigma) {
    double remainingVariance = sigma * sigma - cells.spacing() * cells.spacing() / 4;
    return cells.blur(field, Math.sqrt(Math.max(0.01, remainingVariance)));
  }

  /** Interpolates a field of the whole patch onto this slab, trilinearly. */
  Tensor upsample(Tensor field) {
    return TensorScope.evaluateScoped(() -> upsampleAxis(upsampleAxis(upsampleRows(field), 1), 0));
  }

  /** Interpolates this slab of a field along x, with one more cell on each side along z and y. */
  Tensor upsampleRows(Tensor field) {
    Tensor slices = selectSlices(field, start / factor - 1, Math.ceilDiv(end, factor));
    return upsampleAxis(Tensor.call("replication_pad2d", slices, List.of(1, 1, 1, 1)), 2).copy();
  }

  /** Interpolates between each two neighbouring cells of a padded dimension at once. */
  private Tensor upsampleAxis(Tensor padded, int dimension) {
    int offset = factor / 2;
    float[] weights = new float[factor];
    for (int i = 0; i < factor; i++) {
      weights[i] = (i - offset + 0.5f) / factor + 0.5f;
    }
    int[] weightShape = Arrays.copyOf(new int[] {factor, 1, 1}, 3 - dimension);
    int count = padded.size(dimension) - 1;
    Tensor segments = padded.unsqueeze(dimension + 1);
    Tensor lower = segments.slice(dimension, 0, count);
    Tensor difference = segments.slice(dimension, 1, count + 1).minus(lower);
    Tensor values = Tensor.call("addcmul", lower, difference, Tensor.of(weights, weightShape));
    return Tensor.call("flatten", values, dimension, dimension + 1)
        .slice(
            dimension,
            offset,
            offset + (dimension == 0 ? end - start : patch.getShape()[dimension]));
  }

  /** Returns the number of the patch's voxels in each cell; the last cells can be incomplete. */
  Tensor countVoxels() {
    Tensor counts = Tensor.of(new float[] {1});
    for (int dimension = 0; dimension < 3; dimension++) {
      float[] lengths = new float[cells.getShape()[dimension]];
      Arrays.fill(lengths, factor);
      lengths[lengths.length - 1] = patch.getShape()[dimension] - (lengths.length - 1) * factor;
      counts = counts.unsqueeze(-1).times(Tensor.of(lengths, lengths.length));
    }
    return counts;
  }
}
