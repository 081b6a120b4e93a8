package cuspid.render;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;

/**
 * An orthographic camera that looks down the z axis of its pose, with x to the right, y up and the
 * origin at the image centre. Poses are right-handed, so the image is never mirrored.
 *
 * @param pixelSize the side length of a pixel, in the millimetres of the pose
 */
public record OrthographicCamera(Pose pose, int width, int height, double pixelSize) {
  private static final double MARGIN_FACTOR = 1.06;

  public OrthographicCamera {
    RgbImage.checkPixelCount(width, height);
    if (!(pixelSize > 0 && Double.isFinite(pixelSize))) {
      throw new CuspidException(
          "the pixel size must be positive and finite, but is " + pixelSize + " mm");
    }
  }

  /** Returns the camera with the direction {@code view} that tightly frames {@code mesh}. */
  public static OrthographicCamera fitToMesh(Mesh mesh, Pose view, int width, int height) {
    return fitToMesh(mesh, view, width, height, Double.POSITIVE_INFINITY);
  }

  /** Frames only the vertices within {@code maxRadius} of the view axis. */
  public static OrthographicCamera fitToMesh(
      Mesh mesh, Pose view, int width, int height, double maxRadius) {
    float[] points = view.apply(mesh.vertices());
    boolean[] referenced = new boolean[mesh.vertexCount()];
    for (int vertex : mesh.faces()) {
      referenced[vertex] = true;
    }
    double left = Double.POSITIVE_INFINITY;
    double bottom = Double.POSITIVE_INFINITY;
    double right = Double.NEGATIVE_INFINITY;
    double top = Double.NEGATIVE_INFINITY;
    for (int vertex = 0; vertex < referenced.length; vertex++) {
      double x = points[3 * vertex];
      double y = points[3 * vertex + 1];
      if (referenced[vertex] && x * x + y * y <= maxRadius * maxRadius) {
        left = Math.min(left, x);
        right = Math.max(right, x);
        bottom = Math.min(bottom, y);
        top = Math.max(top, y);
      }
    }
    double pixelSize = MARGIN_FACTOR * Math.max((right - left) / width, (top - bottom) / height);
    if (!(pixelSize > 0 && Double.isFinite(pixelSize))) {
      return new OrthographicCamera(view, width, height, 1);
    }
    Vec3 centre = view.applyInverse(new Vec3((left + right) / 2, (bottom + top) / 2, 0));
    return new OrthographicCamera(
        new Pose(centre, view.y(), view.z(), view.scale()), width, height, pixelSize);
  }

  /**
   * Projects a point from mesh coordinates to pixels: x from the left, y from the top, z towards
   * the viewer.
   */
  public Vec3 projectToPixels(Vec3 point) {
    Vec3 projected = pose.apply(point).times(1 / pixelSize);
    return new Vec3(width / 2.0 + projected.x(), height / 2.0 - projected.y(), projected.z());
  }

  /** Same as {@link #projectToPixels(Vec3)}, for x, y, z triples. */
  float[] projectToPixels(float[] points) {
    float[] projected =
        new Pose(pose.origin(), pose.y(), pose.z(), pose.scale() / pixelSize).apply(points);
    for (int i = 0; i < projected.length; i += 3) {
      projected[i] += width / 2f;
      projected[i + 1] = height / 2f - projected[i + 1];
    }
    return projected;
  }

  /** Returns the same view with twice the width and height in pixels. */
  OrthographicCamera withDoubleResolution() {
    return new OrthographicCamera(pose, 2 * width, 2 * height, pixelSize / 2);
  }
}
