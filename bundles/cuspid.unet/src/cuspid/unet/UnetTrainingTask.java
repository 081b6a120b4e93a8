package cuspid.unet;

import cuspid.api.Progress;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.Tooth;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.dental.arch.LabelledArch;
import cuspid.dental.augmentation.ArchAugmentation;
import cuspid.geometry.SurfaceSampler;
import cuspid.networks.ArchDataset;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.training.TrainingTask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Trains a network to segment the crown in a jittered box, which simulates detector error. */
record UnetTrainingTask(ArchDataset cohort, CrownSegmentationNetwork network, int teethPerCase)
    implements TrainingTask<TrainingSample> {

  @Override
  public List<TrainingSample> createSamples(
      int caseIndex, RandomGenerator random, boolean augment) {
    LabelledArch arch = cohort.getArch(caseIndex);
    List<ToothBox> originalBoxes = List.of();
    if (augment) {
      ArchAugmentation augmentation =
          ArchAugmentation.of(arch, random).deformArch(0.13).perturbPose(6, 14, 0);
      originalBoxes = augmentation.getArch().computeBoundingBoxes();
      arch =
          augmentation
              .extractTeeth(0.25)
              .addCrowding(0.25)
              .occludeTeeth(0.35)
              .addBlurAndNoise(0.3)
              .trimGingiva(0.3)
              .addModelBase(0.1)
              .getArch();
    }
    List<ToothBox> boxes = new ArrayList<>(arch.computeBoundingBoxes());
    // Terminal teeth are oversampled: they are the hardest, being partially erupted or partially
    // scanned.
    if (!boxes.isEmpty()) {
      boxes.addAll(List.of(boxes.getFirst(), boxes.getLast()));
    }
    SurfaceSampler surface = SurfaceSampler.of(arch.mesh());
    boxes.addAll(findEmptyBoxes(originalBoxes, boxes));
    Collections.shuffle(boxes, random);
    List<TrainingSample> samples = new ArrayList<>();
    for (ToothBox box : boxes.subList(0, Math.min(teethPerCase, boxes.size()))) {
      TrainingSample sample =
          network.createTrainingSample(
              surface, arch.labels(), augment ? jitterBox(box, random) : box);
      if (sample.crop().faces().length > 0) {
        samples.add(sample);
      }
    }
    return samples;
  }

  /**
   * Negative samples: boxes on the gingiva at extraction sites, whose ground truth has no crown.
   */
  private static List<ToothBox> findEmptyBoxes(
      List<ToothBox> originalBoxes, List<ToothBox> currentBoxes) {
    return originalBoxes.stream()
        .filter(original ->
            currentBoxes.stream()
                .noneMatch(b -> b.fdi() == original.fdi() || b.computeIou(original) > 0.2))
        .toList();
  }

  private static ToothBox jitterBox(ToothBox box, RandomGenerator random) {
    double jitterScale =
        Math.min(box.getWidth(), box.getHeight()) * (random.nextInt(5) == 0 ? 0.11 : 0.04);
    double[] offsets = random.doubles(4, -1.7, 1.7).map(factor -> factor * jitterScale).toArray();
    return new ToothBox(
        box.fdi(),
        1,
        box.xMin() + offsets[0],
        box.yMin() + offsets[1],
        box.xMax() + offsets[2],
        box.yMax() + offsets[3],
        box.positions());
  }

  @Override
  public Tensor computeLoss(List<TrainingSample> batch) {
    return network.computeLoss(batch);
  }

  /** Area-weighted Dice in the ground truth boxes, which excludes detection errors. */
  @Override
  public Map<String, Double> computeScores(List<Integer> validation, ComputeConfig compute) {
    double diceSum = 0;
    int count = 0;
    for (int caseIndex : validation) {
      LabelledArch arch = cohort.getArch(caseIndex);
      Scan scan = Scan.of(arch.mesh()).withOrientation(Pose.IDENTITY, arch.jaw(), false);
      var boxes =
          new ToothBoxes(
              scan,
              arch.computeBoundingBoxes().stream().map(box -> box.withPadding(1)).toList(),
              1);
      ToothLabels predicted = CrownInferer.segmentCrowns(network, boxes, compute, Progress.NONE);
      float[] areas = arch.mesh().faceAreas();
      for (Tooth tooth : arch.getTeeth()) {
        double intersection =
            IntStream.of(arch.getFaceIndices(tooth.fdi()))
                .filter(face -> predicted.faces()[face] == tooth.fdi())
                .mapToDouble(face -> areas[face])
                .sum();
        diceSum +=
            2
                * intersection
                / (tooth.area() + predicted.tooth(tooth.fdi()).map(Tooth::area).orElse(0.0));
        count++;
      }
    }
    return Map.of("dice_in_reference_boxes", diceSum / count);
  }
}
