package cuspid.engine.catalogue;

import cuspid.api.Records;
import cuspid.api.Setting;
import cuspid.engine.catalogue.SettingSpec.ValueCardinality;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Converts between a settings record and its flat list of named settings. */
final class SettingsRecordMapper {
  private SettingsRecordMapper() {}

  static List<SettingSpec> readSpecs(Class<?> type) {
    List<SettingSpec> settings = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Setting annotation = component.getAnnotation(Setting.class);
      if (annotation != null) {
        settings.add(createSpec(component, annotation));
      } else if (component.getType().isRecord()) {
        settings.addAll(readSpecs(component.getType()));
      } else {
        throw new IllegalArgumentException(component.getName() + " has no @Setting annotation");
      }
    }
    if (settings.stream().map(SettingSpec::name).distinct().count() < settings.size()) {
      throw new IllegalArgumentException("two settings of " + type.getName() + " share a name");
    }
    return List.copyOf(settings);
  }

  static Record buildRecord(Class<?> type, Map<String, Object> values) {
    RecordComponent[] components = type.getRecordComponents();
    Object[] arguments = new Object[components.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] =
          components[i].isAnnotationPresent(Setting.class)
              ? values.get(getYamlName(components[i]))
              : buildRecord(components[i].getType(), values);
    }
    return Records.createRecord(type, arguments);
  }

  private static SettingSpec createSpec(RecordComponent component, Setting annotation) {
    Class<?> type = component.getType();
    if ((type == List.class || type == Optional.class)
        && component.getGenericType() instanceof ParameterizedType generic
        && generic.getActualTypeArguments()[0] instanceof Class<?> elementType) {
      ValueCardinality cardinality =
          type == List.class ? ValueCardinality.LIST : ValueCardinality.OPTIONAL;
      return new SettingSpec(getYamlName(component), elementType, cardinality, annotation);
    }
    Class<?> boxedType = MethodType.methodType(type).wrap().returnType();
    return new SettingSpec(getYamlName(component), boxedType, ValueCardinality.ONE, annotation);
  }

  private static String getYamlName(RecordComponent component) {
    return component.getName().replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }
}
