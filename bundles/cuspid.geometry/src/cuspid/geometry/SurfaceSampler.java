package cuspid.geometry;

import cuspid.data.Mesh;
import cuspid.data.Vec3;
import java.util.stream.IntStream;

/**
 * A mesh with its face centres, normals and areas, for algorithms that must be independent of the
 * tessellation.
 */
public record SurfaceSampler(Mesh mesh, float[] centres, float[] normals, float[] areas) {
  /**
   * Increments of the R2 low-discrepancy sequence, which covers the unit square evenly for any
   * sample count.
   */
  private static final double STEP_U = 0.7548776662466927;

  private static final double STEP_V = 0.5698402909980532;

  /** Bounds the cost of a single very large outlier triangle. */
  private static final int MAX_SAMPLES_PER_FACE = 20_000;

  public static SurfaceSampler of(Mesh mesh) {
    return new SurfaceSampler(mesh, mesh.faceCentres(), mesh.faceNormals(), mesh.faceAreas());
  }

  /** Receives a sample point and the face area that it represents. */
  @FunctionalInterface
  public interface SampleConsumer {
    void accept(int face, double x, double y, double z, double area);
  }

  /** Samples a face deterministically; each sample represents at most {@code maxAreaPerSample}. */
  public void sampleFace(int face, double maxAreaPerSample, SampleConsumer consumer) {
    int sampleCount =
        (int) Math.min(MAX_SAMPLES_PER_FACE, Math.ceil(areas[face] / maxAreaPerSample));
    if (sampleCount == 1) {
      consumer.accept(
          face, centres[3 * face], centres[3 * face + 1], centres[3 * face + 2], areas[face]);
      return;
    }
    float[] vertices = mesh.vertices();
    int a = 3 * mesh.faces()[3 * face];
    int b = 3 * mesh.faces()[3 * face + 1];
    int c = 3 * mesh.faces()[3 * face + 2];
    double u = 0.2;
    double v = 0.2;
    for (int i = 0; i < sampleCount; i++) {
      boolean reflected = u + v > 1;
      double s = reflected ? 1 - u : u;
      double t = reflected ? 1 - v : v;
      double r = 1 - s - t;
      consumer.accept(
          face,
          r * vertices[a] + s * vertices[b] + t * vertices[c],
          r * vertices[a + 1] + s * vertices[b + 1] + t * vertices[c + 1],
          r * vertices[a + 2] + s * vertices[b + 2] + t * vertices[c + 2],
          areas[face] / sampleCount);
      u += u + STEP_U >= 1 ? STEP_U - 1 : STEP_U;
      v += v + STEP_V >= 1 ? STEP_V - 1 : STEP_V;
    }
  }

  /**
   * Returns the faces whose centres are within {@code maxDistance} of {@code point} along every
   * axis.
   */
  public int[] findFacesNear(Vec3 point, double maxDistance) {
    IntStream.Builder faceIndices = IntStream.builder();
    for (int face = 0; face < areas.length; face++) {
      if (Math.abs(centres[3 * face] - point.x()) <= maxDistance
          && Math.abs(centres[3 * face + 1] - point.y()) <= maxDistance
          && Math.abs(centres[3 * face + 2] - point.z()) <= maxDistance) {
        faceIndices.add(face);
      }
    }
    return faceIndices.build().toArray();
  }
}
