package cuspid.io.mesh;

import java.util.Arrays;

/** A growable int array, which can also store floats as raw bits. */
final class IntArrayList {
  private int[] values = new int[64];
  private int size;

  int size() {
    return size;
  }

  int get(int index) {
    return values[index];
  }

  void add(int value) {
    ensureCapacity(1);
    values[size++] = value;
  }

  void addAll(int[] elements) {
    ensureCapacity(elements.length);
    System.arraycopy(elements, 0, values, size, elements.length);
    size += elements.length;
  }

  private void ensureCapacity(int additionalCount) {
    if (size + additionalCount > values.length) {
      values = Arrays.copyOf(values, Math.max(2 * size, size + additionalCount));
    }
  }

  void addFloat(double value) {
    add(Float.floatToRawIntBits((float) value));
  }

  void addFloats(float[] floats) {
    ensureCapacity(floats.length);
    for (float value : floats) {
      values[size++] = Float.floatToRawIntBits(value);
    }
  }

  /** May return the backing array; do not add elements afterwards. */
  int[] toArray() {
    return size == values.length ? values : Arrays.copyOf(values, size);
  }

  float[] toFloats() {
    float[] floats = new float[size];
    for (int i = 0; i < size; i++) {
      floats[i] = Float.intBitsToFloat(values[i]);
    }
    return floats;
  }
}
