package cuspid.nnunet;

import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VoxelBox;
import cuspid.nn.TensorData;
import cuspid.nnunet.plan.NormalizationPlan;
import java.util.BitSet;

/**
 * Crops a volume to its nonzero voxels and normalises it. The statistics are those of that whole
 * box, so a region has the values that it has in the whole volume.
 */
final class VolumeNormalizer {
  private static final double MIN_DEVIATION = 1e-8;

  private final Volume volume;
  private final VoxelBox nonzeroBox;
  private final BitSet excluded;
  private final NormalizationPlan.Fixed transform;

  VolumeNormalizer(Volume volume, NormalizationPlan plan) {
    this.volume = volume;
    nonzeroBox = findNonzeroBox(volume);
    excluded =
        plan instanceof NormalizationPlan.ZScore(boolean masked) && masked
            ? findExterior(volume)
            : new BitSet();
    transform = plan instanceof NormalizationPlan.Fixed fixed ? fixed : fitTransform(plan);
  }

  VoxelBox getNonzeroBox() {
    return nonzeroBox;
  }

  /** Returns the normalised voxels of {@code region}. */
  TensorData normalizeRegion(AxisMapping region) {
    float[] source = volume.values();
    float[] values = new float[TensorData.countElements(region.getShape())];
    float minimum = (float) transform.minimum();
    float maximum = (float) transform.maximum();
    float mean = (float) transform.mean();
    float deviation = (float) Math.max(transform.deviation(), MIN_DEVIATION);
    region.visitVoxels((gridIndex, boxIndex) -> {
      float clipped = Math.min(Math.max(source[gridIndex], minimum), maximum);
      values[boxIndex] = excluded.get(gridIndex) ? 0 : (clipped - mean) / deviation;
    });
    return new TensorData(region.getShape(), values);
  }

  private static VoxelBox findNonzeroBox(Volume volume) {
    float[] values = volume.values();
    byte[] nonzero = new byte[values.length];
    for (int i = 0; i < values.length; i++) {
      if (!Float.isFinite(values[i])) {
        throw new CuspidException("the volume has a voxel of value " + values[i]);
      }
      nonzero[i] = (byte) (values[i] == 0 ? 0 : 1);
    }
    VoxelBox box = VoxelBox.ofLabels(new LabelMap(volume.grid(), nonzero)).get(1);
    if (box == null) {
      throw new CuspidException("every voxel of the volume is 0");
    }
    return box;
  }

  private NormalizationPlan.Fixed fitTransform(NormalizationPlan plan) {
    float[] values = volume.values();
    long count = 0;
    double sum = 0;
    double squareSum = 0;
    float minimum = Float.MAX_VALUE;
    float maximum = -Float.MAX_VALUE;
    for (int k = nonzeroBox.minK(); k <= nonzeroBox.maxK(); k++) {
      for (int j = nonzeroBox.minJ(); j <= nonzeroBox.maxJ(); j++) {
        int row = volume.grid().toIndex(0, j, k);
        for (int index = row + nonzeroBox.minI(); index <= row + nonzeroBox.maxI(); index++) {
          if (!excluded.get(index)) {
            count++;
            sum += values[index];
            squareSum += (double) values[index] * values[index];
            minimum = Math.min(minimum, values[index]);
            maximum = Math.max(maximum, values[index]);
          }
        }
      }
    }
    double mean = sum / count;
    return plan instanceof NormalizationPlan.UnitRange
        ? new NormalizationPlan.Fixed(minimum, maximum, minimum, maximum - minimum)
        : new NormalizationPlan.Fixed(
            minimum, maximum, mean, Math.sqrt(Math.max(0, squareSum / count - mean * mean)));
  }

  /** Finds the zero voxels that are 6-connected to the grid's border, by breadth-first search. */
  private static BitSet findExterior(Volume volume) {
    VoxelGrid grid = volume.grid();
    float[] values = volume.values();
    int[] sizes = {grid.sizeI(), grid.sizeJ(), grid.sizeK()};
    int[] strides = {1, sizes[0], sizes[0] * sizes[1]};
    var exterior = new BitSet(values.length);
    int[] queue = new int[values.length];
    int queueLength = 0;
    for (int index = 0; index < values.length; index++) {
      for (int axis = 0; axis < 3 && values[index] == 0 && !exterior.get(index); axis++) {
        int position = index / strides[axis] % sizes[axis];
        if (position == 0 || position == sizes[axis] - 1) {
          exterior.set(index);
          queue[queueLength++] = index;
        }
      }
    }
    for (int head = 0; head < queueLength; head++) {
      for (int direction = 0; direction < 6; direction++) {
        // A step that wraps around a row or slice arrives at another border voxel.
        int neighbour = queue[head] + (direction % 2 * 2 - 1) * strides[direction / 2];
        if (neighbour >= 0
            && neighbour < values.length
            && values[neighbour] == 0
            && !exterior.get(neighbour)) {
          exterior.set(neighbour);
          queue[queueLength++] = neighbour;
        }
      }
    }
    return exterior;
  }
}
