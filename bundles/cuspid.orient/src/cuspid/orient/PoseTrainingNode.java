package cuspid.orient;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.NodeSpec;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.dental.arch.LabelledArch;
import cuspid.dental.augmentation.ArchAugmentation;
import cuspid.geometry.PrincipalAxes;
import cuspid.networks.ArchDataset;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.training.LossFunctions;
import cuspid.nn.training.TrainingSettings;
import cuspid.nn.training.TrainingTask;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Trains the network that estimates a scan's pose. */
public final class PoseTrainingNode implements GatherNode<TrainingSettings> {
  @Override
  public NodeSpec<TrainingSettings> spec() {
    return ArchDataset.createNodeSpec(
        "orient.train_pose", TrainingSettings.class, "Trains the pose network of scan.orient");
  }

  @Override
  public void run(TrainingSettings settings, GatherContext context) throws IOException {
    var cohort = new ArchDataset(context);
    cohort.trainModel(
        settings,
        PoseRegressionNetwork.MODEL_SPEC,
        new PoseTrainingTask(cohort, new PoseRegressionNetwork()));
  }

  private record PoseSample(float[] grid, float[] target) {
    /**
     * The cloud is in the arch frame, so the target is that frame relative to {@code initialPose}.
     */
    static PoseSample of(ScanPointCloud cloud, Pose initialPose) {
      float[] target = new float[9];
      initialPose.rotate(Vec3.Z).writeTo(target, 0);
      initialPose.rotate(Vec3.Y).writeTo(target, 1);
      initialPose
          .apply(Vec3.ZERO)
          .times(1 / PoseRegressionNetwork.ORIGIN_SCALE_MM)
          .writeTo(target, 2);
      return new PoseSample(PoseRegressionNetwork.voxelise(cloud, initialPose), target);
    }
  }

  private record PoseTrainingTask(ArchDataset cohort, PoseRegressionNetwork network)
      implements TrainingTask<PoseSample> {
    @Override
    public List<PoseSample> createSamples(int caseIndex, RandomGenerator random, boolean augment) {
      LabelledArch arch = cohort.getArch(caseIndex);
      if (augment) {
        arch =
            ArchAugmentation.of(arch, random)
                .extractTeeth(0.2)
                .addToothLoss(0.08)
                .trimGingiva(0.4)
                .cropPartialArch(0.45)
                .addModelBase(0.35)
                .deformArch(0.14)
                .getArch();
      }
      ScanPointCloud cloud = ScanPointCloud.of(arch.mesh());
      PrincipalAxes axes = cloud.computePrincipalAxes();
      Pose randomPose =
          Pose.of(
              axes.centroid(),
              ArchAugmentation.sampleDirection(random),
              ArchAugmentation.sampleDirection(random),
              1);
      return Stream.of(
              sampleAxisAlignedPose(axes, random),
              random.nextInt(3) == 0 ? randomPose : sampleAxisAlignedPose(axes, random),
              ArchAugmentation.samplePoseJitter(random, 20, 40, 6),
              ArchAugmentation.samplePoseJitter(random, 6, 10, 3))
          .map(initialPose -> PoseSample.of(cloud, initialPose))
          .toList();
    }

    /** An initialisation like those of {@link PoseSearch}. */
    private static Pose sampleAxisAlignedPose(PrincipalAxes axes, RandomGenerator random) {
      Vec3 forward = axes.axes().get(random.nextInt(2)).times(random.nextBoolean() ? 1 : -1);
      Vec3 up = axes.axes().getLast().times(random.nextBoolean() ? 1 : -1);
      return Pose.of(axes.centroid(), forward, up, 1)
          .andThen(ArchAugmentation.samplePoseJitter(random, 3, 5, 1));
    }

    @Override
    public Tensor computeLoss(List<PoseSample> batch) {
      Tensor predicted = network.forward(batch.stream().map(PoseSample::grid).toList());
      Tensor targets = Tensor.stack(batch.stream().map(PoseSample::target).toList(), 9);
      return LossFunctions.computeCharbonnierLoss(predicted.reshape(-1, 3), targets.reshape(-1, 3))
          .mean();
    }

    @Override
    public Map<String, Double> computeScores(List<Integer> validation, ComputeConfig compute) {
      double meanTilt = 0;
      double maxAxisError = 0;
      for (int caseIndex : validation) {
        ScanPointCloud cloud = ScanPointCloud.of(cohort.getArch(caseIndex).mesh());
        Pose predictedPose =
            PoseSearch.findPoses(network, cloud, cloud.computePrincipalAxes(), 1, compute)
                .getFirst();
        meanTilt += Math.toDegrees(Math.acos(predictedPose.z().z())) / validation.size();
        maxAxisError =
            Math.max(
                maxAxisError,
                Math.toDegrees(Math.acos(Math.min(predictedPose.z().z(), predictedPose.y().y()))));
      }
      return Map.of("mean_tilt_degrees", meanTilt, "worst_axis_degrees", maxAxisError);
    }
  }
}
