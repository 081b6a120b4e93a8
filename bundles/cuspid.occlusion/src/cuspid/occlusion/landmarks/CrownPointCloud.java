package cuspid.occlusion.landmarks;

import cuspid.data.Vec3;
import cuspid.geometry.SurfaceSampler;
import java.util.Arrays;

/**
 * Area-weighted point samples of part of a surface, which make results independent of the
 * triangulation.
 */
final class CrownPointCloud {
  /** The maximum area per sample, in square millimetres. */
  private static final double MAX_SAMPLE_AREA = 0.03;

  /** x, y, z and area of each point. */
  private float[] points;

  private int valueCount;

  /** A scalar function of position. */
  @FunctionalInterface
  interface PointFunction {
    double evaluate(double x, double y, double z);
  }

  /** A predicate on position. */
  @FunctionalInterface
  interface PointPredicate {
    boolean contains(double x, double y, double z);
  }

  private CrownPointCloud(int capacity) {
    points = new float[Math.max(4, capacity)];
  }

  static CrownPointCloud of(SurfaceSampler surface, int[] faces) {
    CrownPointCloud cloud = new CrownPointCloud(8 * faces.length);
    for (int face : faces) {
      surface.sampleFace(
          face, MAX_SAMPLE_AREA, (_, x, y, z, area) -> cloud.addPoint(x, y, z, area));
    }
    return cloud;
  }

  boolean isEmpty() {
    return valueCount == 0;
  }

  CrownPointCloud toFrame(CrownFrame frame) {
    CrownPointCloud transformed = new CrownPointCloud(valueCount);
    Vec3 mesial = frame.mesial();
    Vec3 buccal = frame.buccal();
    Vec3 occlusal = frame.occlusal();
    for (int i = 0; i < valueCount; i += 4) {
      double x = points[i] - frame.origin().x();
      double y = points[i + 1] - frame.origin().y();
      double z = points[i + 2] - frame.origin().z();
      transformed.addPoint(
          x * mesial.x() + y * mesial.y() + z * mesial.z(),
          x * buccal.x() + y * buccal.y() + z * buccal.z(),
          x * occlusal.x() + y * occlusal.y() + z * occlusal.z(),
          points[i + 3]);
    }
    return transformed;
  }

  CrownPointCloud filterPoints(PointPredicate region) {
    CrownPointCloud filtered = new CrownPointCloud(valueCount / 4);
    for (int i = 0; i < valueCount; i += 4) {
      if (region.contains(points[i], points[i + 1], points[i + 2])) {
        filtered.addPoint(points[i], points[i + 1], points[i + 2], points[i + 3]);
      }
    }
    return filtered;
  }

  double computeMax(PointFunction field) {
    double maximum = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < valueCount; i += 4) {
      double value = field.evaluate(points[i], points[i + 1], points[i + 2]);
      if (value > maximum) {
        maximum = value;
      }
    }
    return maximum;
  }

  double computeMin(PointFunction field) {
    return -computeMax((x, y, z) -> -field.evaluate(x, y, z));
  }

  /** The midpoint of a field's minimum and maximum. */
  double computeMidrange(PointFunction field) {
    return (computeMin(field) + computeMax(field)) / 2;
  }

  /** The area-weighted mean; NaN if the cloud is empty. */
  double computeMean(PointFunction field) {
    double sum = 0;
    double area = 0;
    for (int i = 0; i < valueCount; i += 4) {
      sum += points[i + 3] * field.evaluate(points[i], points[i + 1], points[i + 2]);
      area += points[i + 3];
    }
    return sum / area;
  }

  double computeCovariance(PointFunction first, PointFunction second) {
    return computeMean((x, y, z) -> first.evaluate(x, y, z) * second.evaluate(x, y, z))
        - computeMean(first) * computeMean(second);
  }

  /**
   * The weighted centroid of the points whose score is within {@code depth} of the maximum. The
   * argmax would be unstable on a worn cusp. NaN if the cloud is empty.
   */
  Vec3 computePeakCentroid(PointFunction score, double depth) {
    double threshold = computeMax(score) - depth;
    double[] sum = new double[4];
    for (int i = 0; i < valueCount; i += 4) {
      double weight =
          points[i + 3] * (score.evaluate(points[i], points[i + 1], points[i + 2]) - threshold);
      if (weight > 0) {
        for (int axis = 0; axis < 3; axis++) {
          sum[axis] += weight * points[i + axis];
        }
        sum[3] += weight;
      }
    }
    return new Vec3(sum[0], sum[1], sum[2]).times(1 / sum[3]);
  }

  /** The maximum of a field in each slice along x; negative infinity for an empty slice. */
  double[] computeProfile(PointFunction field, double startX, double step, int sliceCount) {
    double[] maximum = new double[sliceCount];
    Arrays.fill(maximum, Double.NEGATIVE_INFINITY);
    for (int i = 0; i < valueCount; i += 4) {
      int slice = (int) Math.floor((points[i] - startX) / step + 0.5);
      if (slice >= 0 && slice < sliceCount) {
        maximum[slice] =
            Math.max(maximum[slice], field.evaluate(points[i], points[i + 1], points[i + 2]));
      }
    }
    return maximum;
  }

  private void addPoint(double x, double y, double z, double area) {
    if (valueCount + 4 > points.length) {
      points = Arrays.copyOf(points, 2 * points.length);
    }
    points[valueCount++] = (float) x;
    points[valueCount++] = (float) y;
    points[valueCount++] = (float) z;
    points[valueCount++] = (float) area;
  }
}
