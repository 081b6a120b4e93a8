package cuspid.geometry;

import cuspid.data.Mesh;
import java.util.Arrays;

/**
 * Orthographic height map of a mesh viewed from +z, on a square image centred on the origin.
 * Columns run along +x and rows along -y.
 *
 * @param pixelSize the side length of a pixel
 * @param heights the maximum z at each pixel centre, or negative infinity for the background
 * @param faces the index of the face visible at each pixel, or -1
 */
public record HeightMap(int size, double pixelSize, float[] heights, int[] faces) {
  /**
   * Rasterizes the faces without back-face culling, clipping everything above {@code maxHeight}.
   */
  public static HeightMap of(Mesh mesh, int size, double pixelSize, double maxHeight) {
    var map = new HeightMap(size, pixelSize, new float[size * size], new int[size * size]);
    Arrays.fill(map.heights, Float.NEGATIVE_INFINITY);
    Arrays.fill(map.faces, -1);
    float[] projected = mesh.vertices().clone();
    for (int i = 0; i < projected.length; i += 3) {
      projected[i] = (float) (map.toColumn(projected[i]) - 0.5);
      projected[i + 1] = (float) (map.toRow(projected[i + 1]) - 0.5);
    }
    for (int face = 0; face < mesh.faceCount(); face++) {
      map.rasterizeFace(projected, mesh.faces(), face, maxHeight);
    }
    return map;
  }

  /** Converts {@code x} to pixels from the left edge. */
  public double toColumn(double x) {
    return size / 2.0 + x / pixelSize;
  }

  /** Converts {@code y} to pixels from the top edge. */
  public double toRow(double y) {
    return size / 2.0 - y / pixelSize;
  }

  private void rasterizeFace(float[] points, int[] corners, int face, double maxHeight) {
    int a = 3 * corners[3 * face];
    int b = 3 * corners[3 * face + 1];
    int c = 3 * corners[3 * face + 2];
    int left = Math.max(0, (int) Math.ceil(min3(points[a], points[b], points[c])));
    int right = Math.min(size - 1, (int) Math.floor(max3(points[a], points[b], points[c])));
    if (left > right) {
      return;
    }
    int top = Math.max(0, (int) Math.ceil(min3(points[a + 1], points[b + 1], points[c + 1])));
    int bottom =
        Math.min(size - 1, (int) Math.floor(max3(points[a + 1], points[b + 1], points[c + 1])));
    double bx = points[b] - points[a];
    double by = points[b + 1] - points[a + 1];
    double cx = points[c] - points[a];
    double cy = points[c + 1] - points[a + 1];
    double inverse = 1 / (bx * cy - by * cx);
    for (int row = top; row <= bottom; row++) {
      double y = row - points[a + 1];
      for (int column = left; column <= right; column++) {
        double x = column - points[a];
        double s = (x * cy - y * cx) * inverse;
        double t = (bx * y - by * x) * inverse;
        if (s >= -1e-5 && t >= -1e-5 && s + t <= 1 + 1e-5) {
          double z = (1 - s - t) * points[a + 2] + s * points[b + 2] + t * points[c + 2];
          int index = row * size + column;
          if (z > heights[index] && z <= maxHeight) {
            heights[index] = (float) z;
            faces[index] = face;
          }
        }
      }
    }
  }

  private static float min3(float a, float b, float c) {
    return Math.min(a, Math.min(b, c));
  }

  private static float max3(float a, float b, float c) {
    return Math.max(a, Math.max(b, c));
  }
}
