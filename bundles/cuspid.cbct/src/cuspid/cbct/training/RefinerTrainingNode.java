package cuspid.cbct.training;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.NodeSpec;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.cbct.FineSegmentationNode;
import cuspid.cbct.FineSegmenter;
import cuspid.cbct.RefinerArchitecture;
import cuspid.data.CuspidException;
import cuspid.nn.training.TrainingSettings;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Trains a model for {@code cbct.refine}. */
public final class RefinerTrainingNode implements GatherNode<RefinerTrainingNode.Settings> {
  record Settings(
      @Setting(help = "Network architecture; by default that of start, or else unet")
          Optional<RefinerArchitecture> architecture,
      @Setting(
              value = "[64, 64, 96]",
              min = 32,
              max = 192,
              unit = "voxels",
              help =
                  "The U-Net's patch size along x, y and z: multiples of 16. A transformer's is 64")
          List<Integer> patch,
      SamplingSettings sampling,
      TrainingSettings training) {}

  @Override
  public NodeSpec<Settings> spec() {
    return CbctTrainingTask.createNodeSpec(
            "cbct.train_refiner",
            Settings.class,
            "Trains a 3D U-Net, Swin-UNETR or UNETR as the CBCT fine segmenter, on label maps with or without grey values")
        .citing(FineSegmentationNode.CITATION);
  }

  @Override
  public List<Problem> check(Settings settings) {
    return CbctTrainingTask.checkPatchSize(settings.patch);
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    Optional<RefinerArchitecture> initial = settings.training.start().map(RefinerArchitecture::of);
    RefinerArchitecture architecture =
        settings.architecture.or(() -> initial).orElse(RefinerArchitecture.UNET);
    if (initial.isPresent() && initial.get() != architecture) {
      throw new CuspidException(
          "architecture is %s, but the start model's is %s"
              .formatted(architecture.getId(), initial.get().getId()));
    }
    List<Integer> sizes =
        architecture.isWindowed()
            ? Collections.nCopies(3, RefinerArchitecture.WINDOW_SIZE)
            : settings.patch;
    var objective =
        new RefinerObjective(
            architecture, CbctTrainingTask.toGrid(sizes, FineSegmenter.SPACING_MM));
    CbctTrainingTask.trainModel(context, objective, settings.sampling, settings.training);
  }
}
