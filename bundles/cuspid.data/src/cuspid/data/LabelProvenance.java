package cuspid.data;

import org.jspecify.annotations.Nullable;

/**
 * Who or what made a set of labels.
 *
 * @param rater the person who made or corrected them, if named
 * @param model the model or algorithm that predicted them, or whose prediction was corrected, if
 *     named
 */
public record LabelProvenance(Kind kind, @Nullable String rater, @Nullable String model) {
  public static final LabelProvenance UNKNOWN = new LabelProvenance(Kind.UNKNOWN, null, null);
  public static final LabelProvenance SIMULATED = new LabelProvenance(Kind.SIMULATED, null, null);

  /** The origins that labels can have. */
  public enum Kind {
    PERSON,
    MODEL,
    /** A person's correction of labels that no person is known to have made. */
    CORRECTION,
    /** The ground truth of a virtual patient. */
    SIMULATED,
    UNKNOWN
  }

  public LabelProvenance {
    rater = MissingValues.emptyToNull(rater);
    model = MissingValues.emptyToNull(model);
  }

  public static LabelProvenance ofPerson(@Nullable String rater) {
    return new LabelProvenance(Kind.PERSON, rater, null);
  }

  public static LabelProvenance ofModel(@Nullable String model) {
    return new LabelProvenance(Kind.MODEL, null, model);
  }

  /** Whether no person has reviewed a model's output. */
  public boolean isPrediction() {
    return kind == Kind.MODEL;
  }

  /** Whether the labels are a model's output, corrected or not, which favours that model. */
  public boolean isDerivedFromPrediction() {
    return kind == Kind.MODEL || kind == Kind.CORRECTION;
  }

  public boolean isKnown() {
    return kind != Kind.UNKNOWN;
  }

  /**
   * Returns the provenance after a person's edit. A corrected prediction keeps its model's name.
   */
  public LabelProvenance withCorrectionBy(@Nullable String editor) {
    return kind == Kind.PERSON
        ? ofPerson(editor)
        : new LabelProvenance(Kind.CORRECTION, editor, model);
  }

  /** Returns a phrase for reports and viewers, such as {@code predicted by unet-teeth}. */
  public String getDescription() {
    String person = rater == null ? "a person" : rater;
    return switch (kind) {
      case PERSON -> "labelled by " + person;
      case MODEL -> "predicted by " + (model == null ? "an unnamed model" : model);
      case CORRECTION ->
          (model == null ? "" : "predicted by " + model + ", ") + "corrected by " + person;
      case SIMULATED -> "simulated ground truth";
      case UNKNOWN -> "unknown provenance";
    };
  }
}
