package cuspid.api;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads and constructs records by reflection, including private ones. */
public final class Records {
  private record RecordAccessors(Constructor<?> constructor, Method[] accessors) {}

  private static final ClassValue<RecordAccessors> ACCESSORS =
      new ClassValue<>() {
        @Override
        protected RecordAccessors computeValue(Class<?> type) {
          RecordComponent[] components = type.getRecordComponents();
          Method[] accessors =
              Arrays.stream(components).map(RecordComponent::getAccessor).toArray(Method[]::new);
          AccessibleObject.setAccessible(accessors, true);
          try {
            Constructor<?> constructor =
                type.getDeclaredConstructor(
                    Arrays.stream(accessors).map(Method::getReturnType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return new RecordAccessors(constructor, accessors);
          } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Record has no canonical constructor", e);
          }
        }
      };

  private Records() {}

  public static Record createRecord(Class<?> type, @Nullable Object[] components) {
    try {
      return (Record) ACCESSORS.get(type).constructor().newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw unwrapException(e);
    }
  }

  public static @Nullable Object[] getComponentValues(Record value) {
    Method[] accessors = ACCESSORS.get(value.getClass()).accessors();
    @Nullable Object[] components = new Object[accessors.length];
    try {
      for (int i = 0; i < components.length; i++) {
        components[i] = accessors[i].invoke(value);
      }
    } catch (ReflectiveOperationException e) {
      throw unwrapException(e);
    }
    return components;
  }

  private static RuntimeException unwrapException(ReflectiveOperationException error) {
    return error instanceof InvocationTargetException
            && error.getCause() instanceof RuntimeException cause
        ? cause
        : new IllegalStateException(error);
  }
}
