package cuspid.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Checked;
import cuspid.api.NodeSpec;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Model;
import cuspid.engine.catalogue.ExperimentTemplate;
import cuspid.engine.catalogue.SettingTarget;
import cuspid.engine.catalogue.ShortcutSpec;
import cuspid.engine.catalogue.ShortcutSpec.ShortcutParameter;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.plan.PlannedTask;
import cuspid.io.ModelFiles;
import cuspid.model.ExperimentFile;
import cuspid.model.InvalidExperimentException;
import cuspid.model.ValidationError;
import cuspid.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExperimentValidatorTest {
  private EngineFixture bench;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    bench = new EngineFixture(directory);
  }

  @Test
  void reportsAllErrorsInLineOrder() {
    List<ValidationError> errors =
        getErrors(
            "a: {use: scale, in: {x: b}, by: 13}",
            "b: {use: scale, in: {x: a}, by: 101}",
            "c: {use: vendor.magic, in: {x: n}, anything: 1}",
            "d: {use: write, in: {x: c}}",
            "e: {use: write}");
    assertEquals(
        List.of(
            "4 a: 13 is unlucky",
            "4 a: the wires form a cycle: a needs b needs a",
            "5 b: by cannot be 101",
            "6 c: no installed plug-in has the node vendor.magic",
            "8 e: the input x is not wired"),
        errors.stream()
            .map(error -> error.line() + " " + error.step() + ": " + error.summary())
            .toList());
  }

  record DeviceSettings(@Setting(help = "Device", value = "cpu") String device) implements Checked {
    @Override
    public List<Problem> check() {
      return device.equals("cpu") ? List.of() : List.of(new Problem("device", "no device", ""));
    }
  }

  record NestedSettings(DeviceSettings on) {}

  record OuterSettings(NestedSettings holder) {}

  @Test
  void nestedSettingsAreValidatedAtAnyDepth() {
    bench.addCaseNode(
        NodeSpec.of("net", OuterSettings.class, "").in(EngineFixture.X), (_, _) -> {});
    ValidationError firstError =
        getErrors("s:\n  use: net\n  in: {x: n}\n  device: abacus").getFirst();
    assertEquals("7 no device", firstError.line() + " " + firstError.summary());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s: {use: scael, in: {x: n}}                       | has the node scael     | Did you mean scale?
          s: {in: {x: n}}                                   | is not set             | Add use
          n: {use: numbers}                                 | duplicate node name    | Rename
          s: {use: scale, in: {x: n}, by: -1}               | by cannot be -1        | 0 to 100 mm
          s: {use: scale, in: {x: n}, by: 2 mm}             | by cannot be 2 mm      | only a number, in mm
          s: {use: kinds, in: {x: n}, step_count: 1.000}    | cannot be 1.000        | thousands separator
          s: {use: scale, in: {x: n}, by: NaN}              | by cannot be NaN       | only a number
          s: {use: scale, in: {x: n}, by: 0,5}              | no setting 5           | with a point
          s: {use: scale, in: {x: n}, by:2}                 | no setting by:2        | space after the colon
          s: {use: scale, in: {x: n}, by: [1, 2]}           | cannot be [1, 2]       | {sweep: [A, B]}
          s: {use: scale, in: {x: n}, by: {sweep: []}}      | is empty               | {sweep: [A, B]}
          s: {use: scale, in: {x: n}, by: {sweep: [1, 1]}}  | repeats                | Remove
          s: {use: scale, in: {x: n}, by: {sweep: [1, 13]}} | unlucky                | Use 14.
          s: {use: scale, in: {x: n}, by: 1, by: 2}         | set twice              | Remove
          s: {use: scale, in: {x: n}, y: n}                 | no setting y           | in: {y: n}
          s: {use: scale, in: {x: n, z: n}}                 | no input z             | Choose from x, y.
          s: {use: scale, in: {x: ghost}}                   | there is no node ghost | Choose from n, s.
          s: {use: scale, in: {x: n.word}}                  | n.word outputs String  | with n.
          s: {use: scale, in: {x: n.size}}                  | n has no output size   | with n.
          s: {use: sum, in: {all: [n, n.value]}}            | duplicate wire         | Remove
          s: {use: kinds, in: {x: n}, step_count: 1.5}      | cannot be 1.5          | an integer
          s: {use: kinds, in: {x: n}, step_count: 1e12}     | cannot be 1e12         | smaller magnitude
          s: {use: kinds, in: {x: n}, stepCount: 1}         | no setting stepCount   | mean step_count?
          s: {use: kinds, in: {x: n}, jaw: middle}          | cannot be middle       | upper, lower
          s: {use: kinds, in: {x: n}, table: lost.csv}      | there is no            | that exists
          s: {use: use, in: {x: n}}                         | model is not set       | Set it
          s: {use: use, in: {x: n}, model: lost}            | neither an installed   | cuspid models
          s: {use: use, in: {x: n}, model: in}              | model.json             | training node
          """)
  void reportsTheErrorAndARemedy(String step, String summary, String remedy) {
    List<ValidationError> errors = getErrors(step);
    assertEquals(1, errors.size(), errors.toString());
    assertEquals(4, errors.getFirst().line());
    assertTrue(errors.getFirst().summary().contains(summary), errors.toString());
    assertTrue(errors.getFirst().remedy().contains(remedy), errors.toString());
  }

  @Test
  void unsupportedFormatIsTheOnlyError() {
    var file = ExperimentFile.parseYaml("new", "format: 2\nsteps: []\n", bench.directory);
    var error =
        assertThrows(
            InvalidExperimentException.class,
            () -> ExecutionPlan.of(file, bench.createCatalogue()));
    assertEquals(
        "new:1: this Cuspid reads format 1, not 2\n  Use the version of Cuspid that wrote the file.",
        error.getMessage());
  }

  @Test
  void fillsSettingsFromDefaultsAndFromYaml() throws IOException {
    assertEquals(
        new EngineFixture.AllTypesSettings(
            3,
            1,
            false,
            "",
            Optional.empty(),
            List.of(8, 16),
            Optional.empty(),
            new EngineFixture.ScaleSettings(1)),
        getLastSettings(bench.createPlan("k: {use: kinds, in: {x: n}, jaw: , by: null}")));
    Path table = bench.writeFile("my cases.csv", "");
    assertEquals(
        new EngineFixture.AllTypesSettings(
            1000,
            5_000_000_000L,
            true,
            "007",
            Optional.of(Jaw.LOWER),
            List.of(4),
            Optional.of(table),
            new EngineFixture.ScaleSettings(0.001)),
        getLastSettings(
            bench.createPlan(
                "k: {use: kinds, in: {x: n}, step_count: 1e3, seed: 5_000_000_000, flag: Yes,",
                "    text: 007, jaw: LOWER, widths: 4, table: my cases.csv, by: 1e-3}")));
  }

  @Test
  void commandLinePathStartsAtTheWorkingDirectory() {
    var file =
        ExperimentFile.parseYaml("x", "format: 1\nnodes:\n  n: {use: numbers}", bench.directory);
    SettingTarget.resolve(file, bench.createCatalogue(), "n.files")
        .assignValue(Value.parseUserInput("here.stl"));
    assertEquals(
        new EngineFixture.ReadSettings(
            bench.directory.resolve("in"), List.of(Path.of("here.stl").toAbsolutePath())),
        getLastSettings(ExecutionPlan.of(file, bench.createCatalogue())));
  }

  @Test
  void sweepsMultiplyPairByValueAndJoinAtMultiWirePorts() {
    ExecutionPlan plan =
        bench.createPlan(
            "total: {use: sum, in: {all: both}}",
            "first: {use: scale, in: {x: n}, by: {sweep: [2, 3]}}",
            "again: {use: scale, in: {x: first}}",
            "both: {use: scale, in: {x: first, y: again}, by: {sweep: [0.5, 1]}}");
    assertEquals(
        List.of(
            "n []",
            "first[by=2] [n]",
            "first[by=3] [n]",
            "again[by=2] [first[by=2]]",
            "again[by=3] [first[by=3]]",
            "both[first.by=2,both.by=0.5] [first[by=2], again[by=2]]",
            "both[first.by=2,both.by=1] [first[by=2], again[by=2]]",
            "both[first.by=3,both.by=0.5] [first[by=3], again[by=3]]",
            "both[first.by=3,both.by=1] [first[by=3], again[by=3]]"),
        plan.tasks().subList(0, 9).stream()
            .map(task ->
                task
                    + " "
                    + task.getUpstreamOutputs().stream()
                        .map(PlannedTask.UpstreamOutput::task)
                        .toList())
            .toList());
    assertEquals(4, plan.tasks().getLast().getUpstreamOutputs().size());
    assertEquals(
        "[n, first[by=3], again[by=3]]",
        plan.restrictTo(List.of("again[by=3]")).tasks().toString());
    assertThrows(CuspidException.class, () -> plan.restrictTo(List.of("ghost")));
  }

  @Test
  void rejectsSweepsOverTheVariantLimit() {
    String sweep = ", by: {sweep: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}}";
    List<ValidationError> errors =
        getErrors(
            "a: {use: scale, in: {x: n}" + sweep,
            "b: {use: scale, in: {x: a}" + sweep,
            "c: {use: scale, in: {x: b}" + sweep);
    assertEquals("its sweeps make more than 1000 variants", errors.getFirst().summary());
    List<String> steps = new ArrayList<>(List.of("a: {use: scale, in: {x: n}" + sweep));
    for (int i = 0; i < 90; i++) {
      steps.add("b" + i + ": {use: scale, in: {x: a}" + sweep);
    }
    assertEquals(
        "there are more than 10000 variants in all",
        getErrors(steps.toArray(String[]::new)).getFirst().summary());
  }

  @Test
  void wireCountAndErrorCountAreLimited() {
    String sweep =
        ", by: {sweep: " + IntStream.range(0, 500).mapToObj(i -> i / 100.0).toList() + "}}";
    bench.addCaseNode(
        NodeSpec.of("mix", EngineFixture.ScaleSettings.class, "").in(EngineFixture.ALL),
        (_, _) -> {});
    List<ValidationError> errors =
        getErrors("a: {use: scale, in: {x: n}" + sweep, "b: {use: mix, in: {all: a}" + sweep);
    assertEquals("the variants have more than 200000 wires in all", errors.getFirst().summary());
    String[] unwired =
        IntStream.range(0, 900).mapToObj(i -> "s" + i + ": {use: scale}").toArray(String[]::new);
    assertEquals(101, getErrors(unwired).size());
  }

  @Test
  void findsAModelByDirectoryOrInstalledName() throws IOException {
    Path card =
        bench.writeFile(
            "mine/model.json", ModelFiles.toCardJson(EngineFixture.createModel(7, true).card()));
    Files.write(card.resolveSibling("weights.safetensors"), new byte[] {7});
    var models = bench.createCatalogue().getModels();
    models.addModel(card.getParent(), "seven");
    assertThrows(CuspidException.class, () -> models.addModel(card.getParent(), "seven"));
    assertThrows(CuspidException.class, () -> models.addModel(card.getParent(), "../seven"));
    assertEquals(List.of("seven"), models.listNames());
    for (String name : List.of("mine", "seven")) {
      ExecutionPlan plan = bench.createPlan("u: {use: use, in: {x: n}, model: " + name + "}");
      Model model = ((EngineFixture.ModelInputSettings) getLastSettings(plan)).model();
      assertEquals(name, model.name());
      assertEquals(EngineFixture.createModel(7, true).card(), model.card());
      assertEquals(
          List.of("model " + name + " was trained only on simulated data"),
          bench.runExperiment(plan, 1).statuses().getLast().notes());
    }
  }

  @Test
  void shortcutSetsCopiesAndRemovesNodes() {
    String yaml =
        """
        format: 1
        nodes:
          n: {use: numbers}
          more: {use: numbers}
          rival: {use: scale, in: {x: n}}
          total: {use: sum, in: {all: [n, more, rival]}}
        """;
    bench.templates.add(new ExperimentTemplate("t", "", () -> yaml));
    var fromOption =
        new ShortcutParameter(
            "--from",
            "DIR",
            "",
            true,
            true,
            List.of("n.folder"),
            "more.folder",
            false,
            "",
            ShortcutSpec.OptionConstraints.NONE);
    var candidateOption =
        new ShortcutParameter(
            "--rival",
            "NAME=X",
            "",
            true,
            true,
            List.of(),
            "rival.by",
            true,
            "",
            ShortcutSpec.OptionConstraints.NONE);
    var shortcut = new ShortcutSpec("s", "", "t", "", "", List.of(fromOption, candidateOption));
    assertEquals(
        """
        format: 1
        nodes:
          n:      {use: numbers, folder: a}
          more-2: {use: numbers, folder: b=c}
          total:  {use: scale, in: {x: n}, by: 2}
          total_: {use: sum, in: {all: [n, more-2, total]}}
        """,
        shortcut
            .instantiateTemplate(
                bench.createCatalogue(),
                Map.of(fromOption, List.of("a", "b=c"), candidateOption, List.of("total=2")))
            .toYaml());
    assertTrue(
        shortcut
            .instantiateTemplate(bench.createCatalogue(), Map.of())
            .toYaml()
            .endsWith("in: {all: n}}\n"));
    assertThrows(
        CuspidException.class,
        () ->
            shortcut.instantiateTemplate(
                bench.createCatalogue(), Map.of(candidateOption, List.of("2"))));
  }

  private static Record getLastSettings(ExecutionPlan plan) {
    PlannedTask lastTask = plan.tasks().getLast();
    return lastTask.type().buildSettings(lastTask.settings());
  }

  private List<ValidationError> getErrors(String... steps) {
    return assertThrows(InvalidExperimentException.class, () -> bench.createPlan(steps))
        .getErrors();
  }
}
