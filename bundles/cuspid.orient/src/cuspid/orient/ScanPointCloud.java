package cuspid.orient;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.geometry.PrincipalAxes;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * A fixed number of points sampled uniformly from a surface.
 *
 * @param area the total surface area
 */
record ScanPointCloud(float[] points, float[] normals, double area) {
  private static final int POINT_COUNT = 10_000;

  static ScanPointCloud of(Mesh mesh) {
    float[] areas = mesh.faceAreas();
    double totalArea = 0;
    for (float area : areas) {
      totalArea += area;
    }
    if (totalArea == 0) {
      throw new CuspidException("the mesh is not a dental arch: it has no area");
    }
    var cloud =
        new ScanPointCloud(new float[3 * POINT_COUNT], new float[3 * POINT_COUNT], totalArea);
    RandomGenerator random = new SplittableRandom(0);
    int face = 0;
    double cumulativeArea = areas[0];
    for (int i = 0; i < POINT_COUNT; i++) {
      while (cumulativeArea < (i + 0.5) * totalArea / POINT_COUNT && face < areas.length - 1) {
        cumulativeArea += areas[++face];
      }
      double towardsEdge = Math.sqrt(random.nextDouble());
      double alongEdge = random.nextDouble();
      mesh.corner(face, 0)
          .times(1 - towardsEdge)
          .plus(mesh.corner(face, 1).times(towardsEdge * (1 - alongEdge)))
          .plus(mesh.corner(face, 2).times(towardsEdge * alongEdge))
          .writeTo(cloud.points, i);
      mesh.areaVector(face).unit().writeTo(cloud.normals, i);
    }
    return cloud;
  }

  /** The fraction of the surface over the arch that is higher than {@code height} millimetres. */
  double computeFractionAbove(Pose archPose, double height) {
    float[] orientedPoints = archPose.apply(points);
    return IntStream.range(0, POINT_COUNT)
            .mapToObj(i -> Vec3.at(orientedPoints, i))
            .filter(point -> point.z() > height && point.projectOntoPlane(Vec3.Z).length() < 45)
            .count()
        / (double) POINT_COUNT;
  }

  /** The principal axes of the points, after rejecting distant outliers. */
  PrincipalAxes computePrincipalAxes() {
    float[] weights = new float[POINT_COUNT];
    Arrays.fill(weights, 1);
    PrincipalAxes axes = PrincipalAxes.of(points, weights);
    for (int pass = 0; pass < 2; pass++) {
      for (int i = 0; i < POINT_COUNT; i++) {
        weights[i] =
            Vec3.at(points, i).distance(axes.centroid()) <= 2.5 * axes.computeRmsRadius() ? 1 : 0;
      }
      axes = PrincipalAxes.of(points, weights);
    }
    return axes;
  }
}
