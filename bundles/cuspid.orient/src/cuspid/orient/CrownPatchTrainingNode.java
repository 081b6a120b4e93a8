package cuspid.orient;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.NodeSpec;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.dental.arch.LabelledArch;
import cuspid.dental.arch.OcclusalImage;
import cuspid.dental.augmentation.ArchAugmentation;
import cuspid.networks.ArchDataset;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.training.TrainingSettings;
import cuspid.nn.training.TrainingTask;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Trains the network that detects crowns and classifies their jaw. */
public final class CrownPatchTrainingNode implements GatherNode<TrainingSettings> {
  @Override
  public NodeSpec<TrainingSettings> spec() {
    return ArchDataset.createNodeSpec(
        "orient.train_crowns",
        TrainingSettings.class,
        "Trains the network with which scan.orient detects crowns and classifies their jaw");
  }

  @Override
  public void run(TrainingSettings settings, GatherContext context) throws IOException {
    var cohort = new ArchDataset(context);
    cohort.trainModel(
        settings,
        CrownPatchNetwork.MODEL_SPEC,
        new CrownPatchTrainingTask(cohort, new CrownPatchNetwork()));
  }

  /** The target is each class's fraction of each patch. */
  private record CrownPatchSample(float[] image, float[] target) {
    static CrownPatchSample of(LabelledArch arch) {
      OcclusalImage image = CrownPatchNetwork.renderInput(arch.mesh());
      int[] faces = image.heightMap().faces();
      int patchesPerRow = CrownPatchNetwork.IMAGE_SIZE / CrownPatchNetwork.STRIDE;
      float[] target = new float[CrownPatchNetwork.CLASS_COUNT * CrownPatchNetwork.PATCH_COUNT];
      for (int pixel = 0; pixel < faces.length; pixel++) {
        // A strided convolution's output is centred on the first pixel of its stride.
        int row =
            Math.min(
                patchesPerRow - 1,
                (pixel / CrownPatchNetwork.IMAGE_SIZE + 4) / CrownPatchNetwork.STRIDE);
        int column =
            Math.min(
                patchesPerRow - 1,
                (pixel % CrownPatchNetwork.IMAGE_SIZE + 4) / CrownPatchNetwork.STRIDE);
        boolean isCrown = faces[pixel] >= 0 && arch.labels()[faces[pixel]] != Fdi.GINGIVA;
        int classIndex = isCrown ? 1 + arch.jaw().ordinal() : 0;
        target[classIndex * CrownPatchNetwork.PATCH_COUNT + row * patchesPerRow + column] +=
            1f / (CrownPatchNetwork.STRIDE * CrownPatchNetwork.STRIDE);
      }
      return new CrownPatchSample(image.channels(), target);
    }

    static CrownPatchSample ofNegative(Mesh negativeMesh) {
      return of(new LabelledArch(negativeMesh, new byte[negativeMesh.faceCount()], Jaw.UPPER));
    }
  }

  private record CrownPatchTrainingTask(ArchDataset cohort, CrownPatchNetwork network)
      implements TrainingTask<CrownPatchSample> {
    @Override
    public List<CrownPatchSample> createSamples(
        int caseIndex, RandomGenerator random, boolean augment) {
      LabelledArch arch = cohort.getArch(caseIndex);
      if (augment) {
        arch =
            ArchAugmentation.of(arch, random)
                .extractTeeth(0.25)
                .addToothLoss(0.15)
                .addCrowding(0.3)
                .addAttrition(0.4)
                .addSpacing(0.3)
                .occludeTeeth(0.2)
                .addBlurAndNoise(0.5)
                .addBlurAndNoise(0.25)
                .decimateMesh(0.3)
                .trimGingiva(0.6)
                .cropPartialArch(0.2)
                .addModelBase(0.3)
                .addHoles(0.15)
                .deformArch(0.14)
                .scaleArch(0.2)
                .perturbPose(7, 20, 2)
                .getArch();
      }
      return List.of(
          random.nextInt(4) > 0
              ? CrownPatchSample.of(arch)
              : CrownPatchSample.ofNegative(createNegativeMesh(arch.mesh(), random)));
    }

    /** A negative sample: a wrong pose, a wrong unit or a non-dental object. */
    private static Mesh createNegativeMesh(Mesh arch, RandomGenerator random) {
      Pose jitter = ArchAugmentation.samplePoseJitter(random, 12, 180, 5);
      return switch (random.nextInt(6)) {
        case 0 ->
            arch.transformTo(new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z.times(-1), 1).andThen(jitter));
        case 1 ->
            arch.transformTo(
                new Pose(Vec3.Z.times(2), jitter.y(), jitter.z(), random.nextDouble(2.2, 3)));
        case 2 ->
            arch.transformTo(
                new Pose(Vec3.ZERO, jitter.y(), jitter.z(), random.nextDouble(0.3, 0.45)));
        default -> NegativeSampleGenerator.generateHeightField(random).transformTo(jitter);
      };
    }

    @Override
    public Tensor computeLoss(List<CrownPatchSample> batch) {
      Tensor logits = network.forward(batch.stream().map(CrownPatchSample::image).toList());
      Tensor targets =
          Tensor.stack(
              batch.stream().map(CrownPatchSample::target).toList(),
              CrownPatchNetwork.CLASS_COUNT,
              CrownPatchNetwork.PATCH_COUNT);
      return logits.logSoftmax(1).times(targets).mean().times(-30);
    }

    @Override
    public Map<String, Double> computeScores(List<Integer> validation, ComputeConfig compute) {
      double correctCount = 0;
      double minMajorityFraction = 1;
      for (int caseIndex : validation) {
        LabelledArch arch = cohort.getArch(caseIndex);
        var crownArea =
            network.estimateCrownArea(CrownPatchNetwork.renderInput(arch.mesh()), compute);
        correctCount += crownArea.getMajorityJaw() == arch.jaw() ? 1 : 0;
        minMajorityFraction = Math.min(minMajorityFraction, crownArea.getMajorityFraction());
      }
      return Map.of(
          "jaw_accuracy", correctCount / validation.size(), "least_agreement", minMajorityFraction);
    }
  }
}
