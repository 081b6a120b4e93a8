package cuspid.cbct;

import cuspid.data.VoxelGrid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Pairs crops of similar size. On the CPU, libtorch uses its fast convolution for small feature
 * maps only in a batch of at least two.
 */
final class CropBatches {
  /** A pair may have this many times the voxels of its two crops. */
  private static final double MAX_PADDING_FACTOR = 1.2;

  private CropBatches() {}

  /** Returns batches of one or two indices into {@code crops}. */
  static List<List<Integer>> groupBySize(List<VoxelGrid> crops) {
    List<Integer> remaining = new ArrayList<>(IntStream.range(0, crops.size()).boxed().toList());
    remaining.sort(Comparator.comparingInt(index -> crops.get(index).getVoxelCount()));
    List<List<Integer>> batches = new ArrayList<>();
    while (!remaining.isEmpty()) {
      int first = remaining.removeLast();
      VoxelGrid crop = crops.get(first);
      Optional<Integer> second =
          remaining.stream()
              .min(
                  Comparator.comparingDouble(index -> computePaddingFactor(crop, crops.get(index))))
              .filter(index -> computePaddingFactor(crop, crops.get(index)) <= MAX_PADDING_FACTOR);
      second.ifPresent(remaining::remove);
      batches.add(second.map(index -> List.of(first, index)).orElse(List.of(first)));
    }
    return batches;
  }

  private static double computePaddingFactor(VoxelGrid first, VoxelGrid second) {
    return 2.0
        * resizeToLargest(List.of(first, second)).getFirst().getVoxelCount()
        / (first.getVoxelCount() + second.getVoxelCount());
  }

  /** Pads each of {@code crops} symmetrically to the largest size along each axis. */
  static List<VoxelGrid> resizeToLargest(List<VoxelGrid> crops) {
    int sizeI = crops.stream().mapToInt(VoxelGrid::sizeI).max().orElseThrow();
    int sizeJ = crops.stream().mapToInt(VoxelGrid::sizeJ).max().orElseThrow();
    int sizeK = crops.stream().mapToInt(VoxelGrid::sizeK).max().orElseThrow();
    return crops.stream().map(crop -> Grids.resize(crop, sizeI, sizeJ, sizeK)).toList();
  }
}
