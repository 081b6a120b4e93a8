package cuspid.cbct.training;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.cbct.FineSegmenter;
import cuspid.cbct.ToothDetector;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.dataset.VolumeCohort;
import cuspid.geometry.VoxelBox;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import cuspid.nn.training.Adam;
import cuspid.nn.training.LearningRateSchedule;
import cuspid.nn.training.TrainingPipeline;
import cuspid.nn.training.TrainingSettings;
import cuspid.testkit.Trial;
import cuspid.testkit.TrialResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainingNodeTest {
  private static final SamplingSettings SAMPLING = new SamplingSettings(0.5, 0.5, 0.8);
  private static final List<Integer> PATCH = List.of(32, 32, 32);
  private static final TrainingSettings TRAINING =
      new TrainingSettings(
          1,
          1,
          2,
          Adam.OptimizerType.ADAMW,
          0.001,
          0,
          LearningRateSchedule.COSINE,
          0,
          0,
          true,
          5,
          1,
          0,
          Optional.empty(),
          "toys",
          List.of(),
          "",
          new DeviceSettings("cpu"));

  @TempDir Path directory;

  private static Volume synthesize(LabelMap labels) throws IOException {
    var settings = new VolumeSynthesisNode.Settings(0, true, false, new DeviceSettings("cpu"));
    return Trial.of(new VolumeSynthesisNode(), settings)
        .with(VolumeSynthesisNode.LABELS, labels)
        .run()
        .get(VolumeSynthesisNode.VOLUME);
  }

  private static void addVolume(Trial<?> trial, String id, LabelMap labels, Volume volume) {
    trial.withResult(CbctDataset.LABELS, Case.of(id), TrialResult.of("volumes", labels));
    trial.withResult(CbctDataset.VOLUME, Case.of(id), TrialResult.of("volumes", volume));
  }

  @Test
  void refinerIsScoredOnTheHeldOutVolumeAndMismatchedLabelsFail() throws IOException {
    var trial =
        Trial.of(
            new RefinerTrainingNode(),
            new RefinerTrainingNode.Settings(Optional.empty(), PATCH, SAMPLING, TRAINING));
    Volume volume = synthesize(ToyPatients.createLabels(0));
    addVolume(trial, "a", ToyPatients.createLabels(0), volume);
    addVolume(trial, "b", ToyPatients.createLabels(1), synthesize(ToyPatients.createLabels(1)));
    LabelMap labels = ToyPatients.createLabels(2);
    VoxelGrid shifted = new VoxelBox(0, 14, 0, 56, 54, 60).toSubgrid(labels.grid());
    addVolume(trial, "mismatched", new LabelMap(shifted, labels.labels()), volume);
    Model model = trial.in(directory).run().get(TrainingPipeline.MODEL);
    assertEquals(Set.of("mismatched"), trial.getFailedCases().keySet());
    assertEquals(Set.of("loss", "prompted_dice"), model.card().scores().keySet());
    assertTrue(
        model.card().includesCase(Case.of("renamed"), VolumeCohort.computeContentHash(volume)));
    FineSegmenter.load(model, ComputeConfig.SINGLE_THREAD_CPU).close();
  }

  @Test
  void detectorTrainsOnLabelMapsAloneAndUsesDuplicatesOnce() throws IOException {
    var trial =
        Trial.of(
            new DetectorTrainingNode(),
            new DetectorTrainingNode.Settings(PATCH, SAMPLING, TRAINING));
    for (int number = 0; number < 4; number++) {
      trial.with(CbctDataset.LABELS, Case.of("map" + number), ToyPatients.createLabels(number % 3));
    }
    Model model = trial.in(directory).run().get(TrainingPipeline.MODEL);
    assertEquals(3, model.card().training().cases().size());
    assertEquals(new ModelCard.SyntheticImages(0, null), model.card().training().syntheticImages());
    ToothDetector.load(model, ComputeConfig.SINGLE_THREAD_CPU).close();
  }

  @Test
  void rejectsACaseIdThatTwoSourcesShare() {
    var trial =
        Trial.of(
            new DetectorTrainingNode(),
            new DetectorTrainingNode.Settings(PATCH, SAMPLING, TRAINING));
    trial.withResult(
        CbctDataset.LABELS, Case.of("001"), TrialResult.of("maps", ToyPatients.createLabels(0)));
    trial.withResult(
        CbctDataset.LABELS, Case.of("001"), TrialResult.of("volumes", ToyPatients.createLabels(1)));
    assertTrue(
        assertThrows(CuspidException.class, trial::run)
            .getMessage()
            .contains("both have a case 001"));
  }
}
