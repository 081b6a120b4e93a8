package cuspid.swinunetr;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.dataset.VolumeCohort;
import cuspid.nn.training.TrainingPipeline;
import cuspid.nn.training.TrainingSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Trains a volume segmenter for the eight incisors on labelled CBCT. */
public final class VolumeTrainingNode implements GatherNode<VolumeTrainingNode.Settings> {
  static final Input<Volume> VOLUME = Input.of("volume", Volume.class);
  static final Input<LabelMap> LABELS = Input.of("labels", LabelMap.class);

  record Settings(
      @Setting(value = "swin-unetr", help = "Network architecture; ignored with start")
          SegmenterConfig.NetworkArchitecture architecture,
      @Setting(
              value = "compact",
              help = "Network size: compact for a CPU, or the published size for a GPU")
          SegmenterConfig.SizePreset preset,
      @Setting(
              value = "64",
              min = 32,
              max = 256,
              unit = "voxels",
              help = "Patch size along each axis, a multiple of 32")
          int side,
      @Setting(
              value = "0.4",
              min = 0.15,
              max = 2,
              unit = "mm",
              help = "Voxel size of the network's input")
          double spacing,
      TrainingSettings training) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "swinunetr.train",
            Settings.class,
            "Trains Swin-UNETR, UNETR or a 3D U-Net to segment the incisors in CBCT")
        .citing(SegmenterConfig.CITATION)
        .in(VOLUME, LABELS)
        .out(TrainingPipeline.MODEL, TrainingPipeline.CURVES);
  }

  @Override
  public List<Problem> check(Settings settings) {
    List<Problem> problems = new ArrayList<>();
    if (settings.side % 32 != 0) {
      problems.add(
          new Problem("side", settings.side + " is not a multiple of 32", "Use 32, 64 or 96."));
    }
    return problems;
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    SegmenterConfig config =
        settings
            .training
            .start()
            .map(SegmenterConfig::of)
            .orElse(
                SegmenterConfig.of(
                    settings.architecture, settings.preset, settings.side, settings.spacing));
    if (!config.hasLocator()) {
      throw new CuspidException("start must be a model trained by swinunetr.train");
    }
    List<Case> cases = new ArrayList<>();
    List<String> hashes = new ArrayList<>();
    List<TrainingVolume> cachedVolumes = new ArrayList<>();
    // Volumes that do not fit into half the heap are reloaded on each access.
    long remainingBytes = Runtime.getRuntime().maxMemory() / 2;
    for (Case subject : context.cases()) {
      context.progress().checkCancelled();
      try {
        LabelMap labels = context.results(LABELS, subject).getFirst().value();
        Volume volume = context.results(VOLUME, subject).getFirst().value();
        TrainingVolume trainingVolume = TrainingVolume.of(volume, labels, config.teeth());
        hashes.add(VolumeCohort.computeContentHash(volume));
        cases.add(subject);
        remainingBytes -= trainingVolume.getByteSize();
        if (remainingBytes >= 0) {
          cachedVolumes.add(trainingVolume);
        }
      } catch (CuspidException e) {
        context.note(subject.id() + " was excluded from training: " + e.getMessage());
      }
    }
    IntFunction<TrainingVolume> volumeLoader =
        index ->
            index < cachedVolumes.size()
                ? cachedVolumes.get(index)
                : TrainingVolume.of(
                    context.results(VOLUME, cases.get(index)).getFirst().value(),
                    context.results(LABELS, cases.get(index)).getFirst().value(),
                    config.teeth());
    TrainingPipeline.run(
        context,
        settings.training,
        cases,
        hashes,
        config.toModelSpec(),
        new IncisorTrainingTask(config, new IncisorNet(config), volumeLoader));
  }
}
