package cuspid.io;

import cuspid.data.CuspidException;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * One field of a message in the Protocol Buffers wire format.
 *
 * @param payload the encoded value, without a length prefix
 */
record ProtobufField(int number, int wireType, ByteBuffer payload) {
  static final int VARINT = 0;
  static final int LENGTH_DELIMITED = 2;
  private static final int FIXED_64 = 1;
  private static final int FIXED_32 = 5;

  static ProtobufField ofInteger(int number, long value) {
    return new ProtobufField(number, VARINT, encodeVarint(value));
  }

  static ProtobufField ofBytes(int number, byte[] bytes) {
    return new ProtobufField(number, LENGTH_DELIMITED, ByteBuffer.wrap(bytes));
  }

  /** The fields share the bytes of {@code message}. */
  static List<ProtobufField> parseMessage(ByteBuffer message) {
    ByteBuffer in = message.slice();
    List<ProtobufField> fields = new ArrayList<>();
    try {
      while (in.hasRemaining()) {
        long tag = readVarint(in);
        int wireType = (int) (tag & 7);
        int length =
            switch (wireType) {
              case VARINT -> {
                ByteBuffer varint = in.slice();
                readVarint(varint);
                yield varint.position();
              }
              case FIXED_64 -> Long.BYTES;
              case FIXED_32 -> Integer.BYTES;
              case LENGTH_DELIMITED -> Math.toIntExact(readVarint(in));
              default -> -1;
            };
        fields.add(new ProtobufField((int) (tag >>> 3), wireType, in.slice(in.position(), length)));
        in.position(in.position() + length);
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException | ArithmeticException e) {
      throw new CuspidException("the file is truncated, or is not in the ONNX format", e);
    }
    return fields;
  }

  static byte[] encodeMessage(List<ProtobufField> fields) {
    List<ByteBuffer> parts = new ArrayList<>();
    for (ProtobufField field : fields) {
      parts.add(encodeVarint((long) field.number << 3 | field.wireType));
      if (field.wireType == LENGTH_DELIMITED) {
        parts.add(encodeVarint(field.payload.remaining()));
      }
      parts.add(field.payload.slice());
    }
    var message = ByteBuffer.allocate(parts.stream().mapToInt(ByteBuffer::remaining).sum());
    parts.forEach(message::put);
    return message.array();
  }

  boolean matches(int expectedNumber, int expectedWireType) {
    return number == expectedNumber && wireType == expectedWireType;
  }

  long toInteger() {
    return readVarint(payload.slice());
  }

  String toText() {
    return StandardCharsets.UTF_8.decode(payload.slice()).toString();
  }

  private static long readVarint(ByteBuffer in) {
    long value = 0;
    byte next;
    int shift = 0;
    do {
      next = in.get();
      value |= (next & 0x7FL) << shift;
      shift += 7;
    } while (next < 0);
    return value;
  }

  private static ByteBuffer encodeVarint(long value) {
    var out = new ByteArrayOutputStream();
    long remainder = value;
    while (remainder >>> 7 != 0) {
      out.write((int) (remainder & 0x7F | 0x80));
      remainder >>>= 7;
    }
    out.write((int) remainder);
    return ByteBuffer.wrap(out.toByteArray());
  }
}
