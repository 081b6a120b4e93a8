package cuspid.simulate.anatomy;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Vec3;
import cuspid.simulate.crowns.CrownSurface;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * A tooth's roots, in its crown's frame: tapered, slightly curved tubes of elliptic section.
 *
 * @param neck the centre of the tooth at the cementoenamel junction
 * @param tubes a single root; or a root trunk, followed by the roots into which it divides
 */
public record RootGeometry(Vec3 neck, List<RootTube> tubes) {
  /** Mean lengths from the neck, from the central incisor to the third molar. */
  private static final double[] UPPER_LENGTHS = {13, 13, 17, 14, 14, 12.5, 11.5, 10.5};

  private static final double[] LOWER_LENGTHS = {12.5, 14, 16, 14, 14.5, 14, 13, 11};

  /** The depth to which the enamel extends below the gingival margin. */
  private static final double SULCUS_DEPTH_MM = 0.8;

  /**
   * One root.
   *
   * @param width half its mesiodistal size at the top
   * @param thickness half its buccolingual size there
   * @param tipRadius the radius of its rounded apex
   * @param bend the distal curvature of its apical third
   */
  public record RootTube(
      Vec3 top, Vec3 apex, double width, double thickness, double tipRadius, double bend) {
    /** The signed distance from this root with its section scaled, as for its canal. */
    public double computeSignedDistance(double x, double y, double z, double scale) {
      double end = apex.z() + tipRadius;
      double clampedZ = z > top.z() ? top.z() : z < end ? end : z;
      double depthFraction = (top.z() - clampedZ) / (top.z() - end);
      double taper = depthFraction * (0.5 + 0.5 * depthFraction * depthFraction);
      return SdfMath.computeEllipsoidDistance(
          x
              - SdfMath.lerp(top.x(), apex.x(), depthFraction)
              + bend * depthFraction * depthFraction * depthFraction * depthFraction,
          y - SdfMath.lerp(top.y(), apex.y(), depthFraction),
          z - clampedZ,
          scale * SdfMath.lerp(width, tipRadius, taper),
          scale * SdfMath.lerp(thickness, 1.3 * tipRadius, taper),
          z > clampedZ ? 1.6 : tipRadius);
    }
  }

  static RootGeometry generateRandom(
      int fdi, CrownSurface crown, double size, RandomGenerator random) {
    List<Vec3> margin = crown.getGingivalMargin();
    Vec3 buccal = margin.get(margin.size() / 4);
    Vec3 lingual = margin.get(3 * margin.size() / 4);
    Vec3 neck =
        new Vec3(
            0, (buccal.y() + lingual.y()) / 2, (buccal.z() + lingual.z()) / 2 - SULCUS_DEPTH_MM);
    int type = Fdi.type(fdi);
    boolean upper = Fdi.jaw(fdi) == Jaw.UPPER;
    double width =
        crown.getHalfExtents().x() * (type >= 6 ? 0.76 : upper && type == 1 ? 0.7 : 0.63);
    double thickness = 0.44 * (buccal.y() - lingual.y());
    double length =
        (upper ? UPPER_LENGTHS : LOWER_LENGTHS)[type - 1] * size * random.nextGaussian(1.02, 0.06);
    double tipRadius = random.nextDouble(0.7, 1.05) * (upper || type > 2 ? 1 : 0.8);
    // Each root's start and end in half extents of the neck, and its fraction of the neck's
    // section.
    double[][] rootLayouts =
        switch (type) {
          case 6, 7, 8 ->
              upper
                  ? new double[][] {
                    {0.48, 0.38, 0.5, 0.75, 0.48, 0.58},
                    {-0.48, 0.45, -0.65, 0.75, 0.46, 0.5},
                    {0, -0.5, -0.1, -1.15, 0.72, 0.48}
                  }
                  : new double[][] {
                    {0.52, 0, 0.75, 0, 0.46, 0.97}, {-0.52, 0, -0.8, 0, 0.46, 0.88}
                  };
          case 4 ->
              upper
                  ? new double[][] {{0, 0.45, 0, 0.55, 0.9, 0.52}, {0, -0.45, 0, -0.55, 0.9, 0.52}}
                  : new double[][] {{0, 0, 0, 0, 1, 1}};
          default -> new double[][] {{0, 0, 0, 0, 1, 1}};
        };
    List<RootTube> tubes = new ArrayList<>();
    if (rootLayouts.length > 1) {
      tubes.add(
          new RootTube(neck, neck.minus(Vec3.Z.times(4.2)), width, thickness, 0.7 * width, 0));
    }
    double splay = type >= 7 ? 0.7 : 1;
    double distal = length * (type >= 7 ? (upper ? 0 : 0.2) : type >= 3 ? 0.06 : 0.03);
    for (double[] root : rootLayouts) {
      double lengthFactor = rootLayouts.length > 1 ? random.nextDouble(0.93, 1) : 1;
      Vec3 end = new Vec3(root[2] * width * splay - distal, root[3] * thickness * splay, 0);
      tubes.add(
          new RootTube(
              neck.plus(new Vec3(root[0] * width, root[1] * thickness, 0)),
              neck.plus(end).minus(Vec3.Z.times(length * lengthFactor)),
              width * root[4],
              thickness * root[5],
              tipRadius,
              random.nextGaussian(type == 1 ? 0.1 : 0.5, 0.3)));
    }
    return new RootGeometry(neck, tubes);
  }

  double computeSignedDistance(double x, double y, double z) {
    double distance = tubes.getFirst().computeSignedDistance(x, y, z, 1);
    for (int i = 1; i < tubes.size(); i++) {
      distance = SdfMath.smoothUnion(distance, tubes.get(i).computeSignedDistance(x, y, z, 1), 0.6);
    }
    return distance;
  }

  /** The apex of the longest root, ignoring its bend. */
  public Vec3 getLongestApex() {
    return tubes.stream().map(RootTube::apex).reduce((a, b) -> a.z() < b.z() ? a : b).orElseThrow();
  }
}
