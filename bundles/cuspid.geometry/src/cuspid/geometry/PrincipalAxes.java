package cuspid.geometry;

import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;

/**
 * Principal component analysis of weighted points.
 *
 * @param axes unit eigenvectors, in descending order of variance
 * @param standardDeviations the standard deviation along each axis
 */
public record PrincipalAxes(Vec3 centroid, List<Vec3> axes, List<Double> standardDeviations) {
  /** Computes the principal axes; {@code weights} must not all be zero. */
  public static PrincipalAxes of(float[] points, float[] weights) {
    double totalWeight = 0;
    double[] mean = new double[3];
    for (int i = 0; i < weights.length; i++) {
      totalWeight += weights[i];
      for (int axis = 0; axis < 3; axis++) {
        mean[axis] += (double) weights[i] * points[3 * i + axis];
      }
    }
    Vec3 centroid = new Vec3(mean[0], mean[1], mean[2]).times(1 / totalWeight);
    double[][] covariance = new double[3][3];
    for (int i = 0; i < weights.length; i++) {
      double x = points[3 * i] - centroid.x();
      double y = points[3 * i + 1] - centroid.y();
      double z = points[3 * i + 2] - centroid.z();
      double weight = weights[i] / totalWeight;
      covariance[0][0] += weight * x * x;
      covariance[1][1] += weight * y * y;
      covariance[2][2] += weight * z * z;
      covariance[0][1] += weight * x * y;
      covariance[0][2] += weight * x * z;
      covariance[1][2] += weight * y * z;
    }
    covariance[1][0] = covariance[0][1];
    covariance[2][0] = covariance[0][2];
    covariance[2][1] = covariance[1][2];
    var eigen = new EigenDecomposition(MatrixUtils.createRealMatrix(covariance));
    List<Vec3> axes = new ArrayList<>();
    List<Double> standardDeviations = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      double[] axis = eigen.getEigenvector(i).toArray();
      axes.add(new Vec3(axis[0], axis[1], axis[2]));
      standardDeviations.add(Math.sqrt(Math.max(0, eigen.getRealEigenvalue(i))));
    }
    return new PrincipalAxes(centroid, axes, standardDeviations);
  }

  /** Returns the RMS distance from the centroid. */
  public double computeRmsRadius() {
    return Math.sqrt(
        standardDeviations.stream().mapToDouble(deviation -> deviation * deviation).sum());
  }
}
