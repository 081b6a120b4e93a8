package cuspid.api.internal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The objects that all invocations of one node share. Thread-safe. */
public final class SharedResources {
  private record ResourceKey(Class<?> type, Object key) {}

  private final Map<ResourceKey, Object> resources = new LinkedHashMap<>();

  /** Identifies the resource by its factory's call site and captured values. */
  public <T> T getOrCreate(Class<T> type, Supplier<T> factory) {
    return getOrCreate(FactoryKey.of(factory), type, factory);
  }

  public synchronized <T> T getOrCreate(Object key, Class<T> type, Supplier<T> factory) {
    // Not computeIfAbsent: a factory may request another shared resource.
    var resourceKey = new ResourceKey(type, key);
    Object resource = resources.get(resourceKey);
    if (resource == null) {
      resource = factory.get();
      resources.put(resourceKey, resource);
    }
    return type.cast(resource);
  }

  /** Closes every {@link AutoCloseable} resource, and returns one message for each failure. */
  public synchronized List<String> closeAll() {
    List<String> errors = new ArrayList<>();
    for (Object resource : resources.values()) {
      try {
        if (resource instanceof AutoCloseable closeable) {
          closeable.close();
        }
      } catch (Exception e) {
        errors.add("Cannot close shared " + resource.getClass().getSimpleName() + ": " + e);
      }
    }
    resources.clear();
    return errors;
  }
}
