package cuspid.numbering;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.NodeSpec;
import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Tooth;
import cuspid.data.Vec3;
import cuspid.dental.arch.LabelledArch;
import cuspid.dental.augmentation.ArchAugmentation;
import cuspid.geometry.MeshOperations;
import cuspid.networks.ArchDataset;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.training.LossFunctions;
import cuspid.nn.training.TrainingSettings;
import cuspid.nn.training.TrainingTask;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Trains the network that classifies tooth types from crown shape. */
public final class ToothShapeTrainingNode implements GatherNode<TrainingSettings> {
  @Override
  public NodeSpec<TrainingSettings> spec() {
    return ArchDataset.createNodeSpec(
        "teeth.train_shapes", TrainingSettings.class, "Trains the shape network of teeth.number");
  }

  @Override
  public void run(TrainingSettings settings, GatherContext context) throws IOException {
    var cohort = new ArchDataset(context);
    cohort.trainModel(
        settings,
        ToothShapeNetwork.MODEL_SPEC,
        new ShapeTrainingTask(cohort, new ToothShapeNetwork()));
  }

  private record CrownShapeSample(List<float[]> views, int classIndex) {}

  private record ShapeTrainingTask(ArchDataset cohort, ToothShapeNetwork network)
      implements TrainingTask<CrownShapeSample> {
    @Override
    public List<CrownShapeSample> createSamples(
        int caseIndex, RandomGenerator random, boolean augment) {
      LabelledArch arch = cohort.getArch(caseIndex).removeMisnumberedQuadrants();
      if (augment) {
        arch =
            ArchAugmentation.of(arch, random)
                .addAttrition(0.3)
                .addBlurAndNoise(0.35)
                .deformArch(0.1)
                .scaleArch(0.06)
                .decimateMesh(0.2)
                .getArch();
      }
      List<CrownShapeSample> samples = new ArrayList<>();
      for (Tooth tooth : arch.getTeeth()) {
        Mesh crown =
            MeshOperations.extractSubmesh(arch.mesh(), arch.getFaceIndices(tooth.fdi()))
                .transformTo(ToothShapeNetwork.createCrownFrame(tooth.centre()));
        samples.add(
            new CrownShapeSample(
                ToothShapeNetwork.renderViews(augment ? augmentCrown(crown, random) : crown),
                ToothShapeNetwork.getClassIndex(arch.jaw(), Fdi.type(tooth.fdi()))));
      }
      return samples;
    }

    /**
     * Applies random tip and rotation, occasionally large, and occasionally simulates partial
     * eruption.
     */
    private static Mesh augmentCrown(Mesh crown, RandomGenerator random) {
      double magnitude = random.nextInt(5) == 0 ? 2.5 : 1;
      Pose jitter = ArchAugmentation.samplePoseJitter(random, 6 * magnitude, 11 * magnitude, 0.4);
      Mesh transformed =
          crown.transformTo(
              new Pose(jitter.origin(), jitter.y(), jitter.z(), random.nextDouble(0.95, 1.05)));
      if (random.nextInt(4) > 0) {
        return transformed;
      }
      Vec3 up = ArchAugmentation.samplePoseJitter(random, 15, 0, 0).z();
      double cutHeight = random.nextDouble(-4, -0.5);
      return MeshOperations.extractSubmesh(
          transformed,
          IntStream.range(0, transformed.faceCount())
              .filter(f -> transformed.corner(f, 0).dot(up) > cutHeight)
              .toArray());
    }

    @Override
    public Tensor computeLoss(List<CrownShapeSample> batch) {
      Tensor logits = network.forward(batch.stream().map(CrownShapeSample::views).toList());
      Tensor targets =
          Tensor.indices(batch.stream().mapToInt(CrownShapeSample::classIndex).toArray());
      return LossFunctions.computeCrossEntropy(logits, targets, 0.02).mean();
    }

    @Override
    public Map<String, Double> computeScores(List<Integer> validation, ComputeConfig compute) {
      double correctCount = 0;
      int toothCount = 0;
      for (int caseIndex : validation) {
        LabelledArch arch = cohort.getArch(caseIndex).removeMisnumberedQuadrants();
        List<Tooth> teeth = arch.getTeeth();
        List<float[]> probabilities =
            teeth.isEmpty() ? List.of() : network.classifyTeeth(arch, teeth, compute);
        for (int i = 0; i < teeth.size(); i++, toothCount++) {
          correctCount +=
              probabilities
                          .get(i)[
                          ToothShapeNetwork.getClassIndex(arch.jaw(), Fdi.type(teeth.get(i).fdi()))]
                      > 0.5
                  ? 1
                  : 0;
        }
      }
      return Map.of("type_and_jaw_accuracy", correctCount / toothCount);
    }
  }
}
