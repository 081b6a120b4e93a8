package cuspid.cbct;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.Jaw;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class InstanceClusteringTest {
  @Test
  void separatesTouchingTeethByTheirVotes() {
    VoxelGrid grid = VoxelGrid.fromBounds(Vec3.ZERO, new Vec3(15, 11, 19), 1);
    int voxelCount = grid.getVoxelCount();
    float[] output = new float[DetectorNetwork.CHANNEL_COUNT * voxelCount];
    for (int voxel = 0; voxel < voxelCount; voxel++) {
      Vec3 point = grid.toWorld(voxel);
      boolean isLeft = point.x() < 8;
      Vec3 offset = new Vec3(isLeft ? 5 : 10, 4, 9).minus(point);
      boolean isTooth =
          Math.abs(offset.x()) <= 2 && Math.abs(offset.y()) <= 2 && Math.abs(offset.z()) <= 7;
      output[voxel] = isTooth ? 10 : -10;
      // Channels 17 and 25 are teeth 31 and 41.
      output[(isLeft ? 17 : 25) * voxelCount + voxel] = 20;
      output[33 * voxelCount + voxel] = (float) offset.z() / 5;
      output[34 * voxelCount + voxel] = (float) offset.y() / 5;
      output[35 * voxelCount + voxel] = (float) offset.x() / 5;
    }
    List<ToothInstance> instances =
        new InstanceClustering(grid, output)
            .findInstances().stream()
                .sorted(Comparator.comparingDouble(instance -> instance.position().x()))
                .toList();
    assertEquals(List.of(375, 375), instances.stream().map(ToothInstance::voxelCount).toList());
    assertEquals(0, instances.getLast().position().distance(new Vec3(10, 4, 9)), 1e-9);
    assertEquals(1, instances.getFirst().getProbability(Jaw.LOWER, 7), 1e-6);
    assertEquals(1, instances.getLast().getProbability(Jaw.LOWER, 8), 1e-6);
  }
}
