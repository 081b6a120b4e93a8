package cuspid.iotn.health;

import java.util.List;

/** The traits of the dental health component, in tie-breaking order. */
public enum DentalHealthTrait {
  IMPEDED_ERUPTION("i", "impeded eruption", ClinicalSign.IMPEDED_ERUPTION),
  HYPODONTIA("h", "hypodontia", ClinicalSign.HYPODONTIA),
  OVERJET("a", "overjet", ClinicalSign.OVERJET),
  REVERSE_OVERJET_WITH_DIFFICULTY("m", "reverse overjet with chewing or speech trouble"),
  REVERSE_OVERJET("b", "reverse overjet", ClinicalSign.OVERJET, ClinicalSign.REVERSE_OVERJET),
  CROSSBITE("c", "crossbite", ClinicalSign.CROSSBITE, ClinicalSign.SHIFT),
  SCISSOR_BITE("l", "scissor bite", ClinicalSign.SCISSOR_BITE),
  DISPLACEMENT("d", "displacement", ClinicalSign.DISPLACEMENT),
  OPEN_BITE("e", "open bite", ClinicalSign.OVERBITE, ClinicalSign.OPEN_BITE),
  OVERBITE(
      "f", "overbite", ClinicalSign.OVERBITE, ClinicalSign.GINGIVAL_CONTACT, ClinicalSign.TRAUMA),
  CLEFT("p", "cleft", ClinicalSign.CLEFT),
  SUBMERGED("s", "submerged primary teeth", ClinicalSign.SUBMERGED),
  TIPPED("t", "tipped and impacted teeth", ClinicalSign.TIPPED),
  SUPERNUMERARY("x", "supernumerary teeth", ClinicalSign.SUPERNUMERARY),
  MOLARS("g", "molars off class I", ClinicalSign.MOLARS_NOT_CLASS_I);

  private final String letter;
  private final String title;
  private final List<ClinicalSign> indicatingSigns;

  DentalHealthTrait(String letter, String title, ClinicalSign... indicatingSigns) {
    this.letter = letter;
    this.title = title;
    this.indicatingSigns = List.of(indicatingSigns);
  }

  public String getLetter() {
    return letter;
  }

  public String getTitle() {
    return title;
  }

  /** Whether none of this trait's signs was reported, so that it is assumed absent. */
  boolean isUnreported(ClinicalExamination examination) {
    return !indicatingSigns.isEmpty()
        && indicatingSigns.stream().noneMatch(examination.signs()::containsKey);
  }
}
