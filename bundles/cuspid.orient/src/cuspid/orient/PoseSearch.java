package cuspid.orient;

import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.geometry.PrincipalAxes;
import cuspid.nn.ComputeConfig;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Runs the pose network from several initialisations. */
final class PoseSearch {
  /** Two estimates whose axes differ by less than about 25 degrees are in the same cluster. */
  private static final double SAME_POSE_COSINE = 0.9;

  private PoseSearch() {}

  /**
   * The distinct poses to which the initialisations converge, in descending order of cluster size.
   */
  static List<Pose> findPoses(
      PoseRegressionNetwork network,
      ScanPointCloud cloud,
      PrincipalAxes axes,
      double scale,
      ComputeConfig compute) {
    List<Pose> estimates = new ArrayList<>();
    for (int sign : new int[] {1, -1}) {
      for (Vec3 forward : axes.axes().subList(0, 2)) {
        estimates.add(
            Pose.of(
                axes.centroid(), forward.times(sign), axes.axes().getLast().times(sign), scale));
      }
    }
    for (int iteration = 0; iteration < 2; iteration++) {
      estimates = network.refinePoses(cloud, estimates, compute);
    }
    List<List<Pose>> clusters = new ArrayList<>();
    for (Pose estimate : estimates) {
      clusters.stream()
          .filter(cluster -> isSamePose(cluster.getFirst(), estimate))
          .findFirst()
          .ifPresentOrElse(
              cluster -> cluster.add(estimate),
              () -> clusters.add(new ArrayList<>(List.of(estimate))));
    }
    clusters.sort(Comparator.comparingInt(cluster -> -cluster.size()));
    return network.refinePoses(
        cloud, clusters.stream().map(PoseSearch::averagePoses).toList(), compute);
  }

  private static boolean isSamePose(Pose a, Pose b) {
    return a.z().dot(b.z()) > SAME_POSE_COSINE && a.y().dot(b.y()) > SAME_POSE_COSINE;
  }

  private static Pose averagePoses(List<Pose> poses) {
    Function<Function<Pose, Vec3>, Vec3> mean =
        component ->
            poses.stream().map(component).reduce(Vec3.ZERO, Vec3::plus).times(1.0 / poses.size());
    return Pose.of(
        mean.apply(Pose::origin),
        mean.apply(Pose::y),
        mean.apply(Pose::z),
        poses.getFirst().scale());
  }
}
