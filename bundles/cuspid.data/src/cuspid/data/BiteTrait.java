package cuspid.data;

import cuspid.data.BiteClasses.Angle;
import cuspid.data.BiteClasses.Anterior;
import cuspid.data.BiteClasses.Midline;
import cuspid.data.BiteClasses.Transverse;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The five classification tasks of {@link BiteClasses}, with their classes as indices. */
public enum BiteTrait {
  RIGHT("Right Angle class"),
  LEFT("Left Angle class"),
  ANTERIOR("Anterior bite"),
  TRANSVERSE("Transverse bite"),
  MIDLINE("Midline");

  /** The index of an undetermined class. */
  public static final int UNKNOWN = -1;

  private final String title;

  BiteTrait(String title) {
    this.title = title;
  }

  public String getTitle() {
    return title;
  }

  /** The name in files and settings. */
  public String getKey() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the class names used in files, by index. */
  public List<String> getClassNames() {
    return switch (this) {
      case RIGHT, LEFT -> List.of("I", "II", "III");
      case ANTERIOR -> List.of("normal", "deep", "open", "inverted");
      case TRANSVERSE -> List.of("normal", "cross", "scissor");
      case MIDLINE -> List.of("centered", "deviated");
    };
  }

  /** The index of a bite's class, or {@link #UNKNOWN}. */
  public int getClassIndex(BiteClasses bite) {
    Enum<?> value =
        switch (this) {
          case RIGHT -> bite.right();
          case LEFT -> bite.left();
          case ANTERIOR -> bite.anterior();
          case TRANSVERSE -> bite.transverse();
          case MIDLINE -> bite.midline();
        };
    return value == null ? UNKNOWN : value.ordinal();
  }

  /** Returns the class name used in files, or an empty cell if it is undetermined. */
  public String getClassName(BiteClasses bite) {
    return getClassIndex(bite) == UNKNOWN ? "" : getClassNames().get(getClassIndex(bite));
  }

  /** Returns the corresponding trait after a left-right reflection. */
  public BiteTrait getContralateral() {
    return this == RIGHT ? LEFT : this == LEFT ? RIGHT : this;
  }

  /** The classes with these indices. */
  public static BiteClasses toBiteClasses(ToIntFunction<BiteTrait> index) {
    return new BiteClasses(
        getOrNull(Angle.values(), index.applyAsInt(RIGHT)),
        getOrNull(Angle.values(), index.applyAsInt(LEFT)),
        getOrNull(Anterior.values(), index.applyAsInt(ANTERIOR)),
        getOrNull(Transverse.values(), index.applyAsInt(TRANSVERSE)),
        getOrNull(Midline.values(), index.applyAsInt(MIDLINE)));
  }

  private static <T> @Nullable T getOrNull(T[] values, int index) {
    return index == UNKNOWN ? null : values[index];
  }
}
