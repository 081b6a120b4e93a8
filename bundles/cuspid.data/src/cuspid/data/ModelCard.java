package cuspid.data;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The metadata in {@code model.json}. Its fields are these components in snake case.
 *
 * @param format the version of the model format
 * @param task what the model does, such as {@code tooth-locator}; a node rejects any other
 * @param architecture the network's id
 * @param parameters the hyperparameters of the network and its input
 * @param input the kind of input that it accepts, such as {@code intraoral-scan}
 * @param excludes the patients and inputs outside its training distribution
 * @param experiment the YAML of the experiment that trained it
 * @param scores measured on the validation split
 * @param tensors null if the card does not specify them
 */
public record ModelCard(
    int format,
    String task,
    String architecture,
    Map<String, String> parameters,
    String input,
    List<String> excludes,
    Training training,
    String experiment,
    Map<String, Double> scores,
    String terms,
    @Nullable TensorSignature tensors) {
  public static final int FORMAT = 1;

  /** A card without a tensor specification. */
  public ModelCard(
      int format,
      String task,
      String architecture,
      Map<String, String> parameters,
      String input,
      List<String> excludes,
      Training training,
      String experiment,
      Map<String, Double> scores,
      String terms) {
    this(
        format,
        task,
        architecture,
        parameters,
        input,
        excludes,
        training,
        experiment,
        scores,
        terms,
        null);
  }

  /**
   * A model's training data.
   *
   * @param data the source, with its credit
   * @param simulated whether all of it was simulated
   * @param syntheticImages null unless it consisted of synthetic images of real anatomy
   */
  public record Training(
      String data, boolean simulated, List<Seen> cases, @Nullable SyntheticImages syntheticImages) {
    public Training(String data, boolean simulated, List<Seen> cases) {
      this(data, simulated, cases, null);
    }
  }

  /**
   * How a model that was trained on synthetic images performs on real ones.
   *
   * @param realImageCount the number of real images that were scored, none of them trained on
   * @param realScores the scores on those images; null if there are none yet
   */
  public record SyntheticImages(int realImageCount, @Nullable Map<String, Double> realScores) {
    public boolean isValidated() {
      return realImageCount > 0
          && realScores != null
          && !realScores.isEmpty()
          && realScores.values().stream()
              .allMatch(score -> score != null && Double.isFinite(score));
    }
  }

  /**
   * A training or validation case.
   *
   * @param hash of its content, such as {@link Mesh#contentHash()}; null if unknown
   * @param patient null if unknown
   * @param validation whether it was used only for checkpoint selection
   */
  public record Seen(
      @Nullable String hash, String dataSet, @Nullable String patient, boolean validation) {
    public Seen {
      hash = MissingValues.emptyToNull(hash);
      patient = MissingValues.emptyToNull(patient);
    }
  }

  public ModelCard withExperiment(String yaml) {
    return new ModelCard(
        format,
        task,
        architecture,
        parameters,
        input,
        excludes,
        training,
        yaml,
        scores,
        terms,
        tensors);
  }

  /** Whether the training split has this content hash, or this patient of the same data set. */
  public boolean isTrainedOn(Case subject, String hash) {
    return training.cases().stream()
        .anyMatch(
            recordedCase -> !recordedCase.validation() && matchesCase(recordedCase, subject, hash));
  }

  /** As {@link #isTrainedOn}, including the validation split. */
  public boolean includesCase(Case subject, String hash) {
    return training.cases().stream()
        .anyMatch(recordedCase -> matchesCase(recordedCase, subject, hash));
  }

  private static boolean matchesCase(Seen recordedCase, Case subject, String hash) {
    return hash.equals(recordedCase.hash())
        || !recordedCase.dataSet().isEmpty()
            && removeUnverifiedPrefix(recordedCase.dataSet())
                .equals(removeUnverifiedPrefix(subject.dataSet()))
            && recordedCase.patient() != null
            && recordedCase.patient().equals(subject.patient());
  }

  private static String removeUnverifiedPrefix(String dataSet) {
    return dataSet.startsWith(Case.UNVERIFIED_PREFIX)
        ? dataSet.substring(Case.UNVERIFIED_PREFIX.length())
        : dataSet;
  }
}
