package cuspid.cbct.training;

import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.TrainingDataKind;
import cuspid.nn.training.DatasetSplit;
import cuspid.synthesis.AnatomyMap;
import cuspid.synthesis.RealVolume;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what each training patch is drawn from, and describes that for the model card. */
final class TrainingMixture {
  private final List<TrainingCase> cases;
  private final SamplingSettings sampling;
  private final Optional<Model> start;
  private final DatasetSplit split;
  private final List<TrainingCase> trainingCases;

  /** Volumes of validation patients are neither patches nor backgrounds of the training. */
  private final List<RealVolume> trainingVolumes;

  /**
   * The recipe for one patch, which is drawn from {@code volume} if that is not null.
   *
   * @param background for a synthetic patch
   */
  record PatchSource(
      AnatomyMap anatomy,
      @Nullable RealVolume volume,
      @Nullable RealVolume background,
      long seed,
      boolean augment) {}

  TrainingMixture(
      List<TrainingCase> cases,
      SamplingSettings sampling,
      DatasetSplit split,
      Optional<Model> start) {
    this.cases = cases;
    this.sampling = sampling;
    this.split = split;
    this.start = start;
    trainingCases = split.training().stream().map(cases::get).toList();
    trainingVolumes =
        trainingCases.stream()
            .flatMap(trainingCase -> Stream.ofNullable(trainingCase.image()))
            .map(TrainingCase.Image::patches)
            .toList();
  }

  PatchSource drawSource(int caseIndex, RandomGenerator random, boolean augment) {
    TrainingCase source = cases.get(caseIndex);
    TrainingCase.Image image = source.image();
    RealVolume volume = image == null ? null : image.patches();
    if (!split.validation().contains(caseIndex)) {
      RealVolume drawn = drawVolume(sampling.realFraction(), random);
      volume = drawn == null || volume == null ? drawn : volume;
    }
    return new PatchSource(
        source.anatomy(),
        volume,
        drawVolume(sampling.backgroundFraction(), random),
        random.nextLong(),
        augment);
  }

  private @Nullable RealVolume drawVolume(double probability, RandomGenerator random) {
    return !trainingVolumes.isEmpty() && random.nextDouble() < probability
        ? trainingVolumes.get(random.nextInt(trainingVolumes.size()))
        : null;
  }

  /** Returns the real validation volumes with reference labels that no training has seen. */
  List<TrainingCase.Image> getScoredImages() {
    return split.validation().stream()
        .map(cases::get)
        .filter(TrainingCase::isReference)
        .filter(scored ->
            start.stream()
                .noneMatch(model -> model.card().isTrainedOn(scored.subject(), scored.hash())))
        .flatMap(scored -> Stream.ofNullable(scored.image()))
        .toList();
  }

  /**
   * A model counts as trained on real data only if it has learnt from real grey values with
   * reference labels. Self-training and backgrounds leave it a model of synthetic images.
   *
   * @param realScores on {@link #getScoredImages}
   */
  ModelCard.Training describeTraining(ModelCard.Training recorded, Map<String, Double> realScores) {
    Optional<ModelCard> startCard = start.map(Model::card);
    boolean hasRealImages =
        sampling.realFraction() > 0 && trainingCases.stream().anyMatch(TrainingCase::isReference)
            || startCard
                .filter(card -> TrainingDataKind.of(card) == TrainingDataKind.REAL)
                .isPresent();
    boolean hasRealAnatomy =
        trainingCases.stream().anyMatch(TrainingCase::hasRealAnatomy)
            || startCard.filter(card -> card.training().syntheticImages() != null).isPresent();
    int scoredCount = getScoredImages().size();
    return new ModelCard.Training(
        recorded.data() + " (" + describeSources() + ")",
        !hasRealImages && !hasRealAnatomy,
        recorded.cases(),
        hasRealImages || !hasRealAnatomy
            ? null
            : new ModelCard.SyntheticImages(scoredCount, scoredCount == 0 ? null : realScores));
  }

  private String describeSources() {
    List<String> parts = new ArrayList<>();
    if (trainingVolumes.isEmpty() || sampling.realFraction() < 1) {
      parts.add("label maps with synthetic grey values: " + trainingCases.size());
    }
    if (sampling.realFraction() > 0 || sampling.backgroundFraction() > 0) {
      String usage = sampling.realFraction() > 0 ? "" : ", only as backgrounds";
      trainingCases.stream()
          .filter(trainingCase -> trainingCase.image() != null)
          .collect(
              Collectors.groupingBy(
                  TrainingMixture::describeVolume, TreeMap::new, Collectors.counting()))
          .forEach((kind, count) -> parts.add(kind + usage + ": " + count));
    }
    start.ifPresent(model ->
        parts.add("fine-tuned from " + model.name() + ": " + model.card().training().data()));
    return String.join("; ", parts);
  }

  private static String describeVolume(TrainingCase source) {
    if (!source.hasRealAnatomy()) {
      return "simulated volumes";
    }
    return source.isReference()
        ? "real volumes with reference labels"
        : "real volumes with predicted labels";
  }
}
