package cuspid.io.volume;

import cuspid.data.LabelSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The names of the labels that are not whole teeth in three published label sets. */
final class StructureNames {
  /** In ToothFairy3, the label of a pulp is its tooth's plus this offset. */
  static final int PULP_OFFSET = 100;

  private static final List<String> ANATOMY =
      List.of(
          "lower jawbone",
          "upper jawbone",
          "left inferior alveolar canal",
          "right inferior alveolar canal",
          "left maxillary sinus",
          "right maxillary sinus",
          "pharynx",
          "bridge",
          "crown",
          "implant");

  private static final List<String> SMALL_CANALS =
      List.of("left mandibular incisive canal", "right mandibular incisive canal", "lingual canal");

  private static final int UNNUMBERED_TOOTH = 50;
  private static final int FIRST_PULP = 46;
  private static final int LAST_PULP = 77;

  private StructureNames() {}

  /** The anatomy of ToothFairy2 and ToothFairy3, and label 50 for a tooth without a number. */
  static Map<Integer, String> getToothFairy3Names() {
    Map<Integer, String> names = getToothFairy2Names();
    addSmallCanals(names, 103);
    names.put(UNNUMBERED_TOOTH, "unnumbered tooth");
    names.put(UNNUMBERED_TOOTH + PULP_OFFSET, "unnumbered pulp");
    return names;
  }

  /** Without a label for the right canal or sinus, that of the left one may hold both sides. */
  static LabelSchema removeUnpairedSides(LabelSchema schema, boolean[] present) {
    return new LabelSchema(
        schema.labels().stream()
            .map(label ->
                label.name().startsWith("left ")
                        && present[label.value()]
                        && !present[label.value() + 1]
                    ? new LabelSchema.Label(label.value(), label.name().replace("left ", ""), null)
                    : label)
            .toList());
  }

  private static void addSmallCanals(Map<Integer, String> names, int firstLabel) {
    SMALL_CANALS.forEach(name -> names.put(firstLabel + SMALL_CANALS.indexOf(name), name));
  }

  /** Labels 1 to 10 of ToothFairy2. */
  private static Map<Integer, String> getToothFairy2Names() {
    Map<Integer, String> names = new HashMap<>();
    ANATOMY.forEach(name -> names.put(names.size() + 1, name));
    return names;
  }

  /** The teeth task of TotalSegmentator, given the FDI number of each of its labels. */
  static Map<Integer, String> getTotalSegmentatorNames(byte[] fdiByLabel) {
    Map<Integer, String> names = getToothFairy2Names();
    addSmallCanals(names, 43);
    for (int label = FIRST_PULP; label <= LAST_PULP; label++) {
      names.put(label, "pulp " + fdiByLabel[label]);
    }
    return names;
  }
}
