package cuspid.evaluate;

import cuspid.data.Mesh;
import cuspid.geometry.TriangleBvh;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Area-weighted distances between two crown surfaces, in millimetres.
 *
 * @param assd average symmetric surface distance
 * @param hd95 the larger of the two directed 95th percentiles
 */
record SurfaceDistance(double assd, double hd95) {
  static final SurfaceDistance UNDEFINED = new SurfaceDistance(Double.NaN, Double.NaN);

  private static final double TAIL_FRACTION = 0.05;

  private record DirectedDistance(double weightedSum, double percentile) {}

  /** {@code toothIndex} is evaluated lazily and shared across algorithms. */
  static SurfaceDistance computeBetween(
      EvaluationMesh evaluationMesh,
      LabelledCrown tooth,
      Supplier<TriangleBvh> toothIndex,
      LabelledCrown crown) {
    DirectedDistance forward =
        computeDirectedDistance(
            evaluationMesh,
            tooth,
            crown,
            () -> TriangleBvh.of(evaluationMesh.mesh(), crown.faces()));
    DirectedDistance backward = computeDirectedDistance(evaluationMesh, crown, tooth, toothIndex);
    return new SurfaceDistance(
        (forward.weightedSum() + backward.weightedSum()) / (tooth.area() + crown.area()),
        Math.max(forward.percentile(), backward.percentile()));
  }

  private static DirectedDistance computeDirectedDistance(
      EvaluationMesh evaluationMesh,
      LabelledCrown source,
      LabelledCrown target,
      Supplier<TriangleBvh> index) {
    // Both crowns lie on one mesh, so shared faces have distance zero.
    int[] unsharedFaces =
        Arrays.stream(source.faces()).filter(face -> !target.containsFace(face)).toArray();
    if (unsharedFaces.length == 0) {
      return new DirectedDistance(0, 0);
    }
    int[] corners = new int[3 * unsharedFaces.length];
    Arrays.setAll(corners, i -> evaluationMesh.mesh().faces()[3 * unsharedFaces[i / 3] + i % 3]);
    float[] centres = new Mesh(evaluationMesh.mesh().vertices(), corners).faceCentres();
    float[] distances = index.get().findNearestFaces(centres).distances();
    // Positive floats sort like their bit patterns, so the index can be packed into the low bits of
    // the sort key.
    long[] order = new long[unsharedFaces.length];
    Arrays.setAll(order, i -> (long) Float.floatToIntBits(distances[i]) << Integer.SIZE | i);
    Arrays.sort(order);
    double weightedSum = 0;
    double percentile = 0;
    double tailArea = 0;
    for (int rank = order.length - 1; rank >= 0; rank--) {
      int i = (int) order[rank];
      weightedSum += distances[i] * evaluationMesh.faceAreas()[unsharedFaces[i]];
      tailArea += evaluationMesh.faceAreas()[unsharedFaces[i]];
      if (tailArea > TAIL_FRACTION * source.area()) {
        percentile = Math.max(percentile, distances[i]);
      }
    }
    return new DirectedDistance(weightedSum, percentile);
  }
}
