package cuspid.testkit;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;

/**
 * A synthetic ridge along a circular arc, with labels that are known by construction. It tests data
 * flow, not accuracy.
 *
 * <p>Its 14 teeth span 20 degrees each, symmetrically about +y, from z = -3 to z = 3. The gingiva
 * extends to z = -6. The scan is oriented, and its file frame differs from the arch frame, so that
 * a test detects a node that omits {@link Scan#upright}.
 */
public final class ToyArch {
  /** The ridge's cross-section from lingual to buccal: radius and height in millimetres. */
  private static final double[][] PROFILE = {
    {18, -6}, {21, -3}, {22, 3}, {28, 3}, {29, -3}, {32, -6}
  };

  private static final int STRIPS_PER_TOOTH = 4;
  private static final int STRIP_COUNT = 14 * STRIPS_PER_TOOTH;
  private static final Pose POSE = new Pose(new Vec3(40, -10, 25), Vec3.Z, Vec3.X, 1);

  private ToyArch() {}

  /** Returns the ground-truth labels, which contain the scan. */
  public static ToothLabels of(Jaw jaw) {
    int profileLength = PROFILE.length;
    float[] vertices = new float[3 * profileLength * (STRIP_COUNT + 1)];
    for (int vertex = 0; vertex < vertices.length / 3; vertex++) {
      double angle = Math.toRadians(-140 + 280.0 * (vertex / profileLength) / STRIP_COUNT);
      double[] point = PROFILE[vertex % profileLength];
      var archPosition = new Vec3(point[0] * Math.sin(angle), point[0] * Math.cos(angle), point[1]);
      POSE.applyInverse(archPosition).writeTo(vertices, vertex);
    }
    byte[] labels = new byte[2 * (profileLength - 1) * STRIP_COUNT];
    int[] faces = new int[3 * labels.length];
    for (int quad = 0; quad < labels.length / 2; quad++) {
      int strip = quad / (profileLength - 1);
      int band = quad % (profileLength - 1);
      int firstVertex = strip * profileLength + band;
      int nextStripVertex = firstVertex + profileLength;
      System.arraycopy(
          new int[] {
            firstVertex,
            nextStripVertex,
            firstVertex + 1,
            nextStripVertex,
            nextStripVertex + 1,
            firstVertex + 1
          },
          0,
          faces,
          6 * quad,
          6);
      if (band > 0 && band < profileLength - 2) {
        labels[2 * quad] = (byte) Fdi.at(jaw, 1 + strip / STRIPS_PER_TOOTH);
        labels[2 * quad + 1] = labels[2 * quad];
      }
    }
    Scan scan = Scan.of(new Mesh(vertices, faces)).withOrientation(POSE, jaw, false);
    return ToothLabels.of(scan, jaw, labels);
  }
}
