package cuspid.cbct;

import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.BlurFilters;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.geometry.VoxelMask;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** Groups the detector's tooth voxels into instances by the centroids that they vote for. */
final class InstanceClustering {
  private static final double VOTE_SIGMA_VOXELS = 0.8;
  private static final double MIN_PEAK_DENSITY = 2.5;

  /** The centroids of two teeth are further apart, even those of crowded lower incisors. */
  private static final double MIN_PEAK_DISTANCE_MM = 3;

  private static final double MAX_VOTE_DISTANCE_MM = 3.5;
  private static final double MAX_GROWTH_DISTANCE_MM = 7;

  /** In voxels, so in cubic millimetres. The smallest permanent tooth has about 200. */
  private static final int MIN_VOXEL_COUNT = 50;

  /** Smaller cores are single-rooted teeth, which would grow into their antagonists. */
  private static final int MIN_GROWING_VOXEL_COUNT = 400;

  private final VoxelGrid grid;
  private final float[] output;

  /** {@code output} is the detector's, on {@code grid}. */
  InstanceClustering(VoxelGrid grid, float[] output) {
    this.grid = grid;
    this.output = output;
  }

  List<ToothInstance> findInstances() {
    int[] voxels =
        IntStream.range(0, grid.getVoxelCount())
            .filter(voxel -> getValue(DetectorNetwork.TOOTH_CHANNEL, voxel) > 0)
            .toArray();
    List<Vec3> votes = IntStream.of(voxels).mapToObj(this::computeVote).toList();
    List<Vec3> peaks = findPeaks(votes);
    List<IntStream.Builder> clusters = peaks.stream().map(_ -> IntStream.builder()).toList();
    for (int n = 0; n < voxels.length; n++) {
      int nearest = -1;
      double minDistance = MAX_VOTE_DISTANCE_MM;
      for (int peak = 0; peak < peaks.size(); peak++) {
        double distance = peaks.get(peak).distance(votes.get(n));
        if (distance < minDistance) {
          nearest = peak;
          minDistance = distance;
        }
      }
      if (nearest >= 0) {
        clusters.get(nearest).add(voxels[n]);
      }
    }
    List<int[]> cores =
        clusters.stream()
            .map(cluster -> cluster.build().toArray())
            .filter(members -> members.length >= MIN_VOXEL_COUNT)
            .toList();
    int[] owners = growRegions(cores);
    return IntStream.range(0, cores.size())
        .mapToObj(core -> IntStream.of(voxels).filter(voxel -> owners[voxel] == core + 1).toArray())
        .map(this::createInstance)
        .toList();
  }

  /**
   * Grows {@code cores} breadth-first over the remaining tooth voxels, such as a molar's far root,
   * whose votes are less accurate. They grow only within axial slices, because such voxels beyond
   * an apex are mostly bone. Returns each voxel's index into {@code cores} plus 1, or 0.
   */
  private int[] growRegions(List<int[]> cores) {
    int[] owners = new int[grid.getVoxelCount()];
    Deque<Integer> queue = new ArrayDeque<>();
    for (int core = 0; core < cores.size(); core++) {
      for (int voxel : cores.get(core)) {
        owners[voxel] = core + 1;
        if (cores.get(core).length >= MIN_GROWING_VOXEL_COUNT) {
          queue.add(voxel);
        }
      }
    }
    List<Vec3> centroids = cores.stream().map(this::computeCentroid).toList();
    int[] offsets = {-1, 1, -grid.sizeI(), grid.sizeI()};
    while (!queue.isEmpty()) {
      int voxel = queue.remove();
      for (int offset : offsets) {
        int next = voxel + offset;
        // The distance also rejects a neighbour that wraps around the grid.
        if (next >= 0
            && next < owners.length
            && owners[next] == 0
            && getValue(DetectorNetwork.TOOTH_CHANNEL, next) > 0
            && computeVote(next).distance(centroids.get(owners[voxel] - 1))
                < MAX_GROWTH_DISTANCE_MM) {
          owners[next] = owners[voxel];
          queue.add(next);
        }
      }
    }
    return owners;
  }

  private Vec3 computeCentroid(int[] members) {
    return IntStream.of(members)
        .mapToObj(this::toPosition)
        .reduce(Vec3.ZERO, Vec3::plus)
        .times(1.0 / members.length);
  }

  private float getValue(int channel, int voxel) {
    return output[channel * grid.getVoxelCount() + voxel];
  }

  private Vec3 toPosition(int voxel) {
    int row = voxel / grid.sizeI();
    int slice = row / grid.sizeJ();
    return new Vec3(voxel % grid.sizeI(), row % grid.sizeJ(), slice);
  }

  private Vec3 computeVote(int voxel) {
    int channel = DetectorNetwork.OFFSET_CHANNEL;
    Vec3 offset =
        new Vec3(
            getValue(channel + 2, voxel), getValue(channel + 1, voxel), getValue(channel, voxel));
    return toPosition(voxel).plus(offset.times(DetectorNetwork.OFFSET_UNIT_MM));
  }

  /** Non-maximum suppression on the density of the votes. */
  private List<Vec3> findPeaks(List<Vec3> votes) {
    float[] density = new float[grid.getVoxelCount()];
    for (Vec3 vote : votes) {
      density[
          grid.toIndex(
              Math.clamp(Math.round(vote.x()), 0, grid.sizeI() - 1),
              Math.clamp(Math.round(vote.y()), 0, grid.sizeJ() - 1),
              Math.clamp(Math.round(vote.z()), 0, grid.sizeK() - 1))]++;
    }
    for (int pass = 0; pass < 2; pass++) {
      BlurFilters.applyThreeTapGaussian(
          density, grid.sizeI(), grid.sizeJ(), grid.sizeK(), VOTE_SIGMA_VOXELS / Math.sqrt(2));
    }
    List<Vec3> denser = new ArrayList<>();
    List<Vec3> peaks = new ArrayList<>();
    for (Vec3 position :
        IntStream.range(0, density.length)
            .filter(voxel -> density[voxel] > MIN_PEAK_DENSITY)
            .boxed()
            .sorted(Comparator.comparingDouble(voxel -> -density[voxel]))
            .map(this::toPosition)
            .toList()) {
      if (denser.stream().allMatch(other -> other.distance(position) >= MIN_PEAK_DISTANCE_MM)) {
        peaks.add(position);
      }
      denser.add(position);
    }
    return peaks;
  }

  private ToothInstance createInstance(int[] members) {
    byte[] labels = new byte[grid.getVoxelCount()];
    double[] numberProbabilities = new double[DetectorNetwork.NUMBER_COUNT];
    for (int voxel : members) {
      labels[voxel] = 1;
      accumulateSoftmax(voxel, numberProbabilities, 1.0 / members.length);
    }
    LabelMap map = new LabelMap(grid, labels);
    VoxelMask mask =
        VoxelMask.of(map, 1, VoxelBox.ofLabels(map).firstEntry().getValue()).keepLargestComponent();
    return new ToothInstance(
        VolumeResampler.resampleNearest(mask.toLabelMap(1), mask.computeBounds().toSubgrid(grid)),
        members.length,
        computeCentroid(members),
        computeMeanProbability(DetectorNetwork.TOOTH_CHANNEL, members),
        numberProbabilities,
        computeMeanProbability(DetectorNetwork.HEAD_DOWN_CHANNEL, members),
        computeMeanProbability(DetectorNetwork.BACK_TO_FRONT_CHANNEL, members));
  }

  private void accumulateSoftmax(int voxel, double[] sums, double weight) {
    double[] logits =
        IntStream.range(0, sums.length)
            .mapToDouble(index -> getValue(DetectorNetwork.NUMBER_CHANNEL + index, voxel))
            .toArray();
    double maximum = Double.NEGATIVE_INFINITY;
    for (double logit : logits) {
      maximum = Math.max(maximum, logit);
    }
    double total = 0;
    for (int index = 0; index < logits.length; index++) {
      logits[index] = Math.exp(logits[index] - maximum);
      total += logits[index];
    }
    for (int index = 0; index < sums.length; index++) {
      sums[index] += weight * logits[index] / total;
    }
  }

  private double computeMeanProbability(int channel, int[] members) {
    return IntStream.of(members)
        .mapToDouble(voxel -> 1 / (1 + Math.exp(-getValue(channel, voxel))))
        .average()
        .orElseThrow();
  }
}
