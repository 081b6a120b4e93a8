package cuspid.engine;

import static cuspid.engine.EngineFixture.MODEL;
import static cuspid.engine.EngineFixture.VALUE;
import static cuspid.engine.EngineFixture.X;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Context;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.engine.run.RunResults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes that must reach the results, and edits that must not reach other nodes. */
class CacheInvalidationTest {
  private static final Output<float[]> ARRAY_OUTPUT = Output.of("array", float[].class);
  private static final Input<float[]> ARRAY_INPUT = Input.of("array", float[].class);

  /** Long enough to be stored as a separate blob, and not a multiple of a checksum's chunk. */
  private static final int LENGTH = 20_001;

  private EngineFixture fixture;

  record DirectorySettings(@Setting(help = "Directory") Path directory) {}

  record FingerprintedSettings(@Setting(help = "Directory", fingerprinted = true) Path directory) {}

  record SourceSettings(
      @Setting(help = "Cases", value = "in") Path cases,
      @Setting(help = "Tables") List<Path> tables) {}

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    fixture = new EngineFixture(directory);
    fixture.addCaseNode(
        NodeSpec.of("zeros", NoSettings.class, "").in(X).out(ARRAY_OUTPUT),
        (_, context) -> context.put(ARRAY_OUTPUT, new float[LENGTH]));
    fixture.addGatherNode(
        NodeSpec.of("gather-zeros", NoSettings.class, "").in(X).out(ARRAY_OUTPUT),
        (_, context) -> context.put(ARRAY_OUTPUT, new float[LENGTH]));
    fixture.addCaseNode(
        NodeSpec.of("increment", NoSettings.class, "")
            .in(EngineFixture.Y, ARRAY_INPUT)
            .out(ARRAY_OUTPUT),
        (_, context) -> {
          context.get(ARRAY_INPUT)[LENGTH - 1]++;
          context.put(ARRAY_OUTPUT, context.get(ARRAY_INPUT));
        });
    fixture.addCaseNode(
        NodeSpec.of("last", NoSettings.class, "").in(ARRAY_INPUT).out(VALUE),
        (_, context) -> context.put(VALUE, (double) context.get(ARRAY_INPUT)[LENGTH - 1]));
  }

  @Test
  void anArrayEditedInPlaceIsStoredWithItsEdit() throws IOException {
    String zeros = "z: {use: zeros, in: {x: n}}";
    String increment = "i: {use: increment, in: {array: z}}";
    fixture.runExperiment(zeros, increment);
    fixture.runExperiment(zeros, increment, "l: {use: last, in: {array: i}}");
    assertEquals("l:a l:b l:c", fixture.formatInvocations());
    assertEquals(1.0, loadValue("l", "value", "a"));

    // Now the input is decoded from the cache.
    fixture.runExperiment(zeros, increment, "j: {use: increment, in: {array: i}}");
    assertEquals(2, loadLastElement("j", "a"));
    assertEquals(1, loadLastElement("i", "a"));
    assertEquals(0, loadLastElement("z", "a"));
  }

  @Test
  void siblingsDoNotSeeAnEditOfTheirCommonInput() throws IOException {
    fixture.addNode(createSource(NoSettings.class, _ -> Path.of("")));
    for (String producer : List.of("zeros, in: {x: n}", "gather-zeros, in: {x: n}", "arrays")) {
      fixture.runExperiment(
          "z: {use: " + producer + "}",
          "i: {use: increment, in: {y: n, array: z}}",
          "j: {use: increment, in: {y: n, array: z}}");
      for (String caseId : List.of("a", "b", "c")) {
        assertEquals(1, loadLastElement("i", caseId), producer);
        assertEquals(1, loadLastElement("j", caseId), producer);
      }
    }
  }

  @Test
  void aTrainingMayEditItsInitialWeights() throws IOException {
    fixture.addGatherNode(
        NodeSpec.of("tune", EngineFixture.ModelInputSettings.class, "").in(X).out(MODEL),
        (settings, context) -> {
          settings.model().weights()[0]++;
          context.put(MODEL, settings.model());
        });
    fixture.runExperiment(
        "t: {use: train, in: {x: n}}",
        "f: {use: tune, in: {x: n, model: t}}",
        "tuned: {use: use, in: {x: n, model: f}}",
        "initial: {use: use, in: {x: n, model: t}}");
    assertEquals(4.0, loadValue("tuned", "value", "a"));
    assertEquals(3.0, loadValue("initial", "value", "a"));
  }

  @Test
  void editingWeightsThatAllCasesShareStopsTheRun() {
    fixture.addCaseNode(
        NodeSpec.of("edit", EngineFixture.ModelInputSettings.class, "").in(X),
        (settings, _) -> settings.model().weights()[0]++);
    var error =
        assertThrows(
            CuspidException.class,
            () ->
                fixture.runExperiment(
                    "t: {use: train, in: {x: n}}", "e: {use: edit, in: {x: n, model: t}}"));
    assertTrue(error.getMessage().contains("modified in place"), error.getMessage());
  }

  @Test
  void aFingerprintDoesNotHideADirectorySetting() throws IOException {
    fixture.addNode(createFingerprintingNode(DirectorySettings.class, (_, _) -> "constant"));
    String step = "f: {use: fingerprinting, in: {x: n}, directory: tables}";
    Path file = fixture.writeFile("tables/nested/scale.txt", "1");
    fixture.runExperiment(step);
    fixture.runExperiment(step);
    assertEquals("", fixture.formatInvocations());

    // Same size and modification time, as after cp -p or rsync.
    FileTime modified = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.writeString(file, "2"), modified);
    fixture.runExperiment(step);
    assertEquals("f:a f:b f:c", fixture.formatInvocations());
  }

  @Test
  void aFingerprintedDirectoryInvalidatesOnlyTheEditedCase() throws IOException {
    fixture.addNode(
        createFingerprintingNode(
            FingerprintedSettings.class,
            (settings, subject) ->
                Boolean.toString(Files.exists(settings.directory().resolve(subject.id())))));
    String step = "f: {use: fingerprinting, in: {x: n}, directory: corrections}";
    fixture.writeFile("corrections/a", "");
    fixture.runExperiment(step);
    fixture.writeFile("corrections/b", "");
    fixture.runExperiment(step);
    assertEquals("f:b", fixture.formatInvocations());
  }

  @Test
  void aSourceDependsOnThePathsThatContainNoneOfItsCases() throws IOException {
    fixture.addNode(createSource(SourceSettings.class, SourceSettings::cases));
    String step = "s: {use: arrays, tables: [table.csv, lookup]}";
    fixture.writeFile("table.csv", "1");
    fixture.writeFile("lookup/codes.csv", "1");
    fixture.runExperiment(step);
    for (String file : List.of("table.csv", "lookup/codes.csv")) {
      fixture.writeFile(file, "2");
      fixture.runExperiment(step);
      assertEquals("s:a s:b s:c", fixture.formatInvocations(), file);
    }
    fixture.writeFile("in/b", "7");
    fixture.runExperiment(step);
    assertEquals("n:b s:b", fixture.formatInvocations());
  }

  @Test
  void twoSharedObjectsOfOneClassStayDistinct() throws IOException {
    fixture.addProbeNode((_, context) ->
        context.put(
            VALUE,
            context.shared(Double.class, () -> 10.0) + context.shared(Double.class, () -> 2.0)));
    fixture.runExperiment("p: {use: probe, in: {x: n}}");
    assertEquals(12.0, loadValue("p", "value", "c"));
  }

  private Object loadValue(String taskName, String port, String caseId) throws IOException {
    RunResults results = RunResults.read(fixture.outputDirectory, fixture.createCatalogue());
    return results.loadValue(results.findTask(taskName).orElseThrow(), port, caseId);
  }

  private float loadLastElement(String taskName, String caseId) throws IOException {
    return ((float[]) loadValue(taskName, "array", caseId))[LENGTH - 1];
  }

  private static <S extends Record> SourceNode<S> createSource(
      Class<S> type, Function<S, Path> caseDirectory) {
    return new SourceNode<>() {
      @Override
      public NodeSpec<S> spec() {
        return NodeSpec.of("arrays", type, "").out(ARRAY_OUTPUT);
      }

      @Override
      public List<Item> list(S settings, Context listingContext) {
        return Stream.of("a", "b", "c")
            .map(id ->
                new Item(
                    Case.of(id),
                    List.of(caseDirectory.apply(settings).resolve(id)),
                    context -> context.put(ARRAY_OUTPUT, new float[LENGTH])))
            .toList();
      }
    };
  }

  private static <S extends Record> CaseNode<S> createFingerprintingNode(
      Class<S> type, BiFunction<S, Case, String> caseFingerprint) {
    return new CaseNode<>() {
      @Override
      public NodeSpec<S> spec() {
        return NodeSpec.of("fingerprinting", type, "").in(X).out(VALUE);
      }

      @Override
      public String fingerprint(S settings) {
        return "tool 1.0";
      }

      @Override
      public String fingerprint(S settings, Case subject) {
        return caseFingerprint.apply(settings, subject);
      }

      @Override
      public void run(S settings, CaseContext context) {
        context.put(VALUE, context.get(X));
      }
    };
  }
}
