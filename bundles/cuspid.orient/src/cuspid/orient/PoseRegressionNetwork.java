package cuspid.orient;

import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.networks.ArchDataset;
import cuspid.networks.Encoders;
import cuspid.nn.Activation;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Layer;
import cuspid.nn.Linear;
import cuspid.nn.Module;
import cuspid.nn.Sequential;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.training.ModelSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Regresses the arch frame from a coarse voxel grid of a scan in an arbitrary frame. */
final class PoseRegressionNetwork extends Module {
  static final String TASK = "scan-pose";
  static final ModelSpec MODEL_SPEC =
      new ModelSpec(TASK, "pose-grid", Map.of(), ArchDataset.INPUT_TYPE);

  /** The origin is divided by this value, so that its loss is comparable to that of a direction. */
  static final double ORIGIN_SCALE_MM = 25;

  private static final int GRID_SIZE = 32;
  private static final double VOXEL_SIZE_MM = 2.8;

  /**
   * Area, the offset in the voxel, and the normal's six second-order products, which are
   * sign-invariant.
   */
  private static final int CHANNEL_COUNT = 10;

  private final Layer encoder =
      child("encoder", Encoders.stack(3, CHANNEL_COUNT, 16, 32, 32, 64, 96));
  private final Layer head =
      child(
          "head",
          new Sequential(
              new Linear(96 * 8, 128, Activation.RELU), new Linear(128, 9, Activation.NONE)));

  /** For each grid a row of three vectors: the arch frame's z, y and origin. */
  Tensor forward(List<float[]> grids) {
    return head.forward(
        encoder.forward(SpatialOps.stackChannelsLast(grids, GRID_SIZE, CHANNEL_COUNT)).flatten(1));
  }

  /** Refines each estimate of the arch frame once. */
  List<Pose> refinePoses(ScanPointCloud cloud, List<Pose> estimates, ComputeConfig compute) {
    try (TensorScope _ = compute.openInferenceScope()) {
      float[] outputs =
          forward(estimates.stream().map(estimate -> voxelise(cloud, estimate)).toList()).floats();
      List<Pose> refined = new ArrayList<>();
      for (int i = 0; i < estimates.size(); i++) {
        Vec3 origin = Vec3.at(outputs, 3 * i + 2).times(ORIGIN_SCALE_MM);
        refined.add(
            estimates
                .get(i)
                .andThen(Pose.of(origin, Vec3.at(outputs, 3 * i + 1), Vec3.at(outputs, 3 * i), 1)));
      }
      return refined;
    }
  }

  static float[] voxelise(ScanPointCloud cloud, Pose frame) {
    float[] points = frame.apply(cloud.points());
    float[] normals = new Pose(Vec3.ZERO, frame.y(), frame.z(), 1).apply(cloud.normals());
    double areaPerPoint =
        Math.pow(frame.scale() / VOXEL_SIZE_MM, 2) * cloud.area() * 3 / points.length;
    float weight = (float) areaPerPoint;
    float[] grid = new float[GRID_SIZE * GRID_SIZE * GRID_SIZE * CHANNEL_COUNT];
    for (int i = 0; i < points.length; i += 3) {
      float x = (float) (points[i] / VOXEL_SIZE_MM + GRID_SIZE / 2.0);
      float y = (float) (points[i + 1] / VOXEL_SIZE_MM + GRID_SIZE / 2.0);
      float z = (float) (points[i + 2] / VOXEL_SIZE_MM + GRID_SIZE / 2.0);
      if (x >= 0 && y >= 0 && z >= 0 && x < GRID_SIZE && y < GRID_SIZE && z < GRID_SIZE) {
        int offset = (((int) z * GRID_SIZE + (int) y) * GRID_SIZE + (int) x) * CHANNEL_COUNT;
        grid[offset] += weight;
        grid[offset + 1] += weight * 3 * (x - (int) x - 0.5f);
        grid[offset + 2] += weight * 3 * (y - (int) y - 0.5f);
        grid[offset + 3] += weight * 3 * (z - (int) z - 0.5f);
        for (int axis = 0; axis < 3; axis++) {
          grid[offset + 4 + axis] += weight * normals[i + axis] * normals[i + axis];
          grid[offset + 7 + axis] += weight * 2 * normals[i + axis] * normals[i + (axis + 1) % 3];
        }
      }
    }
    return grid;
  }
}
