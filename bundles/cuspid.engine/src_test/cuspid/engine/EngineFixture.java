package cuspid.engine;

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
import cuspid.api.Problem;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.engine.catalogue.BundleOrigin;
import cuspid.engine.catalogue.ExperimentTemplate;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.ModelRegistry;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.RunEvent;
import cuspid.engine.run.RunSummary;
import cuspid.model.ExperimentFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * A directory of cases that are single numbers, and nodes whose results can be computed by hand.
 */
final class EngineFixture {
  static final Output<Double> VALUE = Output.of("value", Double.class);
  static final Output<String> WORD = Output.of("word", String.class);
  static final Output<Model> MODEL = Output.of("model", Model.class);
  static final Input<Double> X = Input.of("x", Double.class);
  static final Input<Double> Y = Input.optional("y", Double.class);
  static final Input<Double> ALL = Input.many("all", Double.class);

  final Path directory;
  final Path outputDirectory;
  final List<ExperimentTemplate> templates = new ArrayList<>();

  /** NODE:CASE for each invocation of the last run, and the ids of the cases that it read. */
  final List<String> invocations = new CopyOnWriteArrayList<>();

  final List<String> readCaseIds = new CopyOnWriteArrayList<>();
  String codeHash = "first";
  ExperimentRun run;

  private final Map<String, Supplier<NodeType>> nodes = new HashMap<>();

  record ReadSettings(
      @Setting(help = "Folder", value = "in") Path folder,
      @Setting(help = "Files") List<Path> files) {}

  record ScaleSettings(
      @Setting(help = "Factor", value = "1", unit = "mm", min = 0, max = 100) double by) {}

  record ModelInputSettings(@Setting(help = "Model") Model model) {}

  record AllTypesSettings(
      @Setting(help = "Count", value = "3") int stepCount,
      @Setting(help = "Seed", value = "1") long seed,
      @Setting(help = "Flag", value = "false") boolean flag,
      @Setting(help = "Text", value = "") String text,
      @Setting(help = "Jaw") Optional<Jaw> jaw,
      @Setting(help = "Widths", value = "[8, 16]") List<Integer> widths,
      @Setting(help = "Table") Optional<Path> table,
      ScaleSettings scale) {}

  interface NodeBody<S, C> {
    void run(S settings, C context) throws IOException;
  }

  EngineFixture(Path directory) throws IOException {
    this.directory = directory;
    outputDirectory = directory.resolve("out");
    writeFile("in/a", "1");
    writeFile("in/b", "2");
    writeFile("in/c", "4");
    addNode(new NumberSourceNode());
    addCaseNode(
        NodeSpec.of("scale", ScaleSettings.class, "").in(X, Y).out(VALUE),
        (settings, c) -> c.put(VALUE, settings.by() * c.get(X) + c.find(Y).orElse(0.0)));
    addCaseNode(
        NodeSpec.of("write", NoSettings.class, "").in(X),
        (_, c) -> c.write(c.subject().id() + ".txt", o -> o.write(toBytes(c.get(X)))));
    addCaseNode(NodeSpec.of("kinds", AllTypesSettings.class, "").in(X), (_, _) -> {});
    addCaseNode(
        NodeSpec.of("use", ModelInputSettings.class, "").in(X).out(VALUE),
        (settings, c) -> c.put(VALUE, c.get(X) * settings.model().weights()[0]));
    addGatherNode(
        NodeSpec.of("train", NoSettings.class, "").in(X).out(MODEL),
        (_, c) -> c.put(MODEL, createModel(c.cases().size(), false)));
    addGatherNode(
        NodeSpec.of("sum", NoSettings.class, "").in(ALL).out(VALUE), EngineFixture::sumInputs);
  }

  static Model createModel(int factor, boolean simulated) {
    var training = new ModelCard.Training("numbers", simulated, List.of());
    var card =
        new ModelCard(
            1, "factor", "one", Map.of(), "number", List.of(), training, "", Map.of(), "");
    return new Model("trained", card, new byte[] {(byte) factor});
  }

  static byte[] toBytes(Object value) {
    return value.toString().getBytes(StandardCharsets.UTF_8);
  }

  <S extends Record> void addCaseNode(NodeSpec<S> spec, NodeBody<S, CaseContext> body) {
    addNode(
        new CaseNode<S>() {
          @Override
          public NodeSpec<S> spec() {
            return spec;
          }

          @Override
          public List<Problem> check(S settings) {
            return settings instanceof ScaleSettings(var by) && by == 13
                ? List.of(new Problem("by", "13 is unlucky", "Use 14."))
                : List.of();
          }

          @Override
          public void run(S settings, CaseContext context) throws IOException {
            body.run(settings, context);
          }
        });
  }

  <S extends Record> void addGatherNode(NodeSpec<S> spec, NodeBody<S, GatherContext> body) {
    addNode(
        new GatherNode<S>() {
          @Override
          public NodeSpec<S> spec() {
            return spec;
          }

          @Override
          public void run(S settings, GatherContext context) throws IOException {
            body.run(settings, context);
          }
        });
  }

  /** Adds a node with the input x and the output value. */
  void addProbeNode(NodeBody<NoSettings, CaseContext> body) {
    addCaseNode(NodeSpec.of("probe", NoSettings.class, "").in(X).out(VALUE), body);
  }

  ExtensionCatalogue createCatalogue() {
    var models = new ModelRegistry(Map.of(), directory.resolve("home"));
    return new ExtensionCatalogue(
        nodes, templates, models, ExtensionCatalogue.ValueTypeRegistry.PLAIN);
  }

  /** The source {@code n} is on line 3, and the given nodes follow. */
  ExecutionPlan createPlan(String... steps) {
    String yaml = "format: 1\nnodes:\n  n: {use: numbers}\n" + String.join("\n", steps).indent(2);
    return ExecutionPlan.of(ExperimentFile.parseYaml("test", yaml, directory), createCatalogue());
  }

  RunSummary runExperiment(String... steps) throws IOException {
    return runExperiment(createPlan(steps), 2);
  }

  RunSummary runExperiment(ExecutionPlan plan, int threadCount) throws IOException {
    invocations.clear();
    readCaseIds.clear();
    run =
        new ExperimentRun(
            plan,
            outputDirectory,
            threadCount,
            event -> {
              if (event instanceof RunEvent.InvocationStarted(var node, var caseId)) {
                invocations.add(node + ":" + caseId);
              }
            });
    return run.execute();
  }

  String formatInvocations() {
    return String.join(" ", invocations.stream().sorted().toList());
  }

  Path writeFile(String path, String text) throws IOException {
    Files.createDirectories(directory.resolve(path).getParent());
    return Files.writeString(directory.resolve(path), text);
  }

  String readOutput(String path) throws IOException {
    return Files.readString(outputDirectory.resolve(path));
  }

  void addNode(Node<?> node) {
    nodes.put(
        node.spec().id(), () -> NodeType.of(node, new BundleOrigin("bench", "1", () -> codeHash)));
  }

  /** Writes its inputs as NODE:CASE=VALUE, one on each line. */
  private static void sumInputs(NoSettings settings, GatherContext context) throws IOException {
    double sum = 0;
    var lines = new StringBuilder();
    for (Case subject : context.cases()) {
      for (Result<Double> result : context.results(ALL, subject)) {
        sum += result.failure().isEmpty() ? result.value() : 0;
        String value = result.failure().orElseGet(() -> result.value().toString());
        lines.append(
            result.name() + ":" + subject.id() + "=" + (result.absent() ? "-" : value) + "\n");
      }
    }
    context.write("seen.txt", o -> o.write(toBytes(lines)));
    context.put(VALUE, sum);
  }

  private final class NumberSourceNode implements SourceNode<ReadSettings> {
    @Override
    public NodeSpec<ReadSettings> spec() {
      return NodeSpec.of("numbers", ReadSettings.class, "").out(VALUE, WORD);
    }

    @Override
    public List<Item> list(ReadSettings settings, Context context) throws IOException {
      try (var files = Files.list(settings.folder())) {
        return (settings.files().isEmpty() ? files.sorted() : settings.files().stream())
            .map(file ->
                new Item(
                    Case.of(file.getFileName().toString()),
                    List.of(file),
                    c -> readNumber(file, c)))
            .toList();
      }
    }

    private void readNumber(Path file, CaseContext context) throws IOException {
      readCaseIds.add(context.subject().id());
      String text = Files.readString(file);
      if (text.equals("none")) {
        context.withhold(VALUE, "it is blank");
      } else if (text.matches("[0-9]+")) {
        context.put(VALUE, Double.parseDouble(text));
      } else {
        throw new CuspidException("no number");
      }
      if (context.isOutputRequired(WORD)) {
        context.put(WORD, text);
      }
    }
  }
}
