package cuspid.io.mesh;

import cuspid.data.Mesh;
import java.util.Arrays;

/** Merges exactly coincident vertices, and indexes them in order of first occurrence. */
final class VertexWelder {
  private final int[] faces;
  private int cornerCount;
  private float[] vertices;
  private int vertexCount;

  /** Open-addressing hash table of vertex index plus one, with a load factor of at most 0.5. */
  private int[] slots;

  VertexWelder(int faceCount) {
    faces = new int[3 * faceCount];
    slots = new int[2 * Integer.highestOneBit(Math.max(8, 5 * (faceCount / 4)))];
    vertices = new float[3 * slots.length / 2];
  }

  void addCorner(float x, float y, float z) {
    int slot = findSlot(x, y, z);
    if (slots[slot] == 0) {
      vertices[3 * vertexCount] = x;
      vertices[3 * vertexCount + 1] = y;
      vertices[3 * vertexCount + 2] = z;
      slots[slot] = ++vertexCount;
    }
    faces[cornerCount++] = slots[slot] - 1;
    if (2 * vertexCount == slots.length) {
      growTable();
    }
  }

  Mesh toMesh() {
    return new Mesh(Arrays.copyOf(vertices, 3 * vertexCount), faces);
  }

  private int findSlot(float x, float y, float z) {
    int a = toCanonicalBits(x);
    int b = toCanonicalBits(y);
    int c = toCanonicalBits(z);
    long hash = ((a * 0x9E3779B97F4A7C15L + b) * 0xC2B2AE3D27D4EB4FL + c) * 0x9E3779B97F4A7C15L;
    int slot = (int) (hash >>> (Long.SIZE - Integer.numberOfTrailingZeros(slots.length)));
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int i = 3 * (slots[slot] - 1);
      if (toCanonicalBits(vertices[i]) == a
          && toCanonicalBits(vertices[i + 1]) == b
          && toCanonicalBits(vertices[i + 2]) == c) {
        break;
      }
    }
    return slot;
  }

  private static int toCanonicalBits(float coordinate) {
    return Float.floatToRawIntBits(coordinate + 0f); // Adding zero turns -0 into 0.
  }

  private void growTable() {
    slots = new int[2 * slots.length];
    vertices = Arrays.copyOf(vertices, 2 * vertices.length);
    for (int i = 0; i < vertexCount; i++) {
      slots[findSlot(vertices[3 * i], vertices[3 * i + 1], vertices[3 * i + 2])] = i + 1;
    }
  }
}
