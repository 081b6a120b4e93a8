package cuspid.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExperimentFileTest {
  private static final String FORMATTED_YAML =
      """
      # Which margin suits our scanner?

      format: 1  # do not change
      title: Größe
      nodes:  # the graph
        scans: {use: read.scans, folder: clinic}  # from March
        boxes: {use: yolo.locate, in: {scan: scans}, margin: {sweep: [0.5, 1.0]}}

        # Anna's plug-in
        hers:
          use: absent.plugin
          deep: {a: [1, {b: 'x # y'}], c: null}
          # wired by hand
          in: {scan: scans, boxes: boxes.boxes}  # both
          files:
            - a.stl  # crowded
            # - b.stl
            - c.stl
          text: |
            two # lines
            of text
        scores:
          use: evaluate.teeth
          in:
            reference: scans.labels  # the dentist's
            candidates: [hers, boxes]
      # The end.
      """;

  @TempDir Path directory;

  @Test
  void roundTripPreservesCommentsOrderAndUnknownNodes() {
    assertEquals(FORMATTED_YAML, parseExperiment(FORMATTED_YAML).toYaml());
  }

  @Test
  void acceptsAnEmptyName() {
    assertEquals("nodes:\n", ExperimentFile.parseYaml("", "nodes:", directory).toYaml());
  }

  @Test
  void recordsTheLineOfEachElement() {
    Step pluginStep =
        ExperimentEdits.requireStep(parseExperiment(FORMATTED_YAML).getExperiment(), "hers");
    assertEquals("absent.plugin", pluginStep.getUse());
    assertEquals(10, pluginStep.getLine());
    assertEquals(
        List.of("deep:12", "scan:14", "boxes:14", "files:15", "text:19"),
        pluginStep.getEntries().stream().map(e -> e.getName() + ":" + e.getLine()).toList());
    assertEquals(
        Value.parseUserInput("[a.stl, c.stl]"),
        ExperimentEdits.getAssignments(pluginStep).get(1).getValue());
  }

  @Test
  void changingOneSettingChangesOneLine() {
    ExperimentFile file = parseExperiment(FORMATTED_YAML);
    ExperimentEdits.overrideSetting(
        ExperimentEdits.requireStep(file.getExperiment(), "scans"),
        "folder",
        Value.of("my, clinic"));
    assertEquals(FORMATTED_YAML.replace("folder: clinic", "folder: 'my, clinic'"), file.toYaml());
  }

  @Test
  void replacingAValuePreservesItsComments() {
    ExperimentFile file = parseExperiment(FORMATTED_YAML);
    ExperimentEdits.overrideSetting(
        ExperimentEdits.requireStep(file.getExperiment(), "hers"),
        "files",
        Value.parseUserInput("[d.stl]"));
    assertTrue(file.toYaml().contains("    # crowded\n    # - b.stl\n    files: [d.stl]\n"));
  }

  @Test
  void formattingPreservesCommentsAndIsIdempotent() {
    String unformattedYaml =
        """
        nodes:
            a: {use: x,   # one
                # two
                size: [1,  # three
                       2]}   # four
            b:
                use: y # five
        format: 1
        """;
    String saved = parseExperiment(unformattedYaml).toYaml();
    for (String word : List.of("one", "two", "three", "four", "five")) {
      assertEquals(1, saved.lines().filter(line -> line.endsWith("# " + word)).count(), saved);
    }
    assertTrue(saved.endsWith("format: 1\n"));
    assertEquals(saved, parseExperiment(saved).toYaml());
  }

  @Test
  void aliasesAreExpanded() {
    assertEquals(
        "nodes:\n  a: {size: [1, 2]}\n  b: {size: [1, 2]}\n",
        parseExperiment("nodes:\n  a: {size: &s [1, 2]}\n  b: {size: *s}\n").toYaml());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " ",
        "null",
        "~",
        "-",
        "- a",
        "a: b",
        "a #b",
        "[a]",
        "it's",
        "C:\\scans\\",
        "*a",
        "a\nb",
        "\"\t\\",
        "é ü",
        "a,b",
        "trailing ",
        "{sweep: [1]}",
        "a\u2028b",
        "-1e-3"
      })
  void anyScalarRoundTrips(String text) {
    ExperimentFile file = parseExperiment("nodes:\n  a: {use: x}\n");
    Step step = file.getExperiment().getSteps().getFirst();
    step.setName(text);
    ExperimentEdits.setSetting(step, "value", Value.of(text));
    Step reparsedStep = parseExperiment(file.toYaml()).getExperiment().getSteps().getFirst();
    Value value = ExperimentEdits.getAssignments(reparsedStep).getFirst().getValue();
    assertEquals(text, reparsedStep.getName());
    assertEquals(text, ((Value.ScalarValue) value).text());
    assertFalse(value.isNull());
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsByteOrderMarksAndCrlf(String encoding) throws IOException {
    Path path = directory.resolve("study.yaml");
    Files.writeString(
        path, "\uFEFF" + FORMATTED_YAML.replace("\n", "\r\n"), Charset.forName(encoding));
    ExperimentFile file = ExperimentFile.readFile(path);
    assertEquals(directory, file.getDirectory());
    file.save(Map.of());
    assertEquals(FORMATTED_YAML, Files.readString(path));
  }

  @Test
  void rejectsNonUnicodeEncoding() throws IOException {
    Path path =
        Files.writeString(directory.resolve("a.yaml"), FORMATTED_YAML, StandardCharsets.ISO_8859_1);
    var error = assertThrows(InvalidExperimentException.class, () -> ExperimentFile.readFile(path));
    assertEquals("this is not UTF-8 text", error.getErrors().getFirst().summary());
  }

  @Test
  void syntaxErrorsHaveLinesAndRemedies() {
    assertEquals(3, getFirstError("format: 1\nnodes:\n\ta: {use: x}\n").line());
    assertEquals(
        "Replace the tabs with spaces.", getFirstError("nodes:\n\ta: {use: x}\n").remedy());
    assertTrue(
        getFirstError("nodes:\n  a: {folder: \"C:\\scans\"}\n").remedy().contains("single quotes"));
    assertTrue(
        getFirstError("nodes:\n  a: {use: x\n  b: {use: y}\n").remedy().contains("from line 2"));
    assertEquals(2, getFirstError("nodes:\n  a: read.scans\n").line());
    assertEquals(
        "duplicate key 'in'", getFirstError("nodes: {a: {in: {x: b}, in: {x: b}}}").summary());
    assertTrue(getFirstError("```yaml\nformat: 1\n```\n").remedy().contains("backticks"));
    assertTrue(getFirstError("format:\u00A01\nnodes:\n").remedy().contains("no-break spaces"));
    assertTrue(getFirstError("").summary().startsWith("not an experiment"));
  }

  @Test
  void rejectsInputOverTheLimits() throws IOException {
    assertTrue(
        getFirstError("a: " + "[".repeat(500_000)).summary().contains("nested more than 32"));
    assertTrue(getFirstError("a: &a [*a]").summary().contains("nested more than 32"));
    var exponentialAliases = new StringBuilder("a0: &a0 [x, x, x, x]\n");
    for (int i = 1; i < 12; i++) {
      String alias = "*a" + (i - 1);
      exponentialAliases.append(
          "a" + i + ": &a" + i + " [" + (alias + ", ").repeat(3) + alias + "]\n");
    }
    assertTrue(
        getFirstError(exponentialAliases.toString()).summary().contains("more than 200000 values"));
    assertTrue(getFirstError("a: 0." + "1".repeat(20_000)).summary().contains("10000 characters"));
    assertTrue(
        getFirstError("? " + "x".repeat(1100) + "\n: 1").summary().contains("250 characters"));
    String repeatedAliases = "a: &a " + "x".repeat(9000) + "\nb: [" + "*a, ".repeat(50_000) + "]";
    assertTrue(getFirstError(repeatedAliases).summary().contains("aliases expanded"));
    assertTrue(
        getFirstError("nodes:\n  a: &a {use: x}\n  b: {<<: *a}").summary().contains("merge"));
    Path oversizedFile =
        Files.write(directory.resolve("huge.yaml"), new byte[YamlDocument.MAX_BYTES + 1]);
    var error =
        assertThrows(
            InvalidExperimentException.class, () -> ExperimentFile.readFile(oversizedFile));
    assertTrue(error.getMessage().contains("at most 4 MB"));
  }

  @Test
  void copiesInheritWiresAndConflictingStepsAreRenamed() {
    ExperimentFile file =
        parseExperiment(
            """
            nodes:
              one: {use: x}
              all: {use: y, in: {many: [one.labels, all]}}
            """);
    Experiment experiment = file.getExperiment();
    ExperimentEdits.replaceWithCopies(
        experiment, ExperimentEdits.requireStep(experiment, "one"), List.of("v1.0", "all"));
    assertEquals(
        """
        nodes:
          v1.0: {use: x}
          all:  {use: x}
          all_: {use: y, in: {many: [v1.0.labels, all.labels, all_]}}
        """,
        file.toYaml());
    assertEquals("", ExperimentEdits.resolveSource(experiment, "v1.0").orElseThrow().output());
    assertEquals(
        "labels", ExperimentEdits.resolveSource(experiment, "v1.0.labels").orElseThrow().output());
  }

  private static ExperimentFile parseExperiment(String yaml) {
    return ExperimentFile.parseYaml("test", yaml, Path.of(""));
  }

  private static ValidationError getFirstError(String yaml) {
    return assertThrows(InvalidExperimentException.class, () -> parseExperiment(yaml))
        .getErrors()
        .getFirst();
  }
}
