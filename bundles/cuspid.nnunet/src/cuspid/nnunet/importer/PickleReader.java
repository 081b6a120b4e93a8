package cuspid.nnunet.importer;

import cuspid.data.CuspidException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/**
 * Parses a binary Python pickle as data. It resolves no class and calls no function: a call becomes
 * an inert {@link Call}. Tuples and sets become lists, and a dict keeps only its string keys.
 * Values can be cyclic, so callers must not hash, compare or print containers.
 */
final class PickleReader {
  static final int MAX_BYTES = 1 << 25;
  private static final int MAX_OPCODES = 4_000_000;

  /** None, and values that no checkpoint field needs: bytes and long integers. */
  static final Object NONE = new Object();

  /** A reference to a Python class or function, such as {@code torch.FloatStorage}. */
  record Global(String name) {}

  /** What Python would call. */
  record Call(Object function, Object arguments) {}

  /** A reference to data outside the pickle. */
  record PersistentId(Object id) {}

  private final ByteBuffer input;
  private final List<Object> stack = new ArrayList<>();
  private final Deque<Integer> marks = new ArrayDeque<>();
  private final Map<Integer, Object> memo = new HashMap<>();

  private PickleReader(byte[] bytes) {
    input = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  static Object parse(byte[] bytes) {
    var reader = new PickleReader(bytes);
    try {
      for (int count = 0; count < MAX_OPCODES; count++) {
        int opcode = reader.readByte();
        if (opcode == '.') {
          return reader.stack.getLast();
        }
        reader.applyOpcode(opcode);
      }
    } catch (BufferUnderflowException
        | NoSuchElementException
        | IndexOutOfBoundsException
        | IllegalArgumentException e) {
      throw new CuspidException(
          "its pickle is truncated or corrupt at byte " + reader.input.position(), e);
    }
    throw new CuspidException("its pickle exceeds the limit of " + MAX_OPCODES + " opcodes");
  }

  /** The comments give the opcodes' names in Python's pickletools. */
  private void applyOpcode(int opcode) {
    switch (opcode) {
      case 0x80 -> readByte(); // PROTO
      case 0x95 -> input.getLong(); // FRAME
      case '(' -> marks.push(stack.size()); // MARK
      case 'q' -> memo.put(readByte(), stack.getLast()); // BINPUT
      case 'r' -> memo.put(input.getInt(), stack.getLast()); // LONG_BINPUT
      case 0x94 -> memo.put(memo.size(), stack.getLast()); // MEMOIZE
      case '0', 'b' -> stack.removeLast(); // POP, BUILD
      case '1' -> popToMark(); // POP_MARK
      case 'a' -> appendItems(popItems(1)); // APPEND
      case 'e', 0x90 -> appendItems(popToMark()); // APPENDS, ADDITEMS
      case 's' -> putItems(popItems(2)); // SETITEM
      case 'u' -> putItems(popToMark()); // SETITEMS
      default -> stack.add(readValue(opcode));
    }
  }

  private Object readValue(int opcode) {
    return switch (opcode) {
      case 'N' -> NONE;
      case 0x88, 0x89 -> opcode == 0x88; // NEWTRUE, NEWFALSE
      case 'K' -> readByte(); // BININT1
      case 'M' -> Short.toUnsignedInt(input.getShort()); // BININT2
      case 'J' -> input.getInt(); // BININT
      case 'G' -> Double.longBitsToDouble(Long.reverseBytes(input.getLong())); // BINFLOAT
      case 0x8a, 'C' -> skipBytes(readByte()); // LONG1, SHORT_BINBYTES
      case 0x8b, 'B' -> skipBytes(input.getInt()); // LONG4, BINBYTES
      case 0x8c, 'U' -> readString(readByte()); // SHORT_BINUNICODE, SHORT_BINSTRING
      case 'X', 'T' -> readString(input.getInt()); // BINUNICODE, BINSTRING
      case 'h' -> getMemoized(readByte()); // BINGET
      case 'j' -> getMemoized(input.getInt()); // LONG_BINGET
      case ')', ']', 0x8f -> new ArrayList<>(); // EMPTY_TUPLE, EMPTY_LIST, EMPTY_SET
      case '}' -> new LinkedHashMap<>(); // EMPTY_DICT
      case 0x85, 0x86, 0x87 -> popItems(opcode - 0x84); // TUPLE1 to TUPLE3
      case 't', 0x91 -> popToMark(); // TUPLE, FROZENSET
      case 'c' -> new Global(readLine() + "." + readLine()); // GLOBAL
      case 0x93 -> createGlobal(popItems(2)); // STACK_GLOBAL
      case 'R', 0x81 -> createCall(popItems(2)); // REDUCE, NEWOBJ
      case 'Q' -> new PersistentId(stack.removeLast()); // BINPERSID
      default ->
          throw new CuspidException(
              "its pickle has the unsupported opcode 0x%02x".formatted(opcode));
    };
  }

  /** Long names are dropped, because memoised strings could be concatenated again and again. */
  private static Object createGlobal(List<Object> parts) {
    return parts.getFirst() instanceof String module
            && parts.getLast() instanceof String name
            && module.length() + name.length() < 100
        ? new Global(module + "." + name)
        : NONE;
  }

  private static Object createCall(List<Object> parts) {
    return parts.getFirst() instanceof Global(String name) && name.equals("collections.OrderedDict")
        ? new LinkedHashMap<>()
        : new Call(parts.getFirst(), parts.getLast());
  }

  @SuppressWarnings("unchecked")
  private void appendItems(List<Object> items) {
    if (stack.getLast() instanceof List<?> list) {
      ((List<Object>) list).addAll(items);
    }
  }

  @SuppressWarnings("unchecked")
  private void putItems(List<Object> keysAndValues) {
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      if (stack.getLast() instanceof Map<?, ?> map && keysAndValues.get(i) instanceof String key) {
        ((Map<String, Object>) map).put(key, keysAndValues.get(i + 1));
      }
    }
  }

  private List<Object> popToMark() {
    return popItems(stack.size() - marks.pop());
  }

  private List<Object> popItems(int count) {
    List<Object> top = stack.subList(stack.size() - count, stack.size());
    List<Object> items = new ArrayList<>(top);
    top.clear();
    return items;
  }

  private Object getMemoized(int index) {
    Object value = memo.get(index);
    if (value == null) {
      throw new NoSuchElementException("memo index " + index);
    }
    return value;
  }

  private int readByte() {
    return Byte.toUnsignedInt(input.get());
  }

  private Object skipBytes(int count) {
    input.position(input.position() + input.slice(input.position(), count).remaining());
    return NONE;
  }

  private String readString(int length) {
    int start = input.position();
    skipBytes(length);
    return new String(input.array(), start, length, StandardCharsets.UTF_8);
  }

  private String readLine() {
    int length = 0;
    while (input.get(input.position() + length) != '\n') {
      length++;
    }
    return readString(length + 1).strip();
  }
}
