package cuspid.engine.store;

import cuspid.api.Records;
import cuspid.data.Case;
import cuspid.data.LabelMap;
import cuspid.data.LabelProvenance;
import cuspid.data.ModelCard;
import cuspid.data.Photo;
import cuspid.data.Resorption;
import cuspid.data.ToothLabels;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates a record from stored components, matched by name. A component that was added since is
 * empty if it is a collection or an {@code Optional}; any other needs an entry in {@link
 * AddedComponents}. Append new components, because format 1 stores them by position.
 */
final class RecordMigrations {
  private static final ClassValue<List<String>> COMPONENT_NAMES =
      new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
          return type.isRecord()
              ? Stream.of(type.getRecordComponents()).map(RecordComponent::getName).toList()
              : List.of();
        }
      };

  /** Initialised on the first migration, so that a run does not load these classes. */
  private static final class AddedComponents {
    static final Map<Class<?>, Object> DEFAULTS_BY_TYPE =
        Map.of(
            List.class, List.of(),
            Set.class, Set.of(),
            Map.class, Map.of(),
            Optional.class, Optional.empty(),
            OptionalInt.class, OptionalInt.empty(),
            OptionalDouble.class, OptionalDouble.empty(),
            LabelProvenance.class, LabelProvenance.UNKNOWN);

    /** The components that default to null, by record. */
    static final Map<Class<?>, Set<String>> NULLABLE_NAMES =
        Map.of(
            Case.class,
            Set.of("timePoint"),
            LabelMap.class,
            Set.of("structures"),
            ModelCard.class,
            Set.of("tensors"),
            ModelCard.Training.class,
            Set.of("syntheticImages"),
            Photo.class,
            Set.of("view"),
            Resorption.Change.class,
            Set.of("interval", "apexPng"),
            ToothLabels.class,
            Set.of("structures", "replaced"));
  }

  private RecordMigrations() {}

  /** Returns an empty list if {@code type} is not a record. */
  static List<String> getComponentNames(Class<?> type) {
    return COMPONENT_NAMES.get(type);
  }

  static Record createRecord(
      Class<?> type, List<String> storedNames, List<@Nullable Object> storedValues)
      throws IOException {
    if (storedNames.equals(getComponentNames(type))) {
      return Records.createRecord(type, storedValues.toArray());
    }
    if (!getComponentNames(type).containsAll(storedNames)) {
      // A renamed component would otherwise be replaced by its default.
      throw new IOException(
          "The cached %s has the components %s, but the installed one has %s"
              .formatted(type.getName(), storedNames, getComponentNames(type)));
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      int index = storedNames.indexOf(component.getName());
      values.add(index >= 0 ? storedValues.get(index) : getDefaultValue(component));
    }
    return Records.createRecord(type, values.toArray());
  }

  private static @Nullable Object getDefaultValue(RecordComponent component) throws IOException {
    Class<?> recordType = component.getDeclaringRecord();
    Object value = AddedComponents.DEFAULTS_BY_TYPE.get(component.getType());
    if (value == null
        && !AddedComponents.NULLABLE_NAMES
            .getOrDefault(recordType, Set.of())
            .contains(component.getName())) {
      throw new IOException(
          "The cached %s lacks the component '%s', which has no default"
              .formatted(recordType.getName(), component.getName()));
    }
    return value;
  }
}
