package cuspid.engine.store;

import cuspid.api.Codec;
import cuspid.api.Records;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExtensionCatalogue.ValueTypeRegistry;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Serialises a value in cache format 2: {@link #FORMAT_MARKER}, then a tree of {@link ValueTag}s
 * with their payloads. The first use of a class writes its name and a record's component names, and
 * enum constants are written by name. Large arrays are separate blobs, which values share.
 */
final class ValueEncoder {
  /** Format 1 has no marker: it starts with a tag, which is never negative. */
  static final byte FORMAT_MARKER = -ResultCache.FORMAT;

  private static final int MIN_BLOB_ARRAY_LENGTH = 8192;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final DataOutputStream out = new DataOutputStream(bytes);
  private final List<Class<?>> writtenClasses = new ArrayList<>();
  private final ValueTypeRegistry types;
  private final ArraySink arraySink;

  /** Receives the large arrays. */
  interface ArraySink {
    /** Returns the hash by which {@code array} is loaded again. */
    String putArray(Object array) throws IOException;
  }

  private ValueEncoder(ValueTypeRegistry types, ArraySink arraySink) {
    this.types = types;
    this.arraySink = arraySink;
  }

  static byte[] encode(Object value, ValueTypeRegistry types, ArraySink arraySink)
      throws IOException {
    var encoder = new ValueEncoder(types, arraySink);
    encoder.out.writeByte(FORMAT_MARKER);
    encoder.writeValue(value);
    return encoder.bytes.toByteArray();
  }

  private void writeValue(@Nullable Object value) throws IOException {
    switch (value) {
      case null -> writeTag(ValueTag.NULL);
      case Double number -> writeTag(ValueTag.DOUBLE).writeDouble(number);
      case Integer number -> writeTag(ValueTag.INT).writeInt(number);
      case String text -> writeString(ValueTag.TEXT, text);
      case Record record -> {
        writeClass(ValueTag.RECORD, record.getClass());
        writeElements(Arrays.asList(Records.getComponentValues(record)));
      }
      case Boolean flag -> writeTag(ValueTag.BOOLEAN).writeBoolean(flag);
      case Long number -> writeTag(ValueTag.LONG).writeLong(number);
      case Float number -> writeTag(ValueTag.FLOAT).writeFloat(number);
      case Short number -> writeTag(ValueTag.SHORT).writeShort(number);
      case Byte number -> writeTag(ValueTag.BYTE).writeByte(number);
      case Character character -> writeTag(ValueTag.CHAR).writeChar(character);
      case Path path -> writeString(ValueTag.PATH, path.toString());
      case Enum<?> constant -> {
        writeClass(ValueTag.ENUM, constant.getDeclaringClass());
        out.writeUTF(constant.name());
      }
      case List<?> list -> writeCollection(ValueTag.LIST, list);
      case Set<?> set -> {
        boolean sorted = set instanceof SortedSet<?> sortedSet && sortedSet.comparator() == null;
        writeCollection(
            sorted ? ValueTag.SORTED_SET : ValueTag.SET, sortDeterministically(set, set));
      }
      case Map<?, ?> map -> {
        boolean sorted = map instanceof SortedMap<?, ?> sortedMap && sortedMap.comparator() == null;
        Collection<?> keys = sortDeterministically(map, map.keySet());
        writeCollection(sorted ? ValueTag.SORTED_MAP : ValueTag.MAP, keys);
        writeElements(keys.stream().map(map::get).toList());
      }
      case Optional<?> optional -> writeCollection(ValueTag.OPTIONAL, optional.stream().toList());
      case OptionalInt number ->
          writeCollection(ValueTag.OPTIONAL_INT, number.stream().boxed().toList());
      case OptionalDouble number ->
          writeCollection(ValueTag.OPTIONAL_DOUBLE, number.stream().boxed().toList());
      case Object[] objects -> {
        writeClass(ValueTag.OBJECTS, objects.getClass());
        writeElements(Arrays.asList(objects));
      }
      default -> {
        if (value.getClass().isArray()) {
          writePrimitiveArray(value);
        } else {
          writeWithCodec(value);
        }
      }
    }
  }

  /**
   * The iteration order of Set.of, Map.of and hash tables of enums differs between processes. A
   * value needs one hash, or a repeated or resumed run could not recognise an equal result.
   */
  private static Collection<?> sortDeterministically(Object container, Collection<?> keys) {
    Class<?> type = container.getClass();
    boolean unstableOrder =
        type.getName().startsWith("java.util.ImmutableCollections")
            || (type == HashMap.class || type == HashSet.class)
                && keys.stream().anyMatch(Enum.class::isInstance);
    return unstableOrder
        ? keys.stream().sorted(Comparator.comparing(String::valueOf)).toList()
        : keys;
  }

  private void writePrimitiveArray(Object array) throws IOException {
    boolean large = Array.getLength(array) >= MIN_BLOB_ARRAY_LENGTH;
    writeTag(large ? ValueTag.LARGE_ARRAY : ValueTag.SMALL_ARRAY)
        .writeByte(PrimitiveArrayType.of(array).ordinal());
    if (large) {
      out.writeUTF(arraySink.putArray(array));
    } else {
      writeSizedBytes(PrimitiveArrayType.toBytes(array));
    }
  }

  @SuppressWarnings("unchecked") // The codec is registered for exactly this class.
  private void writeWithCodec(Object value) throws IOException {
    Codec<?> codec = types.findCodec(value.getClass()).orElse(null);
    if (codec == null) {
      throw new CuspidException(
          "The cache cannot store a %s: make it a record, or contribute a codec to cuspid.api.types"
              .formatted(value.getClass().getName()));
    }
    writeClass(ValueTag.CODEC, value.getClass());
    writePrimitiveArray(((Codec<Object>) codec).encode(value));
  }

  /** Writes a class's index, or -1 and its descriptor on first use. */
  private void writeClass(ValueTag tag, Class<?> type) throws IOException {
    int index = writtenClasses.indexOf(type);
    writeTag(tag).writeShort(index);
    if (index < 0) {
      writtenClasses.add(type);
      Class<?> elementType = type;
      int dimensionCount = 0;
      for (;
          elementType.isArray() && !elementType.getComponentType().isPrimitive();
          dimensionCount++) {
        elementType = elementType.getComponentType();
      }
      out.writeUTF(types.getTypeName(elementType));
      out.writeByte(dimensionCount);
      List<String> componentNames = RecordMigrations.getComponentNames(type);
      out.writeShort(componentNames.size());
      for (String name : componentNames) {
        out.writeUTF(name);
      }
    }
  }

  private void writeCollection(ValueTag tag, Collection<?> elements) throws IOException {
    writeTag(tag);
    writeElements(elements);
  }

  private void writeElements(Collection<?> elements) throws IOException {
    out.writeInt(elements.size());
    for (Object element : elements) {
      writeValue(element);
    }
  }

  private void writeString(ValueTag tag, String text) throws IOException {
    writeTag(tag);
    writeSizedBytes(text.getBytes(StandardCharsets.UTF_8));
  }

  private void writeSizedBytes(byte[] content) throws IOException {
    out.writeInt(content.length);
    out.write(content);
  }

  private DataOutputStream writeTag(ValueTag tag) throws IOException {
    out.writeByte(tag.ordinal());
    return out;
  }
}
