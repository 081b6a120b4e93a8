package cuspid.data;

/** The kind of data that a model was trained on, which decides what the model may be used for. */
public enum TrainingDataKind {
  /** At least one real case. */
  REAL,
  /** Synthetic images of real anatomy, with scores on held-out real images on the card. */
  SYNTHETIC,
  /** Simulated data only, or synthetic images without scores on real ones. */
  SIMULATED;

  public static TrainingDataKind of(ModelCard card) {
    ModelCard.SyntheticImages synthetic = card.training().syntheticImages();
    if (synthetic != null) {
      return synthetic.isValidated() ? SYNTHETIC : SIMULATED;
    }
    return card.training().simulated() ? SIMULATED : REAL;
  }

  /** Whether a class or grade for {@code subject} may be derived from such a model's output. */
  public boolean permitsGrading(Case subject) {
    return this != SIMULATED || subject.isSimulated();
  }

  public static boolean isSimulatedOnly(ModelCard card) {
    return of(card) == SIMULATED;
  }
}
