package cuspid.engine.store;

import cuspid.engine.catalogue.ExtensionCatalogue.ValueTypeRegistry;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Deserialises cache formats 1 and 2. Collections are unmodifiable and keep their order. */
final class ValueDecoder {
  private static final ValueTag[] TAGS = ValueTag.values();

  private final DataInputStream in;
  private final boolean format1;
  private final List<StoredClass> storedClasses = new ArrayList<>();
  private final Map<ArrayKey, Object> loadedArrays = new HashMap<>();
  private final ValueTypeRegistry types;
  private final ArraySource arraySource;

  /** Provides the large arrays. */
  interface ArraySource {
    Object loadArray(String hash, PrimitiveArrayType type) throws IOException;
  }

  /** A class, with its stored component names if it is a record. Format 1 has no names. */
  private record StoredClass(Class<?> type, List<String> componentNames) {}

  /** A record component that can hold an array. */
  private record ComponentKey(Class<?> recordType, int index) {}

  /**
   * Equal arrays are shared only between the same component of the same record class, such as the
   * copies of one mesh. Arrays that merely have equal content must stay separately editable.
   */
  private record ArrayKey(String hash, PrimitiveArrayType type, ComponentKey component) {}

  private ValueDecoder(ByteBuffer bytes, ValueTypeRegistry types, ArraySource arraySource) {
    format1 = bytes.get(0) != ValueEncoder.FORMAT_MARKER;
    int offset = format1 ? 0 : 1;
    in =
        new DataInputStream(
            new ByteArrayInputStream(bytes.array(), offset, bytes.limit() - offset));
    this.types = types;
    this.arraySource = arraySource;
  }

  static Object decode(ByteBuffer bytes, ValueTypeRegistry types, ArraySource arraySource)
      throws IOException {
    try {
      return Objects.requireNonNull(new ValueDecoder(bytes, types, arraySource).readValue(null));
    } catch (IllegalArgumentException | IndexOutOfBoundsException | ClassCastException e) {
      throw new IOException("A cached value does not match the installed classes: " + e, e);
    }
  }

  private @Nullable Object readValue(@Nullable ComponentKey component) throws IOException {
    return switch (TAGS[in.readByte()]) {
      case NULL -> null;
      case BOOLEAN -> in.readBoolean();
      case BYTE -> in.readByte();
      case SHORT -> in.readShort();
      case CHAR -> in.readChar();
      case INT -> in.readInt();
      case LONG -> in.readLong();
      case FLOAT -> in.readFloat();
      case DOUBLE -> in.readDouble();
      case TEXT -> readString();
      case PATH -> Path.of(readString());
      case ENUM -> readEnum();
      case RECORD -> readRecord();
      case LIST -> Collections.unmodifiableList(readElements());
      case SET -> Collections.unmodifiableSequencedSet(new LinkedHashSet<>(readElements()));
      case SORTED_SET -> Collections.unmodifiableNavigableSet(new TreeSet<>(readElements()));
      case MAP -> Collections.unmodifiableSequencedMap(readEntries(new LinkedHashMap<>()));
      case SORTED_MAP -> Collections.unmodifiableNavigableMap(readEntries(new TreeMap<>()));
      case OPTIONAL -> readElements().stream().findFirst();
      case OPTIONAL_INT -> readElements().stream().mapToInt(Integer.class::cast).findFirst();
      case OPTIONAL_DOUBLE -> readElements().stream().mapToDouble(Double.class::cast).findFirst();
      case OBJECTS -> {
        var empty = (Object[]) Array.newInstance(readClass().type().getComponentType(), 0);
        yield readElements().toArray(empty);
      }
      case SMALL_ARRAY -> readArrayType().toArray(ByteBuffer.wrap(readSizedBytes()));
      case LARGE_ARRAY -> readLargeArray(component);
      case CODEC -> {
        Class<?> type = readClass().type();
        yield types
            .findCodec(type)
            .orElseThrow(() -> new IOException("No codec is installed for " + type.getName()))
            .decode((byte[]) Objects.requireNonNull(readValue(null)));
      }
    };
  }

  private Object readEnum() throws IOException {
    Class<?> type = readClass().type();
    if (format1) {
      return Format1Types.getConstant(type, in.readInt());
    }
    String name = in.readUTF();
    for (Object constant : type.getEnumConstants()) {
      if (((Enum<?>) constant).name().equals(name)) {
        return constant;
      }
    }
    throw new IOException("Enum %s has no constant %s".formatted(type.getName(), name));
  }

  private Record readRecord() throws IOException {
    StoredClass stored = readClass();
    int count = in.readInt();
    List<@Nullable Object> values = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      values.add(readValue(new ComponentKey(stored.type(), index)));
    }
    // Components of format 1 are positional, and later ones were appended.
    List<String> names =
        format1
            ? RecordMigrations.getComponentNames(stored.type()).subList(0, count)
            : stored.componentNames();
    return RecordMigrations.createRecord(stored.type(), names, values);
  }

  private Object readLargeArray(@Nullable ComponentKey component) throws IOException {
    PrimitiveArrayType type = readArrayType();
    String hash = in.readUTF();
    if (component == null) {
      return arraySource.loadArray(hash, type);
    }
    var key = new ArrayKey(hash, type, component);
    Object array = loadedArrays.get(key);
    if (array == null) {
      array = arraySource.loadArray(hash, type);
      loadedArrays.put(key, array);
    }
    return array;
  }

  private <M extends Map<Object, @Nullable Object>> M readEntries(M map) throws IOException {
    List<@Nullable Object> keys = readElements();
    List<@Nullable Object> values = readElements();
    for (int i = 0; i < keys.size(); i++) {
      map.put(keys.get(i), values.get(i));
    }
    return map;
  }

  private List<@Nullable Object> readElements() throws IOException {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int remaining = in.readInt(); remaining > 0; remaining--) {
      elements.add(readValue(null));
    }
    return elements;
  }

  private StoredClass readClass() throws IOException {
    int index = in.readShort();
    if (index >= 0) {
      return storedClasses.get(index);
    }
    String name = in.readUTF();
    Class<?> type;
    try {
      type = format1 ? Format1Types.loadClass(name, types) : types.loadType(name);
    } catch (ClassNotFoundException e) {
      throw new IOException("The cached value's class " + name + " is not installed", e);
    }
    for (int dimensionCount = in.readByte(); dimensionCount > 0; dimensionCount--) {
      type = type.arrayType();
    }
    List<String> componentNames = new ArrayList<>();
    for (int remaining = format1 ? 0 : in.readShort(); remaining > 0; remaining--) {
      componentNames.add(in.readUTF());
    }
    storedClasses.add(new StoredClass(type, componentNames));
    return storedClasses.getLast();
  }

  private PrimitiveArrayType readArrayType() throws IOException {
    return PrimitiveArrayType.values()[in.readByte()];
  }

  private String readString() throws IOException {
    return new String(readSizedBytes(), StandardCharsets.UTF_8);
  }

  private byte[] readSizedBytes() throws IOException {
    return in.readNBytes(in.readInt());
  }
}
