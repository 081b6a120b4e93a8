package cuspid.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Context;
import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.Node;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.api.StopRun;
import cuspid.api.TrainingCases;
import cuspid.data.AestheticGrade;
import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteTrait;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Findings;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.LabelProvenance;
import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.ModelCard.Seen;
import cuspid.data.ModelCard.SyntheticImages;
import cuspid.data.ModelCard.Training;
import cuspid.data.Resorption;
import cuspid.data.Scan;
import cuspid.data.Sha256;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.engine.catalogue.BundleOrigin;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.ModelRegistry;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.ExperimentRun;
import cuspid.io.ModelFiles;
import cuspid.model.ExperimentFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Runs third-party nodes that know nothing of the policy on one case, a volume of one voxel. */
class PolicyTest {
  private static final VoxelGrid GRID = new VoxelGrid(1, 1, 1, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);
  private static final float VOXEL = 7;
  private static final String VOLUME_HASH =
      Sha256.of(ByteBuffer.allocate(4).putFloat(VOXEL).array());
  private static final Training SIMULATED = new Training("phantoms", true, List.of());
  private static final String DISCLOSURE = "model net was trained only on simulated data";
  private static final String REFUSAL = DISCLOSURE + ", so it grades no real patient";

  private static final Input<Volume> VOLUME_IN = Input.of("volume", Volume.class);
  private static final Input<LabelMap> LABELS_IN = Input.of("labels", LabelMap.class);
  private static final Input<Object> VALUE_IN = Input.of("value", Object.class);
  private static final Output<Volume> VOLUME = Output.of("volume", Volume.class);
  private static final Output<LabelMap> LABELS = Output.of("labels", LabelMap.class);
  private static final Output<Object> VALUE = Output.of("value", Object.class);
  private static final Output<Long> COUNT = Output.of("count", Long.class);
  private static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  @TempDir Path directory;

  private final Map<String, Supplier<NodeType>> nodes = new HashMap<>();
  private final Map<String, Observation> observations = new ConcurrentHashMap<>();
  private final AtomicInteger graderCallCount = new AtomicInteger();
  private Object graderOutput = AestheticGrade.of(8);
  private int runCount;

  record SourceSettings(@Setting(help = "Data set", value = "clinic") String dataSet) {}

  record ModelSettings(@Setting(help = "Model") Model model) {}

  record DefaultSettings(@Setting(help = "Model", value = "./net") Model model) {}

  record GraderSettings(@Setting(help = "Score only", value = "false") boolean scoreOnly) {}

  record ScorerSettings(@Setting(help = "Allow", value = "false") boolean allowTrainingCases) {}

  record ProbeSettings(@Setting(help = "Defeats the cache") int runIndex) {}

  record CustomAssessment(String comment, List<AestheticGrade> grades) {}

  /** What a downstream node received: the value, or else the failure. */
  private record Observation(Object value, List<String> notes) {}

  @BeforeEach
  void registerNodes() {
    addNode(new VolumeSource());
    addCaseNode(
        NodeSpec.of("segment", ModelSettings.class, "").in(VOLUME_IN).out(LABELS),
        (_, context) -> context.put(LABELS, new LabelMap(GRID, new byte[] {11})));
    addCaseNode(
        NodeSpec.of("grade", GraderSettings.class, "")
            .in(LABELS_IN, Input.optional("extra", Volume.class))
            .out(VALUE, COUNT),
        (_, context) -> {
          graderCallCount.incrementAndGet();
          context.put(VALUE, graderOutput);
          context.put(COUNT, 1L);
        });
    addGatherNode(
        NodeSpec.of("probe", ProbeSettings.class, "").in(VALUE_IN),
        (_, context) -> recordObservation(context, VALUE_IN));
  }

  @Test
  void aGradeForARealCaseIsWithheldAndOtherOutputsAreKept() throws IOException {
    for (int pass = 0; pass < 2; pass++) {
      runExperiment(
          SIMULATED,
          "clinic",
          "grades: {use: grade, in: {labels: outlines}}",
          createProbe("grade", "grades.value"),
          createProbe("count", "grades.count"));
      assertEquals("grades: " + REFUSAL, getValue("grade"));
      assertEquals(new Observation(1L, List.of(DISCLOSURE)), observations.get("count"));
    }
    assertEquals(1, graderCallCount.get(), "the second pass reads the cache");
  }

  @Test
  void aGradeInsideACustomRecordIsWithheld() throws IOException {
    graderOutput = new CustomAssessment("", List.of(AestheticGrade.of(8)));
    assertEquals("grades: " + REFUSAL, runGrader(SIMULATED, "clinic"));
  }

  @Test
  void aDiagnosisLosesItsClassesButCanBeScored() throws IOException {
    graderOutput =
        new BiteDiagnosis(
            BiteTrait.toBiteClasses(_ -> 1), null, Map.of(), Set.of(), List.of("class II"));
    var diagnosis = (BiteDiagnosis) runGrader(SIMULATED, "clinic");
    assertEquals(BiteTrait.toBiteClasses(_ -> BiteTrait.UNKNOWN), diagnosis.classes());
    assertEquals(1, diagnosis.getPredictedClass(BiteTrait.RIGHT));
    assertEquals(
        List.of(
            "No class is given: model net was trained only on simulated bites, and this bite is real."),
        diagnosis.notes());
  }

  @Test
  void aResorptionLosesItsGradesAndKeepsItsMeasurements() throws IOException {
    var tooth = new Resorption.Change(11, 23.0, 20.0, 3.0, 9.0, 0.1, 0.0, null, null, null);
    graderOutput = new Resorption(List.of(tooth), List.of());
    Resorption.Change filtered = ((Resorption) runGrader(SIMULATED, "clinic")).teeth().getFirst();
    assertNull(filtered.getGrade());
    assertEquals(3.0, filtered.loss());
  }

  @Test
  void aGradeIsIssuedForASimulatedCaseOrByAModelOfRealData() throws IOException {
    assertEquals(graderOutput, runGrader(SIMULATED, "simulated"));
    assertEquals(List.of(DISCLOSURE), observations.get("grade").notes());
    assertEquals(graderOutput, runGrader(new Training("patients", false, List.of()), "clinic"));
    assertEquals(List.of(), observations.get("grade").notes());
    assertEquals("grades: " + REFUSAL, runGrader(SIMULATED, "unverified-simulated"));
  }

  @Test
  void oneRealSourceMakesACaseReal() throws IOException {
    runExperiment(
        SIMULATED,
        "simulated",
        "real: {use: volumes}",
        "grades: {use: grade, in: {labels: outlines, extra: real}}",
        createProbe("grade", "grades"));
    assertEquals("grades: " + REFUSAL, getValue("grade"));
  }

  @Test
  void aModelOfSyntheticImagesGradesOnceItHasScoresOnRealImages() throws IOException {
    var unscored = new Training("renders", false, List.of(), new SyntheticImages(12, null));
    assertEquals("grades: " + REFUSAL, runGrader(unscored, "clinic"));
    var scored =
        new Training("renders", true, List.of(), new SyntheticImages(12, Map.of("accuracy", 0.75)));
    assertEquals(graderOutput, runGrader(scored, "clinic"));
    assertEquals(
        List.of("model net was trained on synthetic images and scored on 12 real ones"),
        observations.get("grade").notes());
  }

  @Test
  void onlyAModelThatMayGradeRealCasesMayBeADefault() throws IOException {
    addCaseNode(
        NodeSpec.of("default", DefaultSettings.class, "").in(VOLUME_IN).out(COUNT),
        (_, context) -> context.put(COUNT, 2L));
    String step = "counts: {use: default, in: {volume: cases}}";
    String message =
        assertThrows(CuspidException.class, () -> runExperiment(SIMULATED, "clinic", step))
            .getMessage();
    assertTrue(message.contains("only on simulated data"), message);
    var scored =
        new Training("renders", true, List.of(), new SyntheticImages(12, Map.of("accuracy", 0.75)));
    runExperiment(scored, "clinic", step, createProbe("count", "counts"));
    assertEquals(2L, getValue("count"));
  }

  @Test
  void aScoreOnlyGradeReachesOnlyScoringNodes() throws IOException {
    addGatherNode(
        NodeSpec.of("score", ProbeSettings.class, "")
            .in(VALUE_IN, Input.of("reference", LabelMap.class)),
        (_, context) -> recordObservation(context, VALUE_IN));
    runExperiment(
        SIMULATED,
        "clinic",
        "grades: {use: grade, in: {labels: outlines}, score_only: true}",
        "scored: {use: score, in: {value: grades, reference: cases.labels}, run_index: 0}",
        createProbe("issued", "grades"));
    assertEquals(graderOutput, getValue("scored"));
    assertEquals(REFUSAL, getValue("issued"));
  }

  @Test
  void findingsDiscloseASimulatedModel() throws IOException {
    addGatherNode(
        NodeSpec.of("summarise", NoSettings.class, "").in(LABELS_IN).out(FINDINGS),
        (_, context) -> context.put(FINDINGS, new Findings("Teeth", "Preliminary.", List.of())));
    runExperiment(
        SIMULATED,
        "clinic",
        "summary: {use: summarise, in: {labels: outlines}}",
        createProbe("findings", "summary"));
    assertEquals(
        "Preliminary. The " + DISCLOSURE + ".", ((Findings) getValue("findings")).caveat());
  }

  @Test
  void outputLabelsGetAProvenanceUnlessTheyArePassedThrough() throws IOException {
    addCaseNode(
        NodeSpec.of("pass", NoSettings.class, "").in(LABELS_IN).out(LABELS),
        (_, context) -> context.put(LABELS, context.get(LABELS_IN)));
    runExperiment(
        SIMULATED,
        "clinic",
        "same: {use: pass, in: {labels: cases.labels}}",
        createProbe("predicted", "outlines"),
        createProbe("passed", "same"));
    assertEquals(
        LabelProvenance.ofModel("outlines (net)"), ((LabelMap) getValue("predicted")).provenance());
    assertEquals(LabelProvenance.UNKNOWN, ((LabelMap) getValue("passed")).provenance());
  }

  @Test
  void aScoringNodeIsStoppedOnACopiedTrainingVolumeEvenIfItCatchesTheError() throws IOException {
    Input<LabelMap> first = Input.of("first", LabelMap.class);
    addGatherNode(
        NodeSpec.of("compare", NoSettings.class, "").in(first, Input.of("second", LabelMap.class)),
        (_, context) -> {
          try {
            recordObservation(context, first);
          } catch (CuspidException e) {
            context.note("ignored " + e.getMessage());
          }
        });
    String scorer = "scores: {use: compare, in: {first: outlines, second: cases.labels}%s}";
    runExperiment(createTraining("another volume", false), "clinic", scorer.formatted(""));
    runExperiment(createTraining(VOLUME_HASH, true), "clinic", scorer.formatted(""));
    Training leaking = createTraining(VOLUME_HASH, false);
    String message = assertStopped(() -> runExperiment(leaking, "clinic", scorer.formatted("")));
    assertTrue(message.startsWith("scores: outlines cannot be scored on case a"), message);
    observations.clear();
    runExperiment(leaking, "clinic", scorer.formatted(", allow_training_cases: true"));
    assertEquals(11, ((LabelMap) getValue("scores")).labels()[0]);
  }

  @Test
  void aPerCaseScoringNodeIsStoppedOnATrainingPatient() throws IOException {
    addCaseNode(
        NodeSpec.of("dice", ScorerSettings.class, "")
            .in(LABELS_IN, Input.optional("ground_truth", LabelMap.class))
            .out(COUNT),
        (_, context) -> context.put(COUNT, (long) context.get(LABELS_IN).labels()[0]));
    var training = new Training("patients", false, List.of(new Seen(null, "clinic", "p1", false)));
    String scorer =
        "scores: {use: dice, in: {labels: outlines, ground_truth: cases.labels}, allow_training_cases: %s}";
    runExperiment(training, "clinic", scorer.formatted(true), createProbe("allowed", "scores"));
    assertStopped(() -> runExperiment(training, "clinic", scorer.formatted(false)));
    runExperiment(
        training,
        "clinic",
        "scores: {use: dice, in: {labels: outlines}}",
        createProbe("unscored", "scores"));
    assertEquals(List.of(11L, 11L), List.of(getValue("allowed"), getValue("unscored")));
  }

  @Test
  void anExplicitCheckWithAnEmptyHashUsesTheContentOfTheInputs() {
    addGatherNode(
        NodeSpec.of("agreement", NoSettings.class, "").in(VALUE_IN),
        (_, context) -> {
          Case subject = context.cases().getFirst();
          TrainingCases.check(context.results(VALUE_IN, subject).getFirst(), subject, "", false);
        });
    assertStopped(() ->
        runExperiment(
            createTraining(VOLUME_HASH, false),
            "clinic",
            "grades: {use: grade, in: {labels: outlines}}",
            "scores: {use: agreement, in: {value: grades}}"));
  }

  @Test
  void aPredictionFromAFileIsGroundTruthOnlyOnRequest() throws IOException {
    Input<LabelMap> reference = Input.of("reference", LabelMap.class);
    addGatherNode(
        NodeSpec.of("score", NoSettings.class, "").in(reference).out(FINDINGS),
        (_, context) -> {
          recordObservation(context, reference);
          context.put(FINDINGS, new Findings("", "", List.of()));
        });
    addGatherNode(
        NodeSpec.of("train", NoSettings.class, "")
            .in(LABELS_IN)
            .out(Output.of("model", Model.class)),
        (_, context) -> recordObservation(context, LABELS_IN));
    addCaseNode(
        NodeSpec.of("pass", NoSettings.class, "").in(LABELS_IN).out(LABELS),
        (_, context) -> context.put(LABELS, context.get(LABELS_IN)));
    runExperiment(
        createTraining("another volume", false),
        "predicted",
        "same: {use: pass, in: {labels: outlines}}",
        "file: {use: score, in: {reference: cases.labels}}",
        "passed: {use: score, in: {reference: same}}",
        "trained: {use: train, in: {labels: cases.labels}}",
        "allowed: {use: score, in: {reference: cases.labels}, allow_predicted_labels: true}",
        "connected: {use: score, in: {reference: outlines}}",
        createProbe("first", "allowed"),
        createProbe("second", "connected"));
    for (String name : List.of("file", "passed", "trained")) {
      assertTrue(getValue(name).toString().startsWith("the labels are not ground truth"), name);
    }
    assertEquals(
        "The reference of a was predicted by vendor.", ((Findings) getValue("first")).caveat());
    assertEquals(
        "The reference of a was predicted by outlines (net).",
        ((Findings) getValue("second")).caveat());
  }

  @Test
  void aCorrectedPredictionReplacesTheReferenceOnlyOnRequest() throws IOException {
    Scan scan = Scan.of(new Mesh(new float[] {0, 0, 0, 1, 0, 0, 0, 1, 0}, new int[] {0, 1, 2}));
    ToothLabels corrected =
        ToothLabels.of(scan, Jaw.UPPER, new byte[] {12})
            .withProvenance(LabelProvenance.ofModel("net").withCorrectionBy(null))
            .withReplaced(ToothLabels.of(scan, Jaw.UPPER, new byte[] {11}));
    Output<ToothLabels> teeth = Output.of("teeth", ToothLabels.class);
    Input<ToothLabels> reference = Input.of("reference", ToothLabels.class);
    addCaseNode(
        NodeSpec.of("read", NoSettings.class, "").in(VOLUME_IN).out(teeth),
        (_, context) -> context.put(teeth, corrected));
    addGatherNode(
        NodeSpec.of("score", NoSettings.class, "").in(reference),
        (_, context) -> recordObservation(context, reference));
    runExperiment(
        createTraining("another volume", false),
        "clinic",
        "teeth: {use: read, in: {volume: cases}}",
        "kept: {use: score, in: {reference: teeth}}",
        "replaced: {use: score, in: {reference: teeth}, allow_predicted_labels: true}");
    assertEquals(11, ((ToothLabels) getValue("kept")).faces()[0]);
    assertEquals(12, ((ToothLabels) getValue("replaced")).faces()[0]);
  }

  @Test
  void findingsMarkAnUnverifiedSimulation() throws IOException {
    addGatherNode(
        NodeSpec.of("report", NoSettings.class, "").in(LABELS_IN).out(FINDINGS),
        (_, context) -> context.put(FINDINGS, new Findings("", "", List.of())));
    runExperiment(
        createTraining("another volume", false),
        "unverified-simulated",
        "report: {use: report, in: {labels: cases.labels}}",
        createProbe("findings", "report"));
    assertTrue(((Findings) getValue("findings")).caveat().contains("marked as simulated"));
  }

  private static String assertStopped(Executable run) {
    return assertInstanceOf(StopRun.class, assertThrows(CuspidException.class, run).getCause())
        .getMessage();
  }

  private static Training createTraining(String hash, boolean validation) {
    return new Training("patients", false, List.of(new Seen(hash, "elsewhere", "p9", validation)));
  }

  private Object runGrader(Training training, String dataSet) throws IOException {
    runExperiment(
        training,
        dataSet,
        "grades: {use: grade, in: {labels: outlines}}",
        createProbe("grade", "grades"));
    return getValue("grade");
  }

  /** The steps follow the source {@code cases}, and {@code outlines} by the model {@code net}. */
  private void runExperiment(Training training, String dataSet, String... steps)
      throws IOException {
    var card =
        new ModelCard(
            1, "segmenter", "none", Map.of(), "volume", List.of(), training, "", Map.of(), "");
    Path model = Files.createDirectories(directory.resolve("net"));
    Files.writeString(model.resolve("model.json"), ModelFiles.toCardJson(card));
    Files.write(model.resolve("weights.safetensors"), new byte[] {1});
    String yaml =
        """
        format: 1
        nodes:
          cases: {use: volumes, data_set: %s}
          outlines: {use: segment, in: {volume: cases}, model: ./net}
        """
                .formatted(dataSet)
            + String.join("\n", steps).indent(2);
    var catalogue =
        new ExtensionCatalogue(
            nodes,
            List.of(),
            new ModelRegistry(Map.of(), directory.resolve("home")),
            ExtensionCatalogue.ValueTypeRegistry.PLAIN);
    ExecutionPlan plan =
        ExecutionPlan.of(ExperimentFile.parseYaml("test", yaml, directory), catalogue);
    new ExperimentRun(plan, directory.resolve("out"), 1, _ -> {}).execute();
  }

  private String createProbe(String name, String output) {
    return "%s: {use: probe, in: {value: %s}, run_index: %d}".formatted(name, output, runCount++);
  }

  private void recordObservation(GatherContext context, Input<?> port) {
    Result<?> result =
        context.cases().isEmpty()
            ? context.results(port).getFirst()
            : context.results(port, context.cases().getFirst()).getFirst();
    Object value = result.failure().isPresent() ? result.failure().get() : result.value();
    observations.put(context.name(), new Observation(value, result.notes()));
  }

  private Object getValue(String probeName) {
    return observations.get(probeName).value();
  }

  private void addNode(Node<?> node) {
    nodes.put(
        node.spec().id(),
        () -> NodeType.of(node, new BundleOrigin("third.party", "1", () -> "code")));
  }

  private <S extends Record> void addCaseNode(NodeSpec<S> spec, BiConsumer<S, CaseContext> body) {
    addNode(new LambdaCaseNode<>(spec, body));
  }

  private <S extends Record> void addGatherNode(
      NodeSpec<S> spec, BiConsumer<S, GatherContext> body) {
    addNode(new LambdaGatherNode<>(spec, body));
  }

  private record LambdaCaseNode<S extends Record>(NodeSpec<S> spec, BiConsumer<S, CaseContext> body)
      implements CaseNode<S> {
    @Override
    public void run(S settings, CaseContext context) {
      body.accept(settings, context);
    }
  }

  private record LambdaGatherNode<S extends Record>(
      NodeSpec<S> spec, BiConsumer<S, GatherContext> body) implements GatherNode<S> {
    @Override
    public void run(S settings, GatherContext context) {
      body.accept(settings, context);
    }
  }

  private static final class VolumeSource implements SourceNode<SourceSettings> {
    @Override
    public NodeSpec<SourceSettings> spec() {
      return NodeSpec.of("volumes", SourceSettings.class, "").out(VOLUME, LABELS);
    }

    @Override
    public List<Item> list(SourceSettings settings, Context context) {
      Reader reader =
          reading -> {
            reading.put(VOLUME, new Volume(GRID, new float[] {VOXEL}));
            LabelProvenance provenance =
                "predicted".equals(settings.dataSet())
                    ? LabelProvenance.ofModel("vendor")
                    : LabelProvenance.UNKNOWN;
            reading.put(LABELS, new LabelMap(GRID, new byte[] {11}).withProvenance(provenance));
          };
      return List.of(
          new Item(new Case("a", "p1", settings.dataSet(), Map.of()), List.of(), reader));
    }
  }
}
