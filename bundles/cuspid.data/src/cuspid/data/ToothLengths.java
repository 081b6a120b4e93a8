package cuspid.data;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lengths of the teeth of one file. */
public record ToothLengths(String file, List<Entry> teeth) {
  /**
   * One tooth.
   *
   * @param fdi null if unknown
   * @param length null where it is withheld
   * @param note why the length is withheld or implausible; null otherwise
   */
  public record Entry(@Nullable Integer fdi, @Nullable ToothLength length, @Nullable String note) {
    public Entry {
      fdi = MissingValues.gingivaToNull(fdi);
      note = MissingValues.emptyToNull(note);
    }
  }
}
