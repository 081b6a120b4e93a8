package cuspid.cbct.training;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Case;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.TrainingDataKind;
import cuspid.nn.training.DatasetSplit;
import cuspid.synthesis.AnatomyMap;
import cuspid.synthesis.RealVolume;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TrainingMixtureTest {
  private static final AnatomyMap MAP = new AnatomyMap(ToyPatients.createLabels(0), Set.of());
  private static final Map<String, Double> SCORES = Map.of("prompted_dice", 0.9);
  private static final SamplingSettings SAMPLING = new SamplingSettings(0.25, 0.5, 0.8);
  private static final TrainingCase LABEL_MAP = new TrainingCase(Case.of("map"), "map", MAP, null);

  private static TrainingCase createVolumeCase(String id, String dataSet, boolean predicted) {
    var patches =
        new RealVolume(MAP, ToyPatients.createLabels(0).grid(), FloatBuffer.allocate(0), 0);
    return new TrainingCase(
        Case.of(id).withDataSet(dataSet),
        id,
        MAP,
        new TrainingCase.Image(patches, predicted, null));
  }

  /** The last case is the validation case. */
  private static TrainingMixture createMixture(
      SamplingSettings sampling, Optional<Model> start, TrainingCase... cases) {
    var split =
        new DatasetSplit(
            IntStream.range(0, cases.length - 1).boxed().toList(), List.of(cases.length - 1));
    return new TrainingMixture(List.of(cases), sampling, split, start);
  }

  private static ModelCard describe(TrainingMixture mixture) {
    return createCard(
        mixture.describeTraining(new ModelCard.Training("ours", false, List.of()), SCORES));
  }

  private static ModelCard createCard(ModelCard.Training training) {
    return new ModelCard(
        1, "task", "unet", Map.of(), "cbct", List.of(), training, "", Map.of(), "");
  }

  private static TrainingDataKind classify(TrainingCase... cases) {
    return TrainingDataKind.of(describe(createMixture(SAMPLING, Optional.empty(), cases)));
  }

  @Test
  void onlyReferenceLabelsOnRealVolumesMakeAModelRealOrValidated() {
    TrainingCase reference = createVolumeCase("reference", "clinic", false);
    TrainingCase draft = createVolumeCase("draft", "clinic", true);
    TrainingCase virtual = createVolumeCase("virtual", "simulated-1", false);
    assertEquals(TrainingDataKind.REAL, classify(reference, LABEL_MAP));
    assertEquals(TrainingDataKind.SYNTHETIC, classify(LABEL_MAP, draft, reference));
    assertEquals(TrainingDataKind.SIMULATED, classify(LABEL_MAP, LABEL_MAP));
    assertEquals(TrainingDataKind.SIMULATED, classify(draft, draft));
    assertEquals(TrainingDataKind.SIMULATED, classify(LABEL_MAP, virtual));
    assertEquals(TrainingDataKind.SIMULATED, classify(virtual, reference));
    assertEquals(
        new ModelCard.Training(
            "ours (label maps with synthetic grey values: 1; real volumes with reference labels, only as backgrounds: 1)",
            false,
            List.of(),
            new ModelCard.SyntheticImages(1, SCORES)),
        describe(
                createMixture(
                    new SamplingSettings(0, 0.5, 0.8), Optional.empty(), reference, reference))
            .training());
  }

  @Test
  void fineTuningDropsOldScoresAndDoesNotScoreTheStartModelsTrainingCases() {
    var seen = List.of(new ModelCard.Seen("reference", "", null, false));
    var training =
        new ModelCard.Training("theirs", false, seen, new ModelCard.SyntheticImages(5, SCORES));
    Optional<Model> start = Optional.of(new Model("start", createCard(training), new byte[0]));
    assertEquals(
        new ModelCard.SyntheticImages(0, null),
        describe(
                createMixture(
                    SAMPLING, start, LABEL_MAP, createVolumeCase("reference", "clinic", false)))
            .training()
            .syntheticImages());
  }

  @Test
  void trainingPatchesFollowTheFractionsAndNeverUseValidationVolumes() {
    TrainingCase training = createVolumeCase("training", "clinic", false);
    TrainingMixture mixture =
        createMixture(
            SAMPLING,
            Optional.empty(),
            LABEL_MAP,
            training,
            createVolumeCase("validation", "clinic", false));
    RandomGenerator random = new SplittableRandom(0);
    var sources =
        IntStream.range(0, 2000)
            .mapToObj(index -> mixture.drawSource(index % 2, random, true))
            .toList();
    RealVolume expected = training.image().patches();
    assertEquals(500, sources.stream().filter(source -> source.volume() == expected).count(), 60);
    assertEquals(
        1000, sources.stream().filter(source -> source.background() == expected).count(), 70);
    assertTrue(
        sources.stream()
            .flatMap(source -> Stream.of(source.volume(), source.background()))
            .allMatch(volume -> volume == null || volume == expected));
  }

  @Test
  void splitHoldsOutARareStratumAndKeepsPatientsTogether() {
    List<Case> cases =
        IntStream.range(0, 40)
            .mapToObj(index -> Case.of("c" + index).withPatient("p" + index / 2))
            .toList();
    for (int seed = 0; seed < 5; seed++) {
      List<Integer> validation =
          DatasetSplit.splitByPatient(cases, index -> index == 0 || index == 2, 5, 1, seed)
              .validation();
      assertTrue(validation.contains(0) != validation.contains(2));
      validation.forEach(index -> assertTrue(validation.contains(index ^ 1)));
    }
  }
}
