package cuspid.engine.store;

import cuspid.data.Landmark;
import cuspid.engine.catalogue.ExtensionCatalogue.ValueTypeRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;

/** Maps the class names and enum ordinals of cache format 1 to the current classes. */
final class Format1Types {
  private static final Properties RENAMED_CLASSES = loadRenamedClasses();

  private Format1Types() {}

  /** Takes {@code BUNDLE/CLASS} or {@code CLASS}, and follows successive renamings. */
  static Class<?> loadClass(String storedName, ValueTypeRegistry types)
      throws ClassNotFoundException {
    String name = RENAMED_CLASSES.getProperty(stripBundle(storedName), storedName);
    Set<String> triedNames = new HashSet<>();
    while (true) {
      try {
        return types.loadType(name);
      } catch (ClassNotFoundException e) {
        name = RENAMED_CLASSES.getProperty(stripBundle(name));
        if (name == null || !triedNames.add(name)) {
          throw e;
        }
      }
    }
  }

  /** {@link Landmark} was an enum. Other enums keep their released constants' order. */
  static Object getConstant(Class<?> type, int ordinal) {
    return type == Landmark.class
        ? Landmark.STANDARD.get(ordinal)
        : type.getEnumConstants()[ordinal];
  }

  private static String stripBundle(String name) {
    return name.substring(name.indexOf('/') + 1);
  }

  private static Properties loadRenamedClasses() {
    try (InputStream in = Format1Types.class.getResourceAsStream("format1-types.properties")) {
      var properties = new Properties();
      properties.load(in);
      return properties;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
