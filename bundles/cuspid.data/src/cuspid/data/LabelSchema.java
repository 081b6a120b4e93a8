package cuspid.data;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The meaning of each value in a label array: permanent and primary teeth, and other named
 * structures such as bone, implants, brackets and pulps. Value 0 is the background.
 *
 * @param labels sorted by value
 */
public record LabelSchema(List<Label> labels) {
  /** Label arrays hold unsigned bytes. */
  public static final int MAX_VALUE = 255;

  /** The 32 permanent and 20 primary teeth, with their FDI numbers as values. */
  public static final LabelSchema FDI =
      new LabelSchema(
          IntStream.range(0, Fdi.LIMIT)
              .filter(Fdi::isTooth)
              .mapToObj(fdi -> new Label(fdi, Integer.toString(fdi), fdi))
              .toList());

  /**
   * One tooth or structure.
   *
   * @param fdi the tooth that it is or is part of, as a pulp is; null for any other structure
   */
  public record Label(int value, String name, @Nullable Integer fdi) {
    public Label {
      if (value < 1 || value > MAX_VALUE) {
        throw new CuspidException(
            "label '%s' has value %d, expected 1 to %d".formatted(name, value, MAX_VALUE));
      }
      if (name.isBlank()) {
        throw new CuspidException("label " + value + " has a blank name");
      }
      if (fdi != null && !Fdi.isTooth(fdi)) {
        throw new CuspidException(
            "label '%s' has fdi %d, which is not an FDI tooth number".formatted(name, fdi));
      }
    }
  }

  public LabelSchema {
    labels = labels.stream().sorted(Comparator.comparingInt(Label::value)).toList();
    for (int i = 1; i < labels.size(); i++) {
      Label previous = labels.get(i - 1);
      if (previous.value() == labels.get(i).value()) {
        throw new CuspidException(
            "labels '%s' and '%s' both have value %d"
                .formatted(previous.name(), labels.get(i).name(), previous.value()));
      }
    }
  }

  public Optional<Label> findLabel(int value) {
    return labels.stream().filter(label -> label.value() == value).findFirst();
  }

  /** Whether FDI numbers alone lose information: a label is no tooth, or two share a tooth. */
  public boolean hasOtherStructures() {
    return labels.stream().map(Label::fdi).filter(fdi -> fdi != null).distinct().count()
        < labels.size();
  }
}
