package cuspid.synthesis;

import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.data.LabelSchema;
import java.util.Objects;

/**
 * The voxels of a label map, with the meaning of each value.
 *
 * @param tissueByValue {@link Tissue} ordinals, indexed by the unsigned value
 * @param toothByValue tooth ids (see {@link Dentition#UNNUMBERED}), or 0
 */
record LabelCodes(byte[] values, byte[] tissueByValue, byte[] toothByValue) {
  static LabelCodes of(LabelMap labels) {
    byte[] tissues = new byte[LabelSchema.MAX_VALUE + 1];
    byte[] teeth = new byte[tissues.length];
    for (LabelSchema.Label label : labels.getSchema().labels()) {
      Tissue tissue = Tissue.classifyLabel(label);
      tissues[label.value()] = (byte) tissue.ordinal();
      if (tissue == Tissue.TOOTH || tissue == Tissue.PULP) {
        teeth[label.value()] =
            Objects.requireNonNullElse(label.fdi(), Dentition.UNNUMBERED).byteValue();
      }
    }
    LabelLayer structures = labels.structures();
    return new LabelCodes(
        structures == null ? labels.labels() : structures.values(), tissues, teeth);
  }

  /** Translates each of {@code labelValues} through one of the two tables. */
  static byte[] translate(byte[] labelValues, byte[] table) {
    byte[] translated = new byte[labelValues.length];
    for (int i = 0; i < translated.length; i++) {
      translated[i] = table[Byte.toUnsignedInt(labelValues[i])];
    }
    return translated;
  }
}
