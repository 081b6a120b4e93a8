package cuspid.engine.store;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The primitive array types and their little-endian encoding. The ordinals are stored. */
enum PrimitiveArrayType {
  BYTES(byte.class, 1),
  BOOLEANS(boolean.class, 1),
  SHORTS(short.class, 2),
  CHARS(char.class, 2),
  INTS(int.class, 4),
  FLOATS(float.class, 4),
  LONGS(long.class, 8),
  DOUBLES(double.class, 8);

  private final Class<?> elementType;
  private final int elementBytes;

  PrimitiveArrayType(Class<?> elementType, int elementBytes) {
    this.elementType = elementType;
    this.elementBytes = elementBytes;
  }

  static PrimitiveArrayType of(Object array) {
    for (PrimitiveArrayType type : values()) {
      if (type.elementType == array.getClass().getComponentType()) {
        return type;
      }
    }
    throw new IllegalArgumentException(array.getClass() + " is not a primitive array");
  }

  static byte[] toBytes(Object array) {
    if (array instanceof byte[] bytes) {
      return bytes;
    }
    ByteBuffer buffer =
        ByteBuffer.allocate(Math.multiplyExact(of(array).elementBytes, Array.getLength(array)))
            .order(ByteOrder.LITTLE_ENDIAN);
    switch (array) {
      case short[] shorts -> buffer.asShortBuffer().put(shorts);
      case char[] chars -> buffer.asCharBuffer().put(chars);
      case int[] ints -> buffer.asIntBuffer().put(ints);
      case float[] floats -> buffer.asFloatBuffer().put(floats);
      case long[] longs -> buffer.asLongBuffer().put(longs);
      case double[] doubles -> buffer.asDoubleBuffer().put(doubles);
      default -> {
        for (boolean flag : (boolean[]) array) {
          buffer.put((byte) (flag ? 1 : 0));
        }
      }
    }
    return buffer.array();
  }

  Object toArray(ByteBuffer bytes) {
    ByteBuffer buffer = bytes.order(ByteOrder.LITTLE_ENDIAN);
    Object array = Array.newInstance(elementType, buffer.remaining() / elementBytes);
    switch (array) {
      case byte[] copy -> buffer.get(copy);
      case short[] shorts -> buffer.asShortBuffer().get(shorts);
      case char[] chars -> buffer.asCharBuffer().get(chars);
      case int[] ints -> buffer.asIntBuffer().get(ints);
      case float[] floats -> buffer.asFloatBuffer().get(floats);
      case long[] longs -> buffer.asLongBuffer().get(longs);
      case double[] doubles -> buffer.asDoubleBuffer().get(doubles);
      default -> {
        boolean[] flags = (boolean[]) array;
        for (int i = 0; i < flags.length; i++) {
          flags[i] = buffer.get() != 0;
        }
      }
    }
    return array;
  }
}
