package cuspid.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One named input or output of a network.
 *
 * @param layout one letter for each axis, such as {@code NCDHW}
 * @param shape the size of each axis; null for a dynamic axis
 */
public record TensorSpec(String name, String layout, List<@Nullable Integer> shape) {
  public TensorSpec {
    if (layout.length() != shape.size() || layout.chars().distinct().count() != shape.size()) {
      throw new CuspidException(
          "tensor '%s' has layout '%s', expected %d distinct letters, one for each axis"
              .formatted(name, layout, shape.size()));
    }
    if (shape.stream().anyMatch(size -> size != null && size < 1)) {
      throw new CuspidException(
          "tensor '%s' has shape %s, expected positive sizes or null".formatted(name, shape));
    }
    shape = Collections.unmodifiableList(new ArrayList<>(shape));
  }

  /** Throws unless {@code actual} has this rank and the size of each static axis. */
  public void requireShape(long... actual) {
    boolean matches = actual.length == shape.size();
    for (int axis = 0; matches && axis < actual.length; axis++) {
      Integer expected = shape.get(axis);
      matches = expected == null || expected == actual[axis];
    }
    if (!matches) {
      throw new CuspidException(
          "tensor '%s' has shape %s, but the model card specifies %s"
              .formatted(name, Arrays.toString(actual), formatShape()));
    }
  }

  /** Returns the axes with their sizes, such as {@code [N=?, C=15]}. */
  public String formatShape() {
    return IntStream.range(0, shape.size())
        .mapToObj(axis -> layout.charAt(axis) + "=" + Objects.toString(shape.get(axis), "?"))
        .collect(Collectors.joining(", ", "[", "]"));
  }
}
