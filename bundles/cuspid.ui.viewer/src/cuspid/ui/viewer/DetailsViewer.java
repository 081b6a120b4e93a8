package cuspid.ui.viewer;

import cuspid.data.CuspidException;
import cuspid.data.LabelLayer;
import cuspid.data.LabelProvenance;
import cuspid.data.Landmark;
import cuspid.data.Mesh;
import cuspid.data.Table;
import cuspid.data.TensorSignature;
import cuspid.data.Vec3;
import cuspid.ui.SortableTable;
import cuspid.ui.Viewer;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.swt.widgets.Composite;
import org.jspecify.annotations.Nullable;

/**
 * The fallback viewer: lists the fields of any value that has no specific viewer, such as a model.
 */
public final class DetailsViewer implements Viewer {
  private static final int MAX_LISTED_ELEMENTS = 40;

  private static final String FDI_COMPONENT = "fdi";

  private final SortableTable detailTable;

  @Inject
  public DetailsViewer(Composite parent) {
    detailTable = new SortableTable(parent);
  }

  @Override
  public Runnable load(Shown shown) {
    Table table = toTable(shown.value());
    return () -> detailTable.setContent(table.columns(), table.rows());
  }

  static Table toTable(Object value) {
    List<List<String>> rows = new ArrayList<>();
    addRows(rows, "", value);
    return new Table(List.of("Field", "Value"), rows);
  }

  private static void addRows(List<List<String>> rows, String path, @Nullable Object value) {
    String pathPrefix = path.isEmpty() ? "" : path + " › ";
    switch (value) {
      case null -> addRows(rows, path, "");
      case Optional<?> optional -> addRows(rows, path, optional.orElse(null));
      case LabelProvenance provenance -> addRows(rows, path, provenance.getDescription());
      case LabelLayer layer ->
          layer
              .countElements()
              .forEach((label, count) -> addRows(rows, pathPrefix + label.name(), count));
      case TensorSignature tensors -> addRows(rows, path, tensors.getDescription());
      case Record record when !(record instanceof Vec3 || record instanceof Mesh) -> {
        for (RecordComponent component : record.getClass().getRecordComponents()) {
          if (!component.getName().equals(FDI_COMPONENT)) {
            addRows(
                rows,
                pathPrefix + WidgetFactory.toCaption(component.getName()),
                readComponent(component, record));
          }
        }
      }
      case Map<?, ?> map ->
          map.forEach((key, element) -> addRows(rows, pathPrefix + formatValue(key), element));
      case Collection<?> collection when collection.size() > MAX_LISTED_ELEMENTS ->
          addRows(rows, path, collection.size() + " items");
      case Collection<?> collection when collection.stream().allMatch(DetailsViewer::isScalar) ->
          addRows(
              rows,
              path,
              collection.stream()
                  .map(DetailsViewer::formatValue)
                  .collect(Collectors.joining(", ")));
      case Collection<?> collection -> {
        int number = 0;
        for (Object element : collection) {
          addRows(rows, pathPrefix + getElementName(element, ++number), element);
        }
      }
      case double[] numbers when numbers.length <= MAX_LISTED_ELEMENTS ->
          addRows(rows, path, Arrays.toString(numbers));
      default -> rows.add(List.of(path, formatValue(value)));
    }
  }

  private static boolean isScalar(Object value) {
    return value instanceof Number || value instanceof Enum;
  }

  /** A tooth is identified by its FDI number rather than by its position in the list. */
  private static String getElementName(Object element, int position) {
    return element instanceof Record record
        ? Stream.of(record.getClass().getRecordComponents())
            .filter(component -> component.getName().equals(FDI_COMPONENT))
            .map(component -> readComponent(component, record))
            .filter(Objects::nonNull)
            .map(fdi -> "Tooth " + fdi)
            .findFirst()
            .orElse(Integer.toString(position))
        : Integer.toString(position);
  }

  private static String formatValue(@Nullable Object value) {
    return switch (value) {
      case null -> "";
      case Double number -> number.isNaN() ? "" : String.format(Locale.ROOT, "%.4g", number);
      case Vec3(var x, var y, var z) -> String.format(Locale.ROOT, "%.2f, %.2f, %.2f", x, y, z);
      case Landmark(var id) -> id.replace('_', ' ');
      case Mesh mesh -> mesh.faceCount() + " faces";
      case Enum<?> constant when !constant.name().matches("I+") ->
          WidgetFactory.toCaption(constant.name()).toLowerCase(Locale.ROOT);
      default ->
          value.getClass().isArray()
              ? Array.getLength(value) + " values"
              : value.toString().replace('\n', ' ');
    };
  }

  private static @Nullable Object readComponent(RecordComponent component, Record record) {
    try {
      var accessor = component.getAccessor();
      accessor.setAccessible(true);
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new CuspidException(component.getName() + " cannot be read", e);
    }
  }
}
