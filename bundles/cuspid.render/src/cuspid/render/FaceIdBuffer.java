package cuspid.render;

import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * The visible face index and depth at each pixel, for shading, picking and back-projection onto a
 * mesh.
 */
public final class FaceIdBuffer {
  /** The face index of background pixels. */
  public static final int NONE = -1;

  /**
   * Vertices snap to 1/256 of a pixel, so edge tests are exact and adjacent faces leave no cracks.
   */
  private static final int SUBPIXEL_BITS = 8;

  private static final int SUBPIXEL_SCALE = 1 << SUBPIXEL_BITS;
  private static final int MAX_COORDINATE = 1 << 29;

  /** For faces wider than this many pixels, each scanline's span is computed analytically. */
  private static final int WIDE_FACE_THRESHOLD = 12;

  final OrthographicCamera camera;
  final int[] faces;
  final float[] depths;

  /** The vertices after {@link OrthographicCamera#projectToPixels}. */
  final float[] projectedVertices;

  private final int width;
  private final int height;
  private final int[] fixedPointVertices;

  private FaceIdBuffer(Mesh mesh, OrthographicCamera camera) {
    this.camera = camera;
    width = camera.width();
    height = camera.height();
    projectedVertices = camera.projectToPixels(mesh.vertices());
    fixedPointVertices = new int[2 * mesh.vertexCount()];
    for (int i = 0; i < fixedPointVertices.length; i++) {
      // Offset by half a pixel, so that integer coordinates are pixel centres.
      fixedPointVertices[i] =
          Math.clamp(
              (long) (projectedVertices[i + i / 2] * SUBPIXEL_SCALE) - SUBPIXEL_SCALE / 2,
              -MAX_COORDINATE,
              MAX_COORDINATE);
    }
    faces = new int[width * height];
    depths = new float[faces.length];
    Arrays.fill(faces, NONE);
    Arrays.fill(depths, Float.NEGATIVE_INFINITY);
  }

  /** Rasterizes {@code mesh} without back-face culling, so the winding does not matter. */
  public static FaceIdBuffer rasterize(Mesh mesh, OrthographicCamera camera) {
    FaceIdBuffer buffer = new FaceIdBuffer(mesh, camera);
    int[] corners = mesh.faces();
    for (int face = 0; face < mesh.faceCount(); face++) {
      buffer.rasterizeFace(face, corners[3 * face], corners[3 * face + 1], corners[3 * face + 2]);
    }
    return buffer;
  }

  /** Returns the face at a pixel centre, indexed from the top left, or {@link #NONE}. */
  public int getFace(int column, int row) {
    return column < 0 || column >= width || row < 0 || row >= height
        ? NONE
        : faces[row * width + column];
  }

  /** Returns the centroid of the pixels of each visible tooth. */
  public Map<Integer, Vec3> computeToothCentroids(byte[] labels) {
    double[][] sums = new double[Fdi.LIMIT][3];
    for (int y = 0; y < height; y += 4) {
      for (int x = 0; x < width; x += 4) {
        int face = getFace(x, y);
        double[] sum = sums[face == NONE ? Fdi.GINGIVA : labels[face]];
        sum[0] += x;
        sum[1] += y;
        sum[2]++;
      }
    }
    double maxPixelCount = Arrays.stream(sums).skip(1).mapToDouble(sum -> sum[2]).max().orElse(0);
    Map<Integer, Vec3> centroids = new TreeMap<>();
    for (int fdi = Fdi.GINGIVA + 1; fdi < Fdi.LIMIT; fdi++) {
      double[] sum = sums[fdi];
      // Skip tiny regions: a number would cover them, and suggest a tooth that is not visible.
      if (sum[2] > maxPixelCount / 12) {
        centroids.put(fdi, new Vec3(sum[0] / sum[2], sum[1] / sum[2], 0));
      }
    }
    return centroids;
  }

  /**
   * Averages the row-major {@code pixelValues} over the pixels of each face; NaN for a face that is
   * not visible.
   */
  public float[] backProject(float[] pixelValues, int faceCount) {
    float[] sums = new float[faceCount];
    int[] counts = new int[faceCount];
    for (int i = 0; i < faces.length; i++) {
      if (faces[i] != NONE) {
        sums[faces[i]] += pixelValues[i];
        counts[faces[i]]++;
      }
    }
    for (int face = 0; face < faceCount; face++) {
      sums[face] /= counts[face];
    }
    return sums;
  }

  private void rasterizeFace(int face, int a, int b, int c) {
    int ax = fixedPointVertices[2 * a];
    int ay = fixedPointVertices[2 * a + 1];
    int bx = fixedPointVertices[2 * b];
    int by = fixedPointVertices[2 * b + 1];
    int cx = fixedPointVertices[2 * c];
    int cy = fixedPointVertices[2 * c + 1];
    int left = Math.max(0, (Math.min(ax, Math.min(bx, cx)) + SUBPIXEL_SCALE - 1) >> SUBPIXEL_BITS);
    int right = Math.min(width - 1, Math.max(ax, Math.max(bx, cx)) >> SUBPIXEL_BITS);
    int top = Math.max(0, (Math.min(ay, Math.min(by, cy)) + SUBPIXEL_SCALE - 1) >> SUBPIXEL_BITS);
    int bottom = Math.min(height - 1, Math.max(ay, Math.max(by, cy)) >> SUBPIXEL_BITS);
    long signedArea = (long) (bx - ax) * (cy - ay) - (long) (by - ay) * (cx - ax);
    if (left > right || top > bottom || signedArea == 0) {
      return;
    }
    // u and v are the barycentric weights of vertices b and c, times the area.
    long sign = Long.signum(signedArea);
    long area = sign * signedArea;
    long uGradientX = sign * (cy - ay);
    long uGradientY = sign * (ax - cx);
    long vGradientX = sign * (ay - by);
    long vGradientY = sign * (bx - ax);
    long uRow =
        uGradientX * (left * SUBPIXEL_SCALE - ax) + uGradientY * (top * SUBPIXEL_SCALE - ay);
    long vRow =
        vGradientX * (left * SUBPIXEL_SCALE - ax) + vGradientY * (top * SUBPIXEL_SCALE - ay);
    float depth = projectedVertices[3 * a + 2];
    float depthPerU = (projectedVertices[3 * b + 2] - depth) / area;
    float depthPerV = (projectedVertices[3 * c + 2] - depth) / area;
    long uStep = uGradientX * SUBPIXEL_SCALE;
    long vStep = vGradientX * SUBPIXEL_SCALE;
    for (int row = top;
        row <= bottom;
        row++, uRow += uGradientY * SUBPIXEL_SCALE, vRow += vGradientY * SUBPIXEL_SCALE) {
      int first = 0;
      int last = right - left;
      if (last > WIDE_FACE_THRESHOLD) {
        long wRow = area - uRow - vRow;
        first =
            Math.max(
                computeSpanStart(uRow, uStep),
                Math.max(computeSpanStart(vRow, vStep), computeSpanStart(wRow, -uStep - vStep)));
        last =
            Math.min(
                Math.min(last, computeSpanEnd(uRow, uStep)),
                Math.min(computeSpanEnd(vRow, vStep), computeSpanEnd(wRow, -uStep - vStep)));
      }
      long u = uRow + first * uStep;
      long v = vRow + first * vStep;
      int start = row * width + left;
      for (int i = start + first; i <= start + last; i++, u += uStep, v += vStep) {
        float pixelDepth = depth + u * depthPerU + v * depthPerV;
        if ((u | v | (area - u - v)) >= 0 && pixelDepth > depths[i]) {
          depths[i] = pixelDepth;
          faces[i] = face;
        }
      }
    }
  }

  /** Returns a lower bound on the steps at which the barycentric weight is non-negative. */
  private int computeSpanStart(long weight, long step) {
    return step > 0 ? Math.clamp((long) (-weight / (double) step), 0, width) : 0;
  }

  /** Returns an upper bound on the steps at which the barycentric weight is non-negative. */
  private int computeSpanEnd(long weight, long step) {
    return step < 0 ? Math.clamp((long) (-weight / (double) step) + 1, -1, width) : width;
  }
}
