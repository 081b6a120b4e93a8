package cuspid.synthesis;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Sha256;
import cuspid.data.VoxelGrid;
import cuspid.nn.ElementType;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A label map as a source of training patches. It is run-length encoded, which takes about 1 MB for
 * both jaws, and is sampled in that form on the device.
 */
public final class AnatomyMap {
  private final Dentition dentition;
  private final VoxelGrid grid;

  /** The exclusive end of each run. The other arrays have one more run, for outside the grid. */
  private final int[] runEnds;

  private final byte[] tissues;
  private final byte[] teeth;
  private final byte[] upperFlags;

  /**
   * Throws unless {@code labels} has a usable tooth.
   *
   * @param uncertainTeeth the FDI numbers of teeth that are never a training target
   */
  public AnatomyMap(LabelMap labels, Set<Integer> uncertainTeeth) {
    dentition = Dentition.measure(labels, uncertainTeeth);
    if (dentition.teeth().stream().noneMatch(ToothStatistics::usable)) {
      throw new CuspidException(
          "the label map has no confident tooth that is one connected component of a plausible size");
    }
    grid = dentition.reflection().apply(labels.grid());
    LabelCodes codes = LabelCodes.of(labels);
    byte[] values = codes.values();
    runEnds =
        IntStream.rangeClosed(1, values.length)
            .filter(end -> end == values.length || values[end] != values[end - 1])
            .toArray();
    byte[] runValues = new byte[runEnds.length + 1];
    for (int run = 0; run < runEnds.length; run++) {
      runValues[run] = values[runEnds[run] - 1];
    }
    tissues = LabelCodes.translate(runValues, codes.tissueByValue());
    teeth = LabelCodes.translate(runValues, codes.toothByValue());
    upperFlags = new byte[runValues.length];
    double occlusalZ = dentition.computeOcclusalZ();
    Tissue[] constants = Tissue.values();
    for (int run = 0; run < runEnds.length; run++) {
      boolean upper =
          switch (constants[tissues[run]]) {
            case MAXILLA, SINUS -> true;
            case SOFT, MANDIBLE, CANAL -> false;
            default ->
                Fdi.isTooth(teeth[run])
                    ? Fdi.jaw(teeth[run]) == Jaw.UPPER
                    : grid.toWorld(runEnds[run] - 1).z() > occlusalZ;
          };
      upperFlags[run] = (byte) (upper ? 1 : 0);
    }
  }

  public Dentition getDentition() {
    return dentition;
  }

  /** Returns the SHA-256 of the tissues and tooth numbers, which identifies the map on a card. */
  public String computeContentHash() {
    ByteBuffer bytes = ByteBuffer.allocate(4 * runEnds.length + 2 * tissues.length);
    Arrays.stream(runEnds).forEach(bytes::putInt);
    return Sha256.of(bytes.put(tissues).put(teeth).array());
  }

  /** Returns the run index of the voxel nearest to each of {@code points}. */
  Tensor findRuns(Tensor points) {
    return TensorScope.evaluateScoped(() -> {
      Tensor voxels = RandomWarp.toContinuousIndices(grid, points).round();
      var shape = new PatchGrid(grid.sizeK(), grid.sizeJ(), grid.sizeI(), 1);
      Tensor sizes = Tensor.indices(shape.getShape()).reshape(3, 1, 1, 1);
      Tensor outside = Tensor.call("any", voxels.lt(0).or(voxels.ge(sizes)), 0);
      Tensor indices =
          Tensor.where(
              outside,
              Tensor.indices(grid.getVoxelCount()),
              VoxelSubset.toLinearIndices(voxels, shape));
      return Tensor.call(
          "searchsorted", Tensor.indices(runEnds), indices, Map.entry("right", true));
    });
  }

  Tensor isInside(Tensor runs) {
    return runs.lt(Tensor.indices(runEnds.length));
  }

  Tensor isUpper(Tensor runs) {
    return lookUp(upperFlags, runs).to(ElementType.BOOL);
  }

  Tensor getTissues(Tensor runs) {
    return lookUp(tissues, runs);
  }

  Tensor getToothIds(Tensor runs) {
    return lookUp(teeth, runs);
  }

  private static Tensor lookUp(byte[] table, Tensor runs) {
    return Tensor.call("take", Tensor.ofBytes(table, table.length), runs);
  }
}
