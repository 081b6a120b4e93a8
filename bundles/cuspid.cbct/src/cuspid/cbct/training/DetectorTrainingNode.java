package cuspid.cbct.training;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.NodeSpec;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.cbct.DetectorNetwork;
import cuspid.nn.training.TrainingSettings;
import java.io.IOException;
import java.util.List;

/** Trains the model of {@code cbct.detect}. */
public final class DetectorTrainingNode implements GatherNode<DetectorTrainingNode.Settings> {
  record Settings(
      @Setting(
              value = "[96, 80, 64]",
              min = 32,
              max = 192,
              unit = "mm",
              help = "Patch size along x, y and z: multiples of 16")
          List<Integer> patch,
      SamplingSettings sampling,
      TrainingSettings training) {}

  @Override
  public NodeSpec<Settings> spec() {
    return CbctTrainingTask.createNodeSpec(
        "cbct.train_detector",
        Settings.class,
        "Trains the CBCT tooth detector on label maps, with or without grey values");
  }

  @Override
  public List<Problem> check(Settings settings) {
    return CbctTrainingTask.checkPatchSize(settings.patch);
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    var objective =
        new DetectorObjective(CbctTrainingTask.toGrid(settings.patch, DetectorNetwork.SPACING_MM));
    CbctTrainingTask.trainModel(context, objective, settings.sampling, settings.training);
  }
}
