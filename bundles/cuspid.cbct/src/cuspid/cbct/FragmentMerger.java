package cuspid.cbct;

import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Merges instances that are parts of one tooth, such as a metal crown and its root. */
final class FragmentMerger {
  private FragmentMerger() {}

  /** Merges each instance into the first larger one that it touches and is {@code aligned} with. */
  static List<ToothInstance> mergeFragments(
      List<ToothInstance> instances, BiPredicate<ToothInstance, ToothInstance> aligned) {
    List<ToothInstance> teeth = new ArrayList<>();
    for (ToothInstance fragment :
        instances.stream()
            .sorted(Comparator.comparingInt(ToothInstance::voxelCount).reversed())
            .toList()) {
      IntStream.range(0, teeth.size())
          .filter(index -> aligned.test(teeth.get(index), fragment))
          .filter(index -> areAdjacent(teeth.get(index).mask(), fragment.mask()))
          .findFirst()
          .ifPresentOrElse(
              index -> teeth.set(index, merge(teeth.get(index), fragment)),
              () -> teeth.add(fragment));
    }
    return teeth;
  }

  /** Whether a voxel of {@code second} is within two voxels of one of {@code first}. */
  static boolean areAdjacent(LabelMap first, LabelMap second) {
    double maxDistance = 2.5 * first.grid().stepI().length();
    List<Vec3> points = listPoints(first);
    return listPoints(second).stream()
        .anyMatch(point -> points.stream().anyMatch(other -> other.distance(point) < maxDistance));
  }

  private static List<Vec3> listPoints(LabelMap mask) {
    return IntStream.range(0, mask.labels().length)
        .filter(voxel -> mask.labels()[voxel] != 0)
        .mapToObj(mask.grid()::toWorld)
        .toList();
  }

  static ToothInstance merge(ToothInstance first, ToothInstance second) {
    VoxelGrid reference = first.mask().grid();
    VoxelBox box =
        Grids.findCoveringBox(reference, reference)
            .union(Grids.findCoveringBox(reference, second.mask().grid()));
    LabelMap mask = VolumeResampler.resampleNearest(first.mask(), box.toSubgrid(reference));
    byte[] added = VolumeResampler.resampleNearest(second.mask(), mask.grid()).labels();
    for (int voxel = 0; voxel < added.length; voxel++) {
      mask.labels()[voxel] |= added[voxel];
    }
    int voxelCount = first.voxelCount() + second.voxelCount();
    double weight = (double) second.voxelCount() / voxelCount;
    ToDoubleFunction<ToDoubleFunction<ToothInstance>> mean =
        value -> (1 - weight) * value.applyAsDouble(first) + weight * value.applyAsDouble(second);
    return new ToothInstance(
        mask,
        voxelCount,
        first.position().times(1 - weight).plus(second.position().times(weight)),
        mean.applyAsDouble(ToothInstance::objectness),
        IntStream.range(0, DetectorNetwork.NUMBER_COUNT)
            .mapToDouble(index -> mean.applyAsDouble(part -> part.numberProbabilities()[index]))
            .toArray(),
        mean.applyAsDouble(ToothInstance::headDownProbability),
        mean.applyAsDouble(ToothInstance::backToFrontProbability));
  }
}
