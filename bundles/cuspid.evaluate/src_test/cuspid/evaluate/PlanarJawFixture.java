package cuspid.evaluate;

import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import java.util.Arrays;

/**
 * A planar jaw with analytically computable metrics: a strip 10 mm wide, of 1 mm squares, on which
 * teeth are labelled as ranges of x.
 */
final class PlanarJawFixture {
  static final int LENGTH = 120;
  static final int WIDTH = 10;

  private final byte[] faceLabels = new byte[2 * LENGTH * WIDTH];

  /** Creates adjacent teeth of 20 by 10 mm, starting at x = 0. */
  static PlanarJawFixture of(int... teeth) {
    PlanarJawFixture strip = new PlanarJawFixture();
    for (int i = 0; i < teeth.length; i++) {
      strip.labelRange(teeth[i], 20 * i, 20 * i + 20);
    }
    return strip;
  }

  PlanarJawFixture labelRange(int fdi, int startX, int endX) {
    Arrays.fill(faceLabels, 2 * WIDTH * startX, 2 * WIDTH * endX, (byte) fdi);
    return this;
  }

  /** Labels {@code squareCount} squares of column {@code x}. */
  PlanarJawFixture labelSquares(int fdi, int x, int squareCount) {
    Arrays.fill(faceLabels, 2 * WIDTH * x, 2 * (WIDTH * x + squareCount), (byte) fdi);
    return this;
  }

  /** Returns the labels on a mesh that differs for each {@code scanIndex}, in its gingiva only. */
  ToothLabels toLabelsOfScan(int scanIndex) {
    Mesh mesh = createMesh(1);
    mesh.vertices()[mesh.vertices().length - 1] = scanIndex;
    return ToothLabels.of(Scan.of(mesh), Jaw.UPPER, faceLabels);
  }

  ToothLabels toLabels() {
    return toLabels(1);
  }

  ToothLabels toLabels(double millimetresPerUnit) {
    return ToothLabels.of(Scan.of(createMesh(millimetresPerUnit)), Jaw.UPPER, faceLabels);
  }

  /** Returns the same labels on the same surface, with the faces in reverse order. */
  ToothLabels toReversedLabels() {
    Mesh mesh = createMesh(1);
    int[] corners = new int[mesh.faces().length];
    Arrays.setAll(corners, i -> mesh.faces()[3 * (faceLabels.length - 1 - i / 3) + i % 3]);
    byte[] labels = new byte[faceLabels.length];
    for (int face = 0; face < labels.length; face++) {
      labels[face] = faceLabels[faceLabels.length - 1 - face];
    }
    return ToothLabels.of(Scan.of(new Mesh(mesh.vertices(), corners)), Jaw.UPPER, labels);
  }

  static Mesh createMesh(double millimetresPerUnit) {
    int verticesPerColumn = WIDTH + 1;
    float[] vertices = new float[3 * (LENGTH + 1) * verticesPerColumn];
    for (int i = 0; i < vertices.length / 3; i++) {
      int x = i / verticesPerColumn;
      vertices[3 * i] = (float) (x / millimetresPerUnit);
      vertices[3 * i + 1] = (float) (i % verticesPerColumn / millimetresPerUnit);
    }
    int[] corners = new int[6 * LENGTH * WIDTH];
    for (int square = 0; square < LENGTH * WIDTH; square++) {
      int a = square / WIDTH * verticesPerColumn + square % WIDTH;
      int[] trianglePair = {
        a, a + verticesPerColumn, a + verticesPerColumn + 1, a, a + verticesPerColumn + 1, a + 1
      };
      System.arraycopy(trianglePair, 0, corners, 6 * square, trianglePair.length);
    }
    return new Mesh(vertices, corners);
  }
}
