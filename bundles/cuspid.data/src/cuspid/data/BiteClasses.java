package cuspid.data;

import org.jspecify.annotations.Nullable;

/** The five classifications of an occlusion. Each is null if it is undetermined. */
public record BiteClasses(
    @Nullable Angle right,
    @Nullable Angle left,
    @Nullable Anterior anterior,
    @Nullable Transverse transverse,
    @Nullable Midline midline) {

  /** Angle's class of the first molars on one side. */
  public enum Angle {
    I,
    II,
    III
  }

  /** The incisor relation. A reverse overjet is {@code INVERTED}, regardless of the overbite. */
  public enum Anterior {
    NORMAL,
    DEEP,
    OPEN,
    INVERTED
  }

  /** The transverse relation of canines and posterior teeth. Crossbite takes precedence. */
  public enum Transverse {
    NORMAL,
    CROSS,
    SCISSOR
  }

  /** Whether the two dental midlines coincide. */
  public enum Midline {
    CENTERED,
    DEVIATED
  }
}
