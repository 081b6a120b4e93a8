package cuspid.dental.labels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import cuspid.data.Mesh;
import cuspid.data.Vec3;
import org.junit.jupiter.api.Test;

class LabelEditOperationsTest {
  /** Five squares of two faces along x, each one unit wide. */
  private static Mesh createStripMesh() {
    float[] vertices = new float[36];
    int[] faces = new int[30];
    for (int i = 0; i < 12; i++) {
      new Vec3(i / 2, i % 2, 0).writeTo(vertices, i);
    }
    for (int i = 0; i < 30; i++) {
      faces[i] = i / 3 + i % 3;
    }
    return new Mesh(vertices, faces);
  }

  @Test
  void brushRadiusIsInMillimetres() {
    assertArrayEquals(
        new byte[] {0, 0, 11, 11, 11, 11, 11, 0, 0, 0},
        new LabelEditOperations(createStripMesh(), 10)
            .applyBrush(new byte[10], new int[] {4}, 10.5, 11));
  }

  @Test
  void floodFillStopsAtAnotherLabel() {
    byte[] labels = {11, 11, 11, 0, 11, 11, 0, 0, 0, 0};
    assertArrayEquals(
        new byte[] {21, 21, 21, 0, 11, 11, 0, 0, 0, 0},
        new LabelEditOperations(createStripMesh(), 1).floodFill(labels, 1, 21));
  }

  @Test
  void renumberingSwapsButNeverTurnsGingivaIntoATooth() {
    byte[] labels = {0, 14, 15, 14};
    assertArrayEquals(
        new byte[] {0, 15, 14, 15}, LabelEditOperations.renumberTooth(labels, 14, 15));
    assertArrayEquals(new byte[] {0, 0, 15, 0}, LabelEditOperations.renumberTooth(labels, 14, 0));
    assertArrayEquals(labels, LabelEditOperations.renumberTooth(labels, 0, 14));
  }
}
