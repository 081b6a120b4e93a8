package cuspid.data;

import org.jspecify.annotations.Nullable;

/**
 * A tooth with its root, as a surface in millimetres.
 *
 * @param fdi null if unknown
 * @param flaw why it cannot be measured, such as truncation by the field of view; null if it can
 */
public record WholeTooth(@Nullable Integer fdi, Mesh surface, @Nullable String flaw) {
  public WholeTooth {
    fdi = MissingValues.gingivaToNull(fdi);
    flaw = MissingValues.emptyToNull(flaw);
  }

  public int requireFdi() {
    if (fdi == null) {
      throw new CuspidException("the tooth has no FDI number");
    }
    return fdi;
  }
}
