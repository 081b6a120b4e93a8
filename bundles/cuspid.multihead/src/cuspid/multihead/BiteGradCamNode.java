package cuspid.multihead;

import cuspid.api.Context;
import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Bite;
import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteTrait;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Findings;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Pose;
import cuspid.data.TrainingDataKind;
import cuspid.data.Vec3;
import cuspid.findings.ReportFormat;
import cuspid.geometry.MeshOperations;
import cuspid.io.mesh.MeshFormat;
import cuspid.networks.image.SaliencyMap;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.render.MeshScene;
import cuspid.render.OrthographicCamera;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shows each head's Grad-CAM saliency on its views, and projected onto the scans. */
public final class BiteGradCamNode implements GatherNode<BiteGradCamNode.Settings> {
  static final Input<Bite> BITE = Input.of("bite", Bite.class);
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  private static final int GREY = 0xd8d8d8;
  private static final int WIDTH = 400;

  record Settings(
      BiteClassificationNode.Settings network,
      @Setting(
              help =
                  "The cases to explain; by default the first that were not used for training or validation")
          List<String> show,
      @Setting(value = "2", min = 1, max = 100, help = "The number of cases to explain by default")
          int cases,
      @Setting(
              value = "true",
              help = "Write each jaw as a PLY file coloured by each head's saliency")
          boolean meshes) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "multihead.explain",
            Settings.class,
            "Computes Grad-CAM for each head and view, and projects it onto the scans")
        .citing("Selvaraju et al., ICCV (2017)")
        .in(BITE)
        .out(FINDINGS);
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    Model model = settings.network().model();
    List<Findings.Section> sections = new ArrayList<>();
    try (BiteNetwork network =
        BiteNetwork.loadModel(model, settings.network().on().createComputeConfig(context))) {
      for (Case subject : selectCases(settings, context)) {
        sections.add(
            new Findings.Section(
                "Case " + subject.id(), explainCase(subject, network, settings, context)));
      }
    }
    if (sections.isEmpty()) {
      var emptyNotice =
          new Block.Text(
              "Every bite was used for training or validation. List cases in the show setting.");
      sections.add(new Findings.Section("No cases", List.of(emptyNotice)));
    }
    String caveat =
        TrainingDataKind.isSimulatedOnly(model.card())
            ? "Model " + model.name() + " was trained only on simulated bites."
            : "";
    context.put(FINDINGS, new Findings("Grad-CAM of " + context.name(), caveat, sections));
  }

  private static List<Case> selectCases(Settings settings, GatherContext context) {
    for (String id : settings.show()) {
      if (context.cases().stream().noneMatch(subject -> subject.id().equals(id))) {
        throw new CuspidException("show names the case " + id + ", which does not exist");
      }
    }
    ModelCard card = settings.network().model().card();
    Stream<Case> validCases =
        context.cases().stream()
            .filter(candidate -> context.results(BITE, candidate).getFirst().failure().isEmpty());
    return settings.show().isEmpty()
        ? validCases
            .filter(candidate ->
                !card.includesCase(candidate, "")
                    && !card.includesCase(candidate, getBite(candidate, context).contentHash()))
            .limit(settings.cases())
            .toList()
        : validCases.filter(candidate -> settings.show().contains(candidate.id())).toList();
  }

  private static Bite getBite(Case subject, GatherContext context) {
    return context.results(BITE, subject).getFirst().value();
  }

  private static List<Block> explainCase(
      Case subject, BiteNetwork network, Settings settings, GatherContext context)
      throws IOException {
    Bite bite = getBite(subject, context);
    Mesh upper = bite.getMesh(Jaw.UPPER);
    Mesh lower = bite.getMesh(Jaw.LOWER);
    MultiViewRenderer renderer = network.config.renderer();
    MultiViewRenderer reportRenderer =
        new MultiViewRenderer(WIDTH, WIDTH * renderer.height() / renderer.width());
    Map<CameraView, int[]> views =
        reportRenderer.renderViews(upper, lower, network.config.getCameraViews());
    List<Block> blocks = new ArrayList<>();
    try (TensorScope _ =
        settings.network().on().createComputeConfig(context).openInferenceScope()) {
      Tensor features = network.extractFeatures(network.renderViews(bite));
      BiteDiagnosis diagnosis =
          BiteClassificationNode.createDiagnosis(
              network.predictProbabilities(features), settings.network().model());
      // The engine cannot filter a class out of a title, so this node asks.
      boolean graded =
          Stream.concat(
                  Stream.of(settings.network().model()),
                  context.results(BITE, subject).getFirst().appliedModels().stream())
              .allMatch(model -> TrainingDataKind.of(model.card()).permitsGrading(subject));
      if (!graded) {
        blocks.add(
            new Block.Notice(
                "No class is given: a model was trained only on simulated data, and this bite is real."));
      }
      diagnosis.notes().forEach(note -> blocks.add(new Block.Notice(note)));
      for (BiteTrait trait : network.config.heads().keySet()) {
        context.progress().checkCancelled();
        HeadSaliency saliency =
            HeadSaliency.of(network, features, trait, diagnosis.getPredictedClass(trait));
        List<Block.Image> images = new ArrayList<>();
        saliency
            .maps()
            .forEach((cameraView, saliencyValues) ->
                images.add(
                    new Block.Image(
                        cameraView.getKey() + " view",
                        saliencyValues
                            .overlayOn(reportRenderer.getImage(views, cameraView))
                            .toPng())));
        float[] saliencyValues = saliency.projectOntoFaces(upper, lower);
        int[] colours =
            IntStream.range(0, saliencyValues.length)
                .map(face -> SaliencyMap.blendColour(GREY, saliencyValues[face]))
                .toArray();
        images.add(
            new Block.Image(
                "projected onto the scans",
                renderObliqueView(
                    MeshOperations.concatenate(upper, lower), colours, trait, reportRenderer)));
        List<Block.Swatch> legend =
            List.of(
                new Block.Swatch(SaliencyMap.blendColour(GREY, 0.3), "low saliency"),
                new Block.Swatch(SaliencyMap.blendColour(GREY, 1), "high saliency"));
        blocks.add(
            new Block.Gallery(
                graded ? formatTitle(trait, diagnosis) : trait.getTitle(), images, legend));
        if (settings.meshes()) {
          String stem = "grad-cam/" + subject.id() + "." + trait.getKey();
          writeColouredMesh(
              stem, bite, Jaw.UPPER, Arrays.copyOf(colours, upper.faceCount()), context);
          writeColouredMesh(
              stem,
              bite,
              Jaw.LOWER,
              Arrays.copyOfRange(colours, upper.faceCount(), colours.length),
              context);
        }
      }
    }
    return blocks;
  }

  private static String formatTitle(BiteTrait trait, BiteDiagnosis diagnosis) {
    String label = trait.getClassName(diagnosis.classes());
    return label.isEmpty()
        ? trait.getTitle()
        : trait.getTitle()
            + ": "
            + label
            + " ("
            + ReportFormat.formatNumber(
                diagnosis.getProbabilities(trait)[diagnosis.getPredictedClass(trait)], 2)
            + ")";
  }

  private static byte[] renderObliqueView(
      Mesh bothJaws, int[] colours, BiteTrait trait, MultiViewRenderer renderer) {
    Pose view = Pose.of(Vec3.ZERO, Vec3.Z, new Vec3(trait == BiteTrait.LEFT ? -1 : 1, 1, 0), 1);
    return MeshScene.of(bothJaws, colours)
        .renderImage(
            new OrthographicCamera(
                view,
                renderer.width(),
                renderer.height(),
                renderer.createCamera(CameraView.FRONT).pixelSize()))
        .toPng();
  }

  private static void writeColouredMesh(
      String stem, Bite bite, Jaw jaw, int[] colours, Context context) throws IOException {
    Mesh mesh = bite.getScan(jaw).mesh();
    context.write(
        stem + "." + jaw.label() + ".ply",
        out -> MeshFormat.PLY.writeMesh(mesh, new byte[0], colours, out));
  }
}
