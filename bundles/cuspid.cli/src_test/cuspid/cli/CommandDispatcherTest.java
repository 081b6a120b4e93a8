package cuspid.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonParser;
import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.BundleOrigin;
import cuspid.engine.catalogue.ExperimentTemplate;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.ModelRegistry;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.catalogue.ShortcutSpec;
import cuspid.engine.catalogue.ShortcutSpec.ShortcutParameter;
import cuspid.engine.run.RunEvent;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandDispatcherTest {
  private static final String YAML = "# Greets.\nformat: 1\nnodes:\n  hello: {use: greet}\n";

  @TempDir Path temporaryDirectory;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  record GreetingSettings(
      @Setting(help = "Whom to greet", value = "[ann]") List<String> names,
      @Setting(help = "How often | at most", value = "1", unit = "times", min = 1) int count,
      @Setting(help = "Shout", value = "false") boolean loud) {}

  /** Writes NAME.txt for each name, and fails for "bad". */
  static final class GreetingNode implements SourceNode<GreetingSettings> {
    @Override
    public NodeSpec<GreetingSettings> spec() {
      return NodeSpec.of("greet", GreetingSettings.class, "Greets");
    }

    @Override
    public List<Item> list(GreetingSettings settings, Context listing) {
      byte[] text =
          (settings.loud() ? "HI" : "hi").repeat(settings.count()).getBytes(StandardCharsets.UTF_8);
      Reader reader =
          context -> {
            if (context.subject().id().equals("bad")) {
              throw new CuspidException("rude");
            }
            context.write(context.subject().id() + ".txt", file -> file.write(text));
          };
      return settings.names().stream().map(n -> new Item(Case.of(n), List.of(), reader)).toList();
    }
  }

  @Test
  void newCreatesValidExperimentWithAdjacentOutputDirectory() throws IOException {
    Path file = temporaryDirectory.resolve("my study.yaml");
    assertEquals(0, runCommand("new", "hello", file.toString()));
    assertEquals(YAML, Files.readString(file));
    assertEquals(0, runCommand("check", file.toString()));
    assertEquals(0, runCommand("run", file.toString(), "--set", "hello.count=2"));
    assertEquals("hihi", Files.readString(temporaryDirectory.resolve("my study-results/ann.txt")));
    Files.writeString(file, "mine");
    assertEquals(2, runCommand("new", "hello", file.toString()));
    assertEquals("mine", Files.readString(file));
  }

  @Test
  void shortcutRunsTemplateAndExitsWithOneOnFailedCase() throws IOException {
    String results = temporaryDirectory.resolve("out").toString();
    assertEquals(1, runCommand("hello", "@bo", "--count", "3", "bad", "--loud", "--out", results));
    assertEquals("HIHIHI", Files.readString(Path.of(results, "@bo.txt")));
    assertEquals("bad: hello failed: rude", err.toString().strip());
    assertEquals("1 of 2 cases done, 1 failed. Results are in " + results, out.toString().strip());
    assertEquals(1, runCommand("hello", "bad", "--out", results, "--debug"));
    assertTrue(err.toString().contains("\tat cuspid."));
  }

  @Test
  void printingShortcutWritesOnlyResultToStdout() {
    assertEquals(0, runCommand("say", "ann", "--count=2"));
    assertEquals("hihi", out.toString().strip());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          helo                            | Did you mean hello?
          study.yaml                      | cuspid run study.yaml
          hello ann                       | Missing required option: '--out=DIR'
          say                             | Missing required parameter: 'NAME'
          say ann --count 0               | count cannot be 0
          say ann --threads 0             | at least 1
          run lost.yaml                   | neither a file nor a template
          run hello --to ghost            | has no node ghost
          check hello --set count         | --set takes NODE.SETTING=VALUE
          check hello --set count=1       | NODE.SETTING
          check hello --set ghost.count=1 | has no node ghost; it has hello
          check hello --set hello.cuont=1 | Did you mean count?
          check hello --set hello.names=[ | not valid YAML
          nodes gret                      | Did you mean greet?
          models show ghost               | unknown model ghost
          """)
  void usageErrorExitsWithTwoAndReportsCause(String arguments, String expectedMessage) {
    assertEquals(2, runCommand(arguments.split(" ")));
    assertTrue(err.toString().contains(expectedMessage), err.toString());
    assertFalse(err.toString().contains("\tat "));
    assertEquals("", out.toString());
  }

  @Test
  void helpAndReferenceAreGeneratedFromSettings() {
    assertEquals(0, runCommand("help", "hello"));
    assertTrue(out.toString().contains("(integer; at least 1 times; default 1)"), out.toString());
    assertEquals(0, runCommand("nodes", "--markdown"));
    assertTrue(
        out.toString()
            .contains("| `count` | integer: at least 1 times | 1 | How often \\| at most |"));
    assertEquals(0, runCommand("nodes", "--json"));
    var node = JsonParser.parseString(out.toString()).getAsJsonArray().get(0).getAsJsonObject();
    assertTrue(node.keySet().containsAll(List.of("id", "bundle", "summary", "inputs", "outputs")));
    assertEquals(
        JsonParser.parseString(
            "{name: count, type: integer, help: 'How often | at most', required: false,"
                + " default: '1', unit: times, min: 1}"),
        node.getAsJsonArray("settings").get(1));
  }

  @Test
  void inspectReportsEachFileOrItsError() throws IOException {
    Path mesh =
        Files.writeString(
            temporaryDirectory.resolve("a.OBJ"), "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nf 1 2 3 4\n");
    Path table = Files.writeString(temporaryDirectory.resolve("b.csv"), "case,age\na,12\n");
    assertEquals(1, runCommand("inspect", mesh.toString(), table.toString(), "lost.stl", "--json"));
    var entries = JsonParser.parseString(out.toString()).getAsJsonArray();
    var first = entries.get(0).getAsJsonObject();
    assertEquals(2, first.get("faces").getAsInt());
    assertEquals(6, first.get("area").getAsDouble());
    assertEquals(JsonParser.parseString("[[0, 0, 0], [2, 3, 0]]"), first.get("bounds"));
    assertEquals("table", entries.get(1).getAsJsonObject().get("kind").getAsString());
    assertTrue(entries.get(2).getAsJsonObject().get("error").getAsString().contains("lost.stl"));
  }

  @Test
  void modelsAddAcceptsMinimalModelCard() throws IOException {
    Path model = Files.createDirectory(temporaryDirectory.resolve("theirs"));
    Files.write(model.resolve("model.onnx"), new byte[3]);
    String card =
        "{'format': 1, 'task': 'locator', 'architecture': 'onnx', 'input': 'scan',"
            + " 'training': {'data': 'phantoms', 'simulated': true}}";
    Files.writeString(model.resolve("model.json"), card.replace("'task'", "'job'"));
    assertEquals(2, runCommand("models", "add", model.toString()));
    assertTrue(err.toString().contains("missing required fields: task"));
    Files.writeString(model.resolve("model.json"), card.replace("1", "2"));
    assertEquals(2, runCommand("models", "add", model.toString()));
    assertTrue(err.toString().contains("has format 2"));
    Files.writeString(model.resolve("model.json"), card);
    assertEquals(0, runCommand("models", "add", model.toString()));
    assertEquals(0, runCommand("models"));
    assertTrue(out.toString().contains("theirs  locator  0.0 MB  simulated data  yours"));
    assertEquals(0, runCommand("models", "show", "theirs"));
    assertTrue(out.toString().contains("SIMULATED: phantoms"));
  }

  @Test
  void progressLogIsThrottledAndEstimatesFromResumedPhase() {
    var nanoClock = new AtomicLong();
    try (var progress = new ProgressPrinter(createContext(0), false, nanoClock::get)) {
      for (int step = 400; step <= 1000; step++, nanoClock.addAndGet(1_000_000_000)) {
        progress.accept(new RunEvent.ProgressReported("train", "", step, 1000, "learning"));
      }
    }
    List<String> lines = err.toString().lines().toList();
    assertEquals("41%, 10 min left: train: learning", lines.getFirst());
    assertTrue(lines.size() < 15, lines.toString());
  }

  @Test
  void terminalProgressBarIsClearedOnClose() {
    try (var progress = new ProgressPrinter(createContext(80), false, () -> 0)) {
      progress.accept(new RunEvent.CasesCompleted(List.of("a"), 1, 4));
    }
    String bar = "[#####---------------] 25%: 1 of 4 cases";
    assertEquals("\r" + bar + "\r" + " ".repeat(bar.length()) + "\r", err.toString());
  }

  private int runCommand(String... arguments) {
    out.getBuffer().setLength(0);
    err.getBuffer().setLength(0);
    List<ShortcutParameter> slots =
        List.of(
            new ShortcutParameter(
                "",
                "NAME",
                "",
                true,
                true,
                List.of("hello.names"),
                "",
                false,
                "",
                ShortcutSpec.OptionConstraints.NONE),
            new ShortcutParameter(
                "--count",
                "N",
                "",
                false,
                false,
                List.of("hello.count"),
                "",
                false,
                "",
                ShortcutSpec.OptionConstraints.NONE),
            new ShortcutParameter(
                "--loud",
                "",
                "",
                false,
                false,
                List.of("hello.loud"),
                "",
                false,
                "",
                ShortcutSpec.OptionConstraints.NONE));
    List<ShortcutSpec> shortcuts =
        List.of(
            new ShortcutSpec("hello", "Greets", "hello", "", "", slots),
            new ShortcutSpec("say", "Prints", "hello", "", "ann.txt", slots));
    return new CommandDispatcher(createContext(0), List.of(), shortcuts).dispatchCommand(arguments);
  }

  private CommandContext createContext(int terminalWidth) {
    var catalogue =
        new ExtensionCatalogue(
            Map.of(
                "greet",
                () -> NodeType.of(new GreetingNode(), new BundleOrigin("test", "1", () -> ""))),
            List.of(new ExperimentTemplate("hello", "Greets", () -> YAML)),
            new ModelRegistry(Map.of(), temporaryDirectory.resolve("models")),
            ExtensionCatalogue.ValueTypeRegistry.PLAIN);
    return new CommandContext(
        catalogue, new PrintWriter(out, true), new PrintWriter(err, true), terminalWidth);
  }
}
