package cuspid.evaluate;

import java.util.Arrays;

/**
 * Identifies a surface regardless of its file format, face order, position and rounding.
 *
 * @param squaredAreaSum the sum of the squared face areas
 * @param squaredRadius the area-weighted mean squared distance of the faces from their centroid
 */
record MeshSignature(int faceCount, double area, double squaredAreaSum, double squaredRadius) {
  private static final double RELATIVE_TOLERANCE = 2e-5;

  static MeshSignature of(EvaluationMesh evaluationMesh) {
    float[] centres = evaluationMesh.mesh().faceCentres();
    double[] areas = evaluationMesh.faceAreas();
    double area = Arrays.stream(areas).sum();
    double squaredRadius = 0;
    for (int axis = 0; axis < 3; axis++) {
      double mean = 0;
      for (int face = 0; face < areas.length; face++) {
        double coordinate = centres[3 * face + axis];
        mean += areas[face] * coordinate / area;
        squaredRadius += areas[face] * coordinate * coordinate / area;
      }
      squaredRadius -= mean * mean;
    }
    return new MeshSignature(
        areas.length, area, Arrays.stream(areas).map(a -> a * a).sum(), squaredRadius);
  }

  boolean matches(MeshSignature other) {
    return faceCount == other.faceCount
        && isClose(area, other.area)
        && isClose(squaredAreaSum, other.squaredAreaSum)
        && isClose(squaredRadius, other.squaredRadius);
  }

  private static boolean isClose(double a, double b) {
    return Math.abs(a - b) <= RELATIVE_TOLERANCE * Math.max(a, b);
  }
}
