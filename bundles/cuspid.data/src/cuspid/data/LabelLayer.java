package cuspid.data;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * Labels in a schema of their own, one for each face or voxel.
 *
 * @param values unsigned; each is 0 or a value of {@code schema}
 */
public record LabelLayer(LabelSchema schema, byte[] values) {
  /** Returns the FDI number of each element, and 0 where its label is not part of a tooth. */
  public byte[] toFdi() {
    byte[] lookup = new byte[LabelSchema.MAX_VALUE + 1];
    Arrays.fill(lookup, 1, lookup.length, (byte) -1);
    for (LabelSchema.Label label : schema.labels()) {
      Integer fdi = label.fdi();
      lookup[label.value()] = fdi == null ? Fdi.GINGIVA : fdi.byteValue();
    }
    byte[] numbers = new byte[values.length];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = lookup[Byte.toUnsignedInt(values[i])];
      if (numbers[i] < 0) {
        throw new CuspidException(
            "label value " + Byte.toUnsignedInt(values[i]) + " is not in the label schema");
      }
    }
    return numbers;
  }

  /** Returns the element count of each label that occurs, sorted by value. */
  public SequencedMap<LabelSchema.Label, Integer> countElements() {
    int[] histogram = new int[LabelSchema.MAX_VALUE + 1];
    for (byte value : values) {
      histogram[Byte.toUnsignedInt(value)]++;
    }
    SequencedMap<LabelSchema.Label, Integer> counts = new LinkedHashMap<>();
    for (LabelSchema.Label label : schema.labels()) {
      if (histogram[label.value()] > 0) {
        counts.put(label, histogram[label.value()]);
      }
    }
    return counts;
  }
}
