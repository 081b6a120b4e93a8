package cuspid.iotn.health;

import cuspid.dataset.PhotoLabels;

/** The signs that an examination can report. Each is a column of the table of measurements. */
public enum ClinicalSign {
  OVERJET(SignValueType.SIGNED, PhotoLabels.getOverjetColumnNames()),
  REVERSE_OVERJET(SignValueType.LENGTH, "reverse_overjet_mm", "reverse overjet"),
  OVERBITE(SignValueType.SIGNED, "overbite_mm", "overbite", "ob", "ob mm"),
  OPEN_BITE(SignValueType.LENGTH, "open_bite_mm", "open bite"),
  DISPLACEMENT(
      SignValueType.LENGTH,
      "displacement_mm",
      "displacement",
      "contact point displacement",
      "contact point displacement mm"),
  LIPS_COMPETENT(SignValueType.FLAG, "lips_competent", "competent lips", "lip competence", "lips"),
  MASTICATORY_OR_SPEECH_DIFFICULTY(
      SignValueType.FLAG, "chewing_or_speech_trouble", "masticatory or speech difficulty"),
  CROSSBITE(SignValueType.FLAG_OR_TEETH, "crossbite", "crossbite teeth"),
  SHIFT(SignValueType.LENGTH, "shift_mm", "shift", "crossbite shift mm", "crossbite shift"),
  SCISSOR_BITE(SignValueType.FLAG_OR_TEETH, "scissor_bite", "scissor teeth", "scissors bite"),
  FUNCTIONAL_CONTACT(SignValueType.FLAG, "functional_contact"),
  GINGIVAL_CONTACT(SignValueType.FLAG, "gingival_contact"),
  TRAUMA(SignValueType.FLAG, "gingival_trauma", "trauma"),
  MOLARS_NOT_CLASS_I(SignValueType.FLAG, "molars_off"),
  HYPODONTIA(SignValueType.COUNT, "hypodontia"),
  IMPEDED_ERUPTION(SignValueType.FLAG, "impeded_eruption"),
  CLEFT(SignValueType.FLAG, "cleft"),
  SUBMERGED(SignValueType.FLAG, "submerged_primary", "submerged"),
  TIPPED(SignValueType.FLAG, "tipped_and_impacted", "tipped impacted"),
  SUPERNUMERARY(SignValueType.FLAG, "supernumerary");

  /** How a cell is parsed. */
  enum SignValueType {
    SIGNED,
    LENGTH,
    FLAG,
    /** Yes, no, or the teeth that are affected. */
    FLAG_OR_TEETH,
    /** Yes, no, or a count. */
    COUNT
  }

  final SignValueType valueType;
  private final String[] columnAliases;

  ClinicalSign(SignValueType valueType, String... columnAliases) {
    this.valueType = valueType;
    this.columnAliases = columnAliases;
  }

  public String getColumnName() {
    return columnAliases[0];
  }

  String[] getColumnAliases() {
    return columnAliases.clone();
  }
}
