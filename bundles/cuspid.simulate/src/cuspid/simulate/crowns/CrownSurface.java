package cuspid.simulate.crowns;

import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A closed crown in its local frame: x mesial, y buccal, z occlusal along the long axis. It is a
 * radial function of direction, in a space that is scaled to make the crown nearly spherical.
 */
public final class CrownSurface {
  /** The number of gingival margin points, starting mesially and proceeding buccally. */
  public static final int MARGIN_POINTS = 32;

  private final Vec3 halfExtents;
  private final Vec3 inverseHalfExtents;
  private final float[] radii;
  private final float[] marginElevations;

  /** Millimetres along the surface's normal for each unit of radius. */
  private final float[] distanceScales;

  /**
   * Creates a crown from its radial function.
   *
   * @param halfExtents the millimetres per unit of radius, along each axis
   * @param marginElevations the elevation of each margin point, in radians
   */
  CrownSurface(Vec3 halfExtents, float[] radii, float[] marginElevations) {
    this.halfExtents = halfExtents;
    this.radii = radii;
    this.marginElevations = marginElevations;
    inverseHalfExtents = new Vec3(1 / halfExtents.x(), 1 / halfExtents.y(), 1 / halfExtents.z());
    Vec3[] points = new Vec3[DirectionGrid.CELL_COUNT];
    for (int cell = 0; cell < points.length; cell++) {
      points[cell] = scaleByHalfExtents(DirectionGrid.getDirection(cell)).times(radii[cell]);
    }
    float[] rawScales = new float[DirectionGrid.CELL_COUNT];
    for (int cell = 0; cell < rawScales.length; cell++) {
      rawScales[cell] = (float) halfExtents.z();
      if (DirectionGrid.getDirection(cell).z() > -0.8) {
        Vec3 across = points[cell + 1].minus(points[cell - 1]);
        Vec3 along = points[cell + DirectionGrid.SIZE].minus(points[cell - DirectionGrid.SIZE]);
        rawScales[cell] =
            (float) Math.abs(across.cross(along).unit().dot(points[cell]) / radii[cell]);
      }
    }
    distanceScales = DirectionGrid.applyBlur(rawScales, 2);
  }

  /** About half the crown's width, thickness and height. */
  public Vec3 getHalfExtents() {
    return halfExtents;
  }

  /** Negative inside. It is exact near the surface, and approximate further away. */
  public double computeSignedDistance(double x, double y, double z) {
    double a = x * inverseHalfExtents.x();
    double b = y * inverseHalfExtents.y();
    double c = z * inverseHalfExtents.z();
    double length = Math.sqrt(a * a + b * b + c * c);
    double projectionScale = DirectionGrid.computeProjectionScale(length, c);
    double u = DirectionGrid.CENTRE + a * projectionScale;
    double v = DirectionGrid.CENTRE + b * projectionScale;
    return (length - DirectionGrid.sampleBilinear(radii, u, v))
        * DirectionGrid.sampleBilinear(distanceScales, u, v);
  }

  /** The surface's point at an azimuth from the mesial side and an elevation, in radians. */
  public Vec3 getSurfacePoint(double azimuth, double elevation) {
    double across = Math.cos(elevation);
    Vec3 ray =
        new Vec3(across * Math.cos(azimuth), across * Math.sin(azimuth), Math.sin(elevation));
    double projectionScale = DirectionGrid.computeProjectionScale(1, ray.z());
    return scaleByHalfExtents(ray)
        .times(
            DirectionGrid.sampleBilinear(
                radii,
                DirectionGrid.CENTRE + ray.x() * projectionScale,
                DirectionGrid.CENTRE + ray.y() * projectionScale));
  }

  /** Points on the whole crown except its neck; a stride of 2 gives a quarter of them. */
  public List<Vec3> sampleSurface(int stride) {
    List<Vec3> points = new ArrayList<>();
    for (int row = 0; row < DirectionGrid.SIZE; row += stride) {
      for (int column = 0; column < DirectionGrid.SIZE; column += stride) {
        int cell = row * DirectionGrid.SIZE + column;
        if (DirectionGrid.getDirection(cell).z() > -0.7) {
          points.add(scaleByHalfExtents(DirectionGrid.getDirection(cell)).times(radii[cell]));
        }
      }
    }
    return points;
  }

  /** The points of the gingival margin. */
  public List<Vec3> getGingivalMargin() {
    return IntStream.range(0, MARGIN_POINTS)
        .mapToObj(i -> getSurfacePoint(2 * Math.PI * i / MARGIN_POINTS, marginElevations[i]))
        .toList();
  }

  private Vec3 scaleByHalfExtents(Vec3 ray) {
    return new Vec3(
        ray.x() * halfExtents.x(), ray.y() * halfExtents.y(), ray.z() * halfExtents.z());
  }
}
