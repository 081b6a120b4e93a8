package cuspid.evaluate;

import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.stats.HungarianAlgorithm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The three metrics of the 3DTeethSeg challenge, on vertex labels. The challenge's README and
 * evaluation script define them differently, so both variants are computed.
 */
final class TeethSegChallengeMetrics {
  /** Distance assigned to a tooth without a prediction, in tooth sizes. */
  private static final double MISSING_TOOTH_PENALTY = 5;

  private static final double IDENTIFICATION_THRESHOLD = 0.5;

  private final Mesh mesh;
  private final byte[] groundTruth;
  private final List<ToothPointCloud> teeth;

  /**
   * The scores of one scan.
   *
   * @param tla mean centroid distance in tooth sizes, reported as exp(-tla)
   */
  record ChallengeScores(double tla, double tsa, double tir) {
    static final ChallengeScores NO_OUTPUT = new ChallengeScores(Double.POSITIVE_INFINITY, 0, 0);

    double computeExpTla() {
      return Math.exp(-tla);
    }
  }

  /**
   * The vertices with one label.
   *
   * @param spread per axis, the square root of the sum of squared deviations
   */
  private record ToothPointCloud(int fdi, int vertexCount, Vec3 centroid, Vec3 spread) {
    /**
     * The README does not define tooth size. This definition is invariant to pose and vertex
     * density.
     */
    double computeSizeNormalisedDistance(ToothPointCloud other) {
      double size = 2 * spread.length() / Math.sqrt(vertexCount);
      return size == 0 ? MISSING_TOOTH_PENALTY : centroid.distance(other.centroid) / size;
    }

    double computeSpreadNormalisedDistance(ToothPointCloud other) {
      Vec3 offset = centroid.minus(other.centroid);
      return new Vec3(
              normaliseOffset(offset.x(), spread.x()),
              normaliseOffset(offset.y(), spread.y()),
              normaliseOffset(offset.z(), spread.z()))
          .length();
    }

    private static double normaliseOffset(double offset, double spread) {
      return offset == 0 ? 0 : offset / spread;
    }
  }

  TeethSegChallengeMetrics(Mesh mesh, byte[] groundTruth) {
    this.mesh = mesh;
    this.groundTruth = groundTruth;
    teeth = extractPointClouds(groundTruth);
  }

  /** The README's definition: each tooth is matched to the nearest predicted centroid. */
  ChallengeScores computeReadmeScores(byte[] labels) {
    List<ToothPointCloud> predictedTeeth = extractPointClouds(labels);
    int[][] confusion = new int[Fdi.LIMIT][Fdi.LIMIT];
    for (int vertex = 0; vertex < groundTruth.length; vertex++) {
      confusion[groundTruth[vertex]][labels[vertex]]++;
    }
    double tla = 0;
    double tsa = 0;
    double tir = 0;
    for (ToothPointCloud tooth : teeth) {
      Optional<ToothPointCloud> nearest =
          predictedTeeth.stream()
              .min(Comparator.comparingDouble(c -> c.centroid().distance(tooth.centroid())));
      double distance =
          nearest.map(tooth::computeSizeNormalisedDistance).orElse(MISSING_TOOTH_PENALTY);
      tla += distance;
      if (nearest.isPresent()) {
        ToothPointCloud cloud = nearest.get();
        tsa +=
            2.0 * confusion[tooth.fdi()][cloud.fdi()] / (tooth.vertexCount() + cloud.vertexCount());
        tir += distance < IDENTIFICATION_THRESHOLD && cloud.fdi() == tooth.fdi() ? 1 : 0;
      }
    }
    return new ChallengeScores(tla / teeth.size(), tsa / teeth.size(), tir / teeth.size());
  }

  /** The evaluation script's definition, which produced the leaderboard. */
  ChallengeScores computeScriptScores(byte[] labels) {
    List<ToothPointCloud> predictedTeeth = extractPointClouds(labels);
    double[][] cost = new double[teeth.size()][];
    Arrays.setAll(
        cost,
        i ->
            predictedTeeth.stream()
                .mapToDouble(c -> c.centroid().distance(teeth.get(i).centroid()))
                .toArray());
    int[] assignment = HungarianAlgorithm.solveAssignment(cost);
    double tla = 0;
    double identifiedCount = 0;
    for (int i = 0; i < assignment.length; i++) {
      ToothPointCloud tooth = teeth.get(i);
      if (assignment[i] == HungarianAlgorithm.UNASSIGNED) {
        tla += MISSING_TOOTH_PENALTY * tooth.spread().length();
      } else {
        ToothPointCloud matched = predictedTeeth.get(assignment[i]);
        tla += tooth.computeSpreadNormalisedDistance(matched);
        identifiedCount +=
            tooth.computeSpreadNormalisedDistance(matched) < IDENTIFICATION_THRESHOLD
                    && matched.fdi() == tooth.fdi()
                ? 1
                : 0;
      }
    }
    double correctVertexCount = 0;
    for (int vertex = 0; vertex < groundTruth.length; vertex++) {
      correctVertexCount +=
          (groundTruth[vertex] == Fdi.GINGIVA) == (labels[vertex] == Fdi.GINGIVA) ? 1 : 0;
    }
    int pairCount = Math.max(1, Math.min(teeth.size(), predictedTeeth.size()));
    return new ChallengeScores(
        tla / teeth.size(), correctVertexCount / groundTruth.length, identifiedCount / pairCount);
  }

  private List<ToothPointCloud> extractPointClouds(byte[] labels) {
    int[] counts = new int[Fdi.LIMIT];
    double[][] means = new double[Fdi.LIMIT][3];
    double[][] squaredDeviations = new double[Fdi.LIMIT][3];
    for (int vertex = 0; vertex < labels.length; vertex++) {
      int fdi = labels[vertex];
      counts[fdi]++;
      for (int axis = 0; axis < 3; axis++) {
        double value = mesh.vertices()[3 * vertex + axis];
        double delta = value - means[fdi][axis];
        means[fdi][axis] += delta / counts[fdi];
        squaredDeviations[fdi][axis] += delta * (value - means[fdi][axis]);
      }
    }
    List<ToothPointCloud> clouds = new ArrayList<>();
    for (int fdi = Fdi.GINGIVA + 1; fdi < Fdi.LIMIT; fdi++) {
      if (counts[fdi] > 0) {
        double[] mean = means[fdi];
        double[] squaredDeviation = squaredDeviations[fdi];
        Vec3 spread =
            new Vec3(
                Math.sqrt(squaredDeviation[0]),
                Math.sqrt(squaredDeviation[1]),
                Math.sqrt(squaredDeviation[2]));
        clouds.add(
            new ToothPointCloud(fdi, counts[fdi], new Vec3(mean[0], mean[1], mean[2]), spread));
      }
    }
    return clouds;
  }
}
