package cuspid.numbering;

import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.Pose;
import cuspid.data.Tooth;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.arch.LabelledArch;
import cuspid.dental.arch.OcclusalImage;
import cuspid.geometry.MeshOperations;
import cuspid.networks.ArchDataset;
import cuspid.networks.Encoders;
import cuspid.nn.Activation;
import cuspid.nn.ComputeConfig;
import cuspid.nn.ConvNorm;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.Linear;
import cuspid.nn.Module;
import cuspid.nn.Sequential;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.training.ModelSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Classifies a tooth's type from four views of its isolated crown. */
final class ToothShapeNetwork extends Module {
  static final String TASK = "tooth-shape";
  static final ModelSpec MODEL_SPEC =
      new ModelSpec(TASK, "crown-views", Map.of(), ArchDataset.INPUT_TYPE);

  static final int TYPE_COUNT = 8;
  private static final int VIEW_COUNT = 4;
  private static final int IMAGE_SIZE = 32;
  private static final double PIXEL_SIZE_MM = 0.44;

  private final Layer stem =
      child("first", new ConvNorm(new ConvSpec(2, OcclusalImage.CHANNEL_COUNT, 16, 3, 1)));
  private final Layer encoder = child("encoder", Encoders.stack(2, 16, 32, 32, 48, 48, 64, 80));
  private final Layer head =
      child(
          "head",
          new Sequential(
              new Linear(VIEW_COUNT * 80 * 4, 96, Activation.RELU),
              new Linear(96, 2 * TYPE_COUNT, Activation.NONE)));

  static ToothShapeNetwork loadModel(Model model, ComputeConfig compute) {
    var network = new ToothShapeNetwork();
    network.load(compute, model.requireTask(TASK));
    return network;
  }

  /** The class index of a jaw and tooth type. */
  static int getClassIndex(Jaw jaw, int type) {
    return jaw.ordinal() * TYPE_COUNT + type - 1;
  }

  /** A frame at a crown's centre, with y in the labial or buccal direction. */
  static Pose createCrownFrame(Vec3 centre) {
    return Pose.of(
        centre,
        ArchCurve.getBuccalDirection(ArchCurve.projectToArcLength(centre.x(), centre.y())),
        Vec3.Z,
        1);
  }

  /** The occlusal, buccal, lingual and one proximal view of a crown that is in its own frame. */
  static List<float[]> renderViews(Mesh crown) {
    return Stream.of(Vec3.Z, Vec3.Y, Vec3.Y.times(-1), Vec3.X)
        .map(viewDirection ->
            new Pose(Vec3.ZERO, viewDirection.equals(Vec3.Z) ? Vec3.Y : Vec3.Z, viewDirection, 1))
        .map(camera ->
            OcclusalImage.of(crown.transformTo(camera), IMAGE_SIZE, PIXEL_SIZE_MM).channels())
        .toList();
  }

  /** A row of logits for each crown. */
  Tensor forward(List<List<float[]>> crowns) {
    List<float[]> views = crowns.stream().flatMap(List::stream).toList();
    Tensor images = SpatialOps.stackChannelsFirst(views, IMAGE_SIZE, OcclusalImage.CHANNEL_COUNT);
    return head.forward(encoder.forward(stem.forward(images)).reshape(-1, VIEW_COUNT * 80 * 4));
  }

  /**
   * For each tooth, the probability of each {@link #getClassIndex class}, with mirror test-time
   * augmentation.
   */
  List<float[]> classifyTeeth(LabelledArch arch, List<Tooth> teeth, ComputeConfig compute) {
    List<List<float[]>> crowns = new ArrayList<>();
    for (Tooth tooth : teeth) {
      Mesh crown =
          MeshOperations.extractSubmesh(arch.mesh(), arch.getFaceIndices(tooth.fdi()))
              .transformTo(createCrownFrame(tooth.centre()));
      crowns.add(renderViews(crown));
      crowns.add(renderViews(MeshOperations.mirrorX(crown)));
    }
    try (TensorScope _ = compute.openInferenceScope()) {
      float[] probabilities =
          forward(crowns).reshape(-1, 2, 2 * TYPE_COUNT).sum(1).times(0.5).softmax(1).floats();
      return IntStream.range(0, teeth.size())
          .mapToObj(
              i -> Arrays.copyOfRange(probabilities, i * 2 * TYPE_COUNT, (i + 1) * 2 * TYPE_COUNT))
          .toList();
    }
  }
}
