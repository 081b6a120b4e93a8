package cuspid.synthesis;

import cuspid.data.LabelSchema;
import cuspid.nn.Tensor;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tissue classes that are rendered differently. A tissue tensor holds their ordinals. */
public enum Tissue {
  SOFT(null),
  // Constants with a pattern are matched in this order: a "maxillary sinus" is not the maxilla.
  PULP("pulp"),
  TOOTH("\\b(tooth|teeth)\\b"),
  AIR("\\bair|pharynx|nasal cavity"),
  SINUS("sinus"),
  IMPLANT("implant|bracket|wire|screw|metal|filling|restoration"),
  CROWN("crown"),
  BRIDGE("bridge|pontic"),
  CANAL("canal|nerve"),
  MANDIBLE("mandible|lower jaw"),
  MAXILLA("maxilla\\b|upper jaw"),
  BONE("bone|skull|cranium|vertebra"),
  /** Bone that has replaced a resorbed root. */
  REPAIR_BONE(null);

  private final @Nullable Pattern namePattern;

  Tissue(@Nullable String regex) {
    namePattern = regex == null ? null : Pattern.compile(regex);
  }

  /** Classifies a label by its FDI number and name. An unknown name is soft tissue. */
  public static Tissue classifyLabel(LabelSchema.Label label) {
    String name = label.name().toLowerCase(Locale.ROOT).replaceAll("[\\s_-]+", " ");
    Tissue named =
        Stream.of(values())
            .filter(tissue -> tissue.namePattern != null && tissue.namePattern.matcher(name).find())
            .findFirst()
            .orElse(SOFT);
    return label.fdi() != null && named != PULP ? TOOTH : named;
  }

  /** Returns the mask of this tissue in a tensor of ordinals. */
  public Tensor createMask(Tensor tissues) {
    return Tensor.call("eq", tissues, ordinal());
  }

  /** Returns the mask of the tissues from this one to {@code last}, in declaration order. */
  Tensor createRangeMask(Tensor tissues, Tissue last) {
    // Smaller ordinals wrap around in unsigned bytes.
    return Tensor.call("le", Tensor.call("sub", tissues, ordinal()), last.ordinal() - ordinal());
  }
}
