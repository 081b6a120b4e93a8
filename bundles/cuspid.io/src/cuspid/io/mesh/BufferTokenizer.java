package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.binary.ScalarType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;

/** Low-allocation tokenizer for files that mix keywords with ASCII or binary numbers. */
final class BufferTokenizer {
  private static final int MAX_TEXT_LENGTH = 4096;
  private static final int CHUNK_SIZE = 4096;
  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
    1e18, 1e19, 1e20, 1e21, 1e22
  };

  private final ByteBuffer data;
  private final int end;
  private int position;
  private boolean binary;

  /** Starts in text mode, after any byte order mark. */
  BufferTokenizer(ByteBuffer data) {
    this.data = data;
    this.end = data.limit();
    boolean hasByteOrderMark = end >= 3 && data.get(0) == (byte) 0xef && data.get(1) == (byte) 0xbb;
    this.position = hasByteOrderMark ? 3 : 0;
  }

  /** Creates a tokenizer for purely binary data. */
  static BufferTokenizer ofBinary(ByteBuffer data, ByteOrder order) {
    BufferTokenizer tokenizer = new BufferTokenizer(data);
    tokenizer.position = 0;
    tokenizer.setBinaryMode(order);
    return tokenizer;
  }

  /** Truncates, sanitizes and quotes file content for an error message. */
  static String quoteForMessage(String text) {
    return "'" + text.substring(0, Math.min(40, text.length())).replaceAll("\\P{Print}", "?") + "'";
  }

  static CuspidException createTruncationException() {
    return new CuspidException(
        "the file is truncated: it contains less data than its header declares");
  }

  void setBinaryMode(ByteOrder order) {
    data.order(order);
    binary = true;
  }

  boolean isBinary() {
    return binary;
  }

  int getRemainingBytes() {
    return end - position;
  }

  /** Throws if the remaining bytes cannot hold {@code count} values of {@code type}. */
  int requireRemaining(long count, ScalarType type) {
    if (count < 0 || count > getRemainingBytes() / (binary ? type.byteSize : 1)) {
      throw createTruncationException();
    }
    return (int) count;
  }

  /** Advances to the next token on any line; returns false at the end of the file. */
  boolean hasToken() {
    while (position < end && isWhitespace(data.get(position))) {
      position++;
    }
    return position < end;
  }

  /**
   * Advances to the next token on this line; returns false at the end of the line or at a comment.
   */
  boolean hasTokenOnLine() {
    while (position < end) {
      byte next = data.get(position);
      if (next == '\\' && position + 1 < end && isLineBreak(data.get(position + 1))) {
        skipLine();
      } else if (isLineBreak(next) || next == '#') {
        return false;
      } else if (isWhitespace(next)) {
        position++;
      } else {
        return true;
      }
    }
    return false;
  }

  /** Consumes the next token if it equals the lower-case {@code token}, ignoring case. */
  boolean acceptToken(String token) {
    int start = position;
    int length = token.length();
    boolean matches = hasToken() && length <= getRemainingBytes() && isTokenEnd(position + length);
    for (int i = 0; matches && i < length; i++) {
      matches = (data.get(position + i) | 0x20) == (token.charAt(i) | 0x20);
    }
    position = matches ? position + length : start;
    return matches;
  }

  void skipToken() {
    if (!hasToken()) {
      throw createTruncationException();
    }
    while (!isTokenEnd(position)) {
      position++;
    }
  }

  String readToken() {
    hasToken();
    int start = position;
    skipToken();
    return getTextFrom(start);
  }

  /**
   * Skips the rest of the line and exactly one line break, because binary data may start with a
   * line break byte.
   */
  void skipLine() {
    while (position < end && !isLineBreak(data.get(position))) {
      position++;
    }
    if (position < end
        && data.get(position++) == '\r'
        && position < end
        && data.get(position) == '\n') {
      position++;
    }
  }

  String readLine() {
    if (position == end) {
      throw createTruncationException();
    }
    int start = position;
    skipLine();
    return getTextFrom(start).strip();
  }

  /**
   * Parses a decimal integer and skips any suffix, such as the {@code /2/3} of an OBJ face index.
   */
  long readLong() {
    hasToken();
    int start = position;
    skipToken();
    boolean negative = data.get(start) == '-';
    int first = negative || data.get(start) == '+' ? start + 1 : start;
    long value = 0;
    for (int i = first; i == first || i < position && data.get(i) != '/'; i++) {
      if (i == position || !isDigit(data.get(i)) || i - first > 17) {
        throw createSyntaxException(quoteForMessage(getTextFrom(start)) + " is not an integer");
      }
      value = 10 * value + data.get(i) - '0';
    }
    return negative ? -value : value;
  }

  /** Parses a decimal number, accepting a decimal comma; NaN for a non-numeric token. */
  double readDouble() {
    if (!hasToken()) {
      throw createTruncationException();
    }
    int start = position;
    int i = data.get(start) == '-' || data.get(start) == '+' ? start + 1 : start;
    long mantissa = 0;
    int exponent = 0;
    boolean inFraction = false;
    boolean hasDigits = false;
    for (; i < end; i++) {
      byte next = data.get(i);
      if (isDigit(next)) {
        hasDigits = true;
        if (mantissa < 100_000_000_000_000_000L) {
          mantissa = 10 * mantissa + next - '0';
        } else {
          exponent++;
        }
        exponent -= inFraction ? 1 : 0;
      } else if (!inFraction && (next == '.' || next == ',')) {
        inFraction = true;
      } else {
        break;
      }
    }
    position = i;
    double value = scaleByPowerOfTen(mantissa, exponent + readExponent());
    if (!hasDigits || !isTokenEnd(position)) {
      position = start;
      skipToken();
      return Double.NaN;
    }
    return data.get(start) == '-' ? -value : value;
  }

  /** Reads the next value in the current mode, text or binary. */
  double readScalar(ScalarType type) {
    if (!binary) {
      return type.isFloatingPoint() ? readDouble() : readIntegerScalar();
    }
    if (type.byteSize > end - position) {
      throw createTruncationException();
    }
    position += type.byteSize;
    return type.readValue(data, position - type.byteSize);
  }

  float[] readFloats(ScalarType type, long count) {
    float[] values = new float[requireRemaining(count, type)];
    if (binary && type == ScalarType.FLOAT32) {
      readSlice(values.length * type.byteSize).asFloatBuffer().get(values);
      return values;
    }
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) readScalar(type);
    }
    return values;
  }

  int[] readInts(ScalarType type, long count) {
    int[] values = new int[requireRemaining(count, type)];
    if (binary && type == ScalarType.INT32) {
      readSlice(values.length * type.byteSize).asIntBuffer().get(values);
      return values;
    }
    if (binary && type == ScalarType.INT64) {
      LongBuffer longs = readSlice(values.length * type.byteSize).asLongBuffer();
      long[] chunk = new long[CHUNK_SIZE];
      for (int first = 0; first < values.length; first += CHUNK_SIZE) {
        int chunkLength = Math.min(CHUNK_SIZE, values.length - first);
        longs.get(chunk, 0, chunkLength);
        for (int i = 0; i < chunkLength; i++) {
          values[first + i] = chunk[i] == (int) chunk[i] ? (int) chunk[i] : Integer.MAX_VALUE;
        }
      }
      return values;
    }
    for (int i = 0; i < values.length; i++) {
      values[i] = (int) readScalar(type);
    }
    return values;
  }

  private ByteBuffer readSlice(int byteCount) {
    position += byteCount;
    return data.slice(position - byteCount, byteCount).order(data.order());
  }

  /** Creates an exception whose message includes the current line number. */
  CuspidException createSyntaxException(String message) {
    int line = 1;
    for (int i = 0; i < position; i++) {
      line += data.get(i) == '\n' ? 1 : 0;
    }
    return new CuspidException("line " + line + ": " + message);
  }

  private double readIntegerScalar() {
    hasToken();
    int start = position;
    double value = readDouble();
    if (Double.isNaN(value)) {
      throw createSyntaxException(quoteForMessage(getTextFrom(start)) + " is not an integer");
    }
    return value;
  }

  private int readExponent() {
    if (position + 1 >= end || (data.get(position) | 0x20) != 'e') {
      return 0;
    }
    byte sign = data.get(position + 1);
    int exponent = 0;
    for (int i = sign == '-' || sign == '+' ? position + 2 : position + 1;
        i < end && isDigit(data.get(i));
        i++) {
      exponent = Math.min(999, 10 * exponent + data.get(i) - '0');
      position = i + 1;
    }
    return sign == '-' ? -exponent : exponent;
  }

  /**
   * Accurate to one or two ulps of a double, which far exceeds the precision of the stored float.
   */
  private static double scaleByPowerOfTen(long mantissa, int exponent) {
    int magnitude = Math.abs(exponent);
    double power =
        magnitude < POWERS_OF_TEN.length ? POWERS_OF_TEN[magnitude] : Math.pow(10, magnitude);
    return exponent < 0 ? mantissa / power : mantissa * power;
  }

  private String getTextFrom(int start) {
    byte[] bytes = new byte[Math.min(position - start, MAX_TEXT_LENGTH)];
    data.get(start, bytes);
    return new String(bytes, StandardCharsets.UTF_8);
  }

  private boolean isTokenEnd(int index) {
    return index >= end || isWhitespace(data.get(index));
  }

  private static boolean isWhitespace(byte next) {
    return next >= 0 && next <= ' ';
  }

  private static boolean isLineBreak(byte next) {
    return next == '\n' || next == '\r';
  }

  private static boolean isDigit(byte next) {
    return next >= '0' && next <= '9';
  }
}
