package cuspid.geometry;

import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;

/** Point-to-plane ICP registration. */
public final class PointToPlaneIcp {
  /** Residuals above this threshold have constant influence (Huber loss). */
  private static final double HUBER_THRESHOLD_MM = 0.3;

  /** Iteration stops when the increment, in millimetres plus radians, is below this value. */
  private static final double CONVERGENCE_TOLERANCE = 1e-3;

  private final Mesh target;
  private final TriangleBvh index;

  /** {@code target} should be near the origin of its frame, which is the centre of rotation. */
  public PointToPlaneIcp(Mesh target) {
    this.target = target;
    index = TriangleBvh.of(target);
  }

  /**
   * Returns the locally optimal pose near {@code initialPose} that maps {@code points} into the
   * target's frame.
   */
  public Pose refinePose(float[] points, Pose initialPose, int maxIterations) {
    Pose pose = initialPose;
    for (int iteration = 0; iteration < maxIterations; iteration++) {
      double[] increment = solveIncrement(pose.apply(points));
      Vec3 rotation = new Vec3(increment[0], increment[1], increment[2]);
      Vec3 translation = new Vec3(increment[3], increment[4], increment[5]);
      pose =
          pose.andThen(
              Pose.of(
                  translation.times(-1),
                  Vec3.Y.minus(rotation.cross(Vec3.Y)),
                  Vec3.Z.minus(rotation.cross(Vec3.Z)),
                  1));
      if (rotation.length() + translation.length() < CONVERGENCE_TOLERANCE) {
        break;
      }
    }
    return pose;
  }

  /** Returns the RMS point-to-surface distance. */
  public double computeRmsDistance(float[] points) {
    double sum = 0;
    for (float distance : index.findNearestFaces(points).distances()) {
      sum += distance * distance;
    }
    return Math.sqrt(3 * sum / points.length);
  }

  /**
   * Returns each point's distance to the surface: positive for a point inside the surface, negative
   * outside.
   */
  public float[] computeSignedDistances(float[] points) {
    TriangleBvh.NearestFaces nearest = index.findNearestFaces(points);
    float[] signedDistances = nearest.distances();
    for (int i = 0; i < signedDistances.length; i++) {
      int face = nearest.faces()[i];
      signedDistances[i] *=
          target.corner(face, 0).minus(Vec3.at(points, i)).dot(target.areaVector(face)) < 0
              ? -1
              : 1;
    }
    return signedDistances;
  }

  private double[] solveIncrement(float[] points) {
    int[] faces = index.findNearestFaces(points).faces();
    double[][] normalMatrix = new double[6][6];
    double[] rightHandSide = new double[6];
    for (int i = 0; i < faces.length; i++) {
      Vec3 point = Vec3.at(points, i);
      Vec3 faceNormal = target.areaVector(faces[i]).unit();
      Vec3 moment = point.cross(faceNormal);
      double residual = target.corner(faces[i], 0).minus(point).dot(faceNormal);
      double weight = HUBER_THRESHOLD_MM / Math.max(HUBER_THRESHOLD_MM, Math.abs(residual));
      double[] jacobianRow = {
        moment.x(), moment.y(), moment.z(), faceNormal.x(), faceNormal.y(), faceNormal.z()
      };
      for (int a = 0; a < 6; a++) {
        rightHandSide[a] += weight * jacobianRow[a] * residual;
        for (int b = 0; b < 6; b++) {
          normalMatrix[a][b] += weight * jacobianRow[a] * jacobianRow[b];
        }
      }
    }
    // Damping constrains unobservable degrees of freedom, such as a cylinder's rotation about its
    // axis.
    for (int a = 0; a < 6; a++) {
      normalMatrix[a][a] += 1e-3 * (faces.length + 1);
    }
    return new LUDecomposition(MatrixUtils.createRealMatrix(normalMatrix))
        .getSolver()
        .solve(new ArrayRealVector(rightHandSide))
        .toArray();
  }
}
