package cuspid.synthesis;

import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.List;

/**
 * The voxels of a mask. Teeth and bone fill a small part of a volume, so they are rendered as
 * one-dimensional tensors with one element for each voxel of a subset.
 */
final class VoxelSubset {
  /** Bilinear interpolation of a along z and y, from the indices b with the weights c. */
  private static final String INTERPOLATION =
      """
      cells = torch.flatten(a)
      row = torch.size(a, 2)
      plane = torch.size(a, 1) * row
      below = torch.lerp_(torch.take(cells, b), torch.take(cells[row:], b), c[1])
      above = torch.lerp_(torch.take(cells[plane:], b), torch.take(cells[plane + row:], b), c[1])
      torch.lerp_(below, above, c[0])\
      """;

  private final CoarseGrid grid;
  private final Tensor coordinates;
  private final Tensor indices;
  private final Tensor cornerIndices;
  private final Tensor cornerWeights;

  /** All tensors cover the whole patch, but only the voxels in the slab of {@code grid} count. */
  VoxelSubset(CoarseGrid grid, Tensor mask) {
    this.grid = grid;
    coordinates =
        Tensor.runScript(
            "torch.contiguous(torch.to(torch.t(torch.nonzero(a)), 6))", grid.crop(mask));
    indices = toLinearIndices(coordinates, grid.patch());
    Tensor paddedPosition = coordinates.slice(0, 0, 2).plus(0.5).divide(grid.factor()).plus(0.5);
    cornerIndices =
        toLinearIndices(
            Tensor.concat(0, List.of(paddedPosition, coordinates.slice(0, 2, 3))),
            new PatchGrid(0, grid.cells().height() + 2, grid.patch().width(), 1));
    cornerWeights = Tensor.call("frac", paddedPosition);
  }

  /** Converts rows of z, y and x indices, which are truncated, to row-major indices. */
  static Tensor toLinearIndices(Tensor rows, PatchGrid shape) {
    return Tensor.runScript(
        """
        indices = torch.mul(torch.to(a[0], 4), b[0])
        torch.add_(torch.mul_(torch.add_(indices, torch.to(a[1], 4)), b[1]), torch.to(a[2], 4))\
        """,
        rows,
        Tensor.indices(shape.height(), shape.width()));
  }

  /** Returns the elements of a tensor that can be broadcast to the patch. */
  Tensor read(Tensor volume) {
    return readSlab(grid.crop(volume));
  }

  /** Returns the elements of a tensor that covers only the slab. */
  Tensor readSlab(Tensor slab) {
    return Tensor.call("take", slab, indices);
  }

  /** Overwrites the elements of {@code volume} in place. */
  void write(Tensor volume, Tensor values) {
    Tensor.runScript(
        "torch.put_(a, b, torch.expand_as(torch.type_as(c, a), b))",
        grid.crop(volume),
        indices,
        values);
  }

  /** Interpolates a coarse field at the voxels. */
  Tensor interpolate(Tensor field) {
    return Tensor.runScript(INTERPOLATION, grid.upsampleRows(field), cornerIndices, cornerWeights);
  }

  /** Returns the elements of a cubic {@code tile} that is repeated throughout the patch. */
  Tensor readPeriodic(Tensor tile) {
    int side = tile.size(0);
    Tensor shifted = coordinates.plus(Tensor.of(new float[] {grid.start(), 0, 0}, 3, 1));
    Tensor wrapped = shifted.minus(shifted.divide(side).floor().times(side));
    return Tensor.call("take", tile, toLinearIndices(wrapped, new PatchGrid(side, side, side, 1)));
  }

  /**
   * Returns the mean over each coarse cell of {@code values}, with 0 outside the subset. The values
   * must be whole numbers, whose sum does not depend on the order in which a GPU adds them. The
   * subset must cover the whole patch.
   */
  Tensor pool(Tensor values) {
    return TensorScope.evaluateScoped(() ->
        Tensor.runScript(
            "torch.put_(torch.zeros_like(a), b, torch.type_as(c, a), True) / a",
            grid.countVoxels(),
            toLinearIndices(coordinates.plus(0.5).divide(grid.factor()), grid.cells()),
            values));
  }

  /** Returns the fraction of each coarse cell that is in the subset. */
  Tensor computeOccupancy() {
    return pool(Tensor.call("ones_like", indices));
  }
}
