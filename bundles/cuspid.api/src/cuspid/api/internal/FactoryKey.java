package cuspid.api.internal;

import cuspid.api.Records;
import cuspid.data.Model;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The identity of a factory passed to {@code Context.shared}.
 *
 * @param callSite the factory's class; each lambda expression has its own
 * @param capturedValues what it captures of the types that a setting can have. Other objects, such
 *     as the context, differ in every invocation and are ignored
 */
record FactoryKey(Class<?> callSite, List<Object> capturedValues) {
  static FactoryKey of(Supplier<?> factory) {
    List<Object> capturedValues = new ArrayList<>();
    for (Field field : factory.getClass().getDeclaredFields()) {
      int modifiers = field.getModifiers();
      if (Modifier.isFinal(modifiers)
          && !Modifier.isStatic(modifiers)
          && field.trySetAccessible()) {
        try {
          capturedValues.add(toComparableValue(field.get(factory)));
        } catch (IllegalAccessException e) {
          throw new IllegalStateException("Field " + field + " is not accessible", e);
        }
      }
    }
    return new FactoryKey(factory.getClass(), capturedValues);
  }

  /** Returns empty for a value that is not of a setting's type, or contains one that is not. */
  private static Optional<Object> toComparableValue(@Nullable Object value) {
    return switch (value) {
      case null -> Optional.of(List.of());
      case String _, Boolean _, Character _, Enum<?> _, Path _, Class<?> _ -> Optional.of(value);
      case Byte _, Short _, Integer _, Long _, Float _, Double _ -> Optional.of(value);
      case Model model -> {
        // A wired model is decoded for each case, so its array has no stable identity.
        var checksum = new CRC32C();
        checksum.update(model.weights());
        yield Optional.of(List.of(model.name(), model.card(), checksum.getValue()));
      }
      case Optional<?> optional -> toComparableList(optional.stream().toList());
      case List<?> list -> toComparableList(list);
      case Record record -> toComparableList(Arrays.asList(Records.getComponentValues(record)));
      default -> Optional.empty();
    };
  }

  private static Optional<Object> toComparableList(List<?> elements) {
    List<Object> values = new ArrayList<>();
    for (Object element : elements) {
      Optional<Object> value = toComparableValue(element);
      if (value.isEmpty()) {
        return Optional.empty();
      }
      values.add(value.get());
    }
    return Optional.of(values);
  }
}
