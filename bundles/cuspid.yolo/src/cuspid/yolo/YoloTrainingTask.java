package cuspid.yolo;

import cuspid.data.Fdi;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.Table;
import cuspid.data.ToothBox;
import cuspid.dental.arch.LabelledArch;
import cuspid.dental.augmentation.ArchAugmentation;
import cuspid.dental.labels.BoxSettings;
import cuspid.dental.labels.DetectionPostprocessor;
import cuspid.networks.ArchDataset;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.training.TrainingTask;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Trains YOLOv8 on the bounding boxes of labelled crowns. */
final class YoloTrainingTask implements TrainingTask<DetectionSample> {
  private final ArchDataset cohort;
  private final ToothDetector detector;
  private final YoloTrainingNode.Settings settings;
  private final DetectionMetrics metrics = new DetectionMetrics();

  YoloTrainingTask(ArchDataset cohort, ToothDetector detector, YoloTrainingNode.Settings settings) {
    this.cohort = cohort;
    this.detector = detector;
    this.settings = settings;
  }

  @Override
  public YoloNetwork network() {
    return detector.network();
  }

  @Override
  public List<DetectionSample> createSamples(
      int caseIndex, RandomGenerator random, boolean augment) {
    LabelledArch arch = cohort.getArch(caseIndex);
    if (!augment) {
      return List.of(createSample(arch));
    }
    if (settings.augmentation() == YoloTrainingNode.YoloAugmentationMode.PAPER) {
      return List.of(
          PaperAugmentation.jitterIntensity(
              createSample(PaperAugmentation.rotateArch(arch, random)), random));
    }
    // The pose error of a partial scan is larger than that of a complete arch.
    boolean partial = random.nextInt(6) == 0;
    return List.of(
        createSample(
            ArchAugmentation.of(arch.removeMisnumberedQuadrants(), random)
                .addThirdMolars(0.2)
                .extractTeeth(0.5)
                .addToothLoss(0.08)
                .addCrowding(0.4)
                .addAttrition(0.2)
                .addSpacing(0.15)
                .occludeTeeth(0.4)
                .addBlurAndNoise(0.3)
                .trimGingiva(0.35)
                .cropPartialArch(partial ? 1 : 0)
                .addModelBase(0.2)
                .addHoles(0.15)
                .deformArch(0.13)
                .perturbPose(partial ? 6 : 4, partial ? 14 : 7, partial ? 3 : 1.5)
                .getArch()));
  }

  @Override
  public List<DetectionSample> augmentBatch(
      List<DetectionSample> batch, int epochsLeft, RandomGenerator random) {
    return settings.augmentation() == YoloTrainingNode.YoloAugmentationMode.PAPER
            && epochsLeft >= PaperAugmentation.CLOSE_MOSAIC_EPOCHS
        ? batch.stream()
            .map(
                first -> PaperAugmentation.createMosaic(first, batch, detector.imageSize(), random))
            .toList()
        : batch;
  }

  private DetectionSample createSample(LabelledArch arch) {
    return new DetectionSample(
        detector.renderInput(arch.mesh()),
        arch.computeBoundingBoxes().stream()
            .map(box ->
                new DetectionSample.GroundTruthBox(
                    detector.toPixelBox(box), Fdi.position(box.fdi())))
            .toList());
  }

  @Override
  public Tensor computeLoss(List<DetectionSample> batch) {
    return YoloLoss.computeLoss(
        detector.network(), batch, detector.imageSize(), settings.classGain());
  }

  @Override
  public Map<String, Double> computeScores(List<Integer> validation, ComputeConfig compute) {
    double minConfidence = Double.parseDouble(BoxSettings.CONFIDENCE);
    double iouThreshold = Double.parseDouble(BoxSettings.OVERLAP);
    for (int caseIndex : validation) {
      LabelledArch arch = cohort.getArch(caseIndex).removeMisnumberedQuadrants();
      Scan scan = Scan.of(arch.mesh()).withOrientation(Pose.IDENTITY, arch.jaw(), false);
      List<ToothBox> detections =
          detector.detectTeeth(arch.mesh(), minConfidence, iouThreshold, compute);
      metrics.addScan(
          arch.computeBoundingBoxes(),
          DetectionPostprocessor.numberBoxes(scan, detections, 0).boxes());
    }
    return metrics.computeMeans();
  }

  /** The validation metrics for each tooth number. */
  Table getMetricsTable() {
    return metrics.toTable();
  }
}
