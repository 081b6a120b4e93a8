package cuspid.engine.run;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonWriter;
import cuspid.data.Case;
import cuspid.data.Model;
import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.engine.catalogue.SettingSpec;
import cuspid.engine.plan.PlanSpec;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.store.OutputDirectory;
import cuspid.engine.store.OutputDirectory.FileOwner;
import cuspid.engine.store.PathRedactor;
import cuspid.engine.store.ResultCache;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@code run.json}: the resolved graph, the hashes of inputs, code and models, and the
 * outcomes. The complete record lies in the internal directory, and a copy without paths beside the
 * results.
 *
 * @param shareable whether to write that copy
 */
record RunRecordWriter(RunState run, int threadCount, boolean shareable) {
  static final int FORMAT = 1;
  static final FileOwner FILE_OWNER = new FileOwner("the run's record", "", "", "", "");

  /** {@code reason} is the error that aborted the run, or empty. */
  static void writeRecords(RunState run, int threadCount, RunSummary summary, String reason)
      throws IOException {
    OutputDirectory directory = run.getOutputDirectory();
    directory.writeFile(
        FILE_OWNER,
        RunResults.RECORD_FILE,
        out -> new RunRecordWriter(run, threadCount, true).writeRecord(out, summary, reason),
        _ -> {});
    directory.writeInternalFile(
        RunResults.RECORD_FILE,
        out -> new RunRecordWriter(run, threadCount, false).writeRecord(out, summary, reason));
  }

  /**
   * Changes only the status and the reason of the existing records. A {@code reason} that can
   * contain a path stays in the internal record.
   */
  static void updateStatus(
      OutputDirectory outputDirectory, RunSummary.RunStatus status, String reason)
      throws IOException {
    Path internalRecord = outputDirectory.resolveInternal(RunResults.RECORD_FILE);
    boolean hasInternalRecord = Files.exists(internalRecord);
    String reference = "see " + OutputDirectory.INTERNAL_DIRECTORY + "/" + RunResults.RECORD_FILE;
    byte[] sharedBytes =
        replaceStatus(
            outputDirectory.getRoot().resolve(RunResults.RECORD_FILE),
            status,
            hasInternalRecord && reason.contains(File.separator) ? reference : reason);
    outputDirectory.writeFile(
        FILE_OWNER, RunResults.RECORD_FILE, out -> out.write(sharedBytes), _ -> {});
    if (hasInternalRecord) {
      byte[] bytes = replaceStatus(internalRecord, status, reason);
      outputDirectory.writeInternalFile(RunResults.RECORD_FILE, out -> out.write(bytes));
    }
  }

  private static byte[] replaceStatus(Path file, RunSummary.RunStatus status, String reason)
      throws IOException {
    JsonObject record = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
    record.addProperty("status", SettingSpec.toYamlName(status.name()));
    if (!reason.isEmpty()) {
      record.addProperty("reason", reason);
    }
    var gson = new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().serializeNulls();
    return (gson.create().toJson(record) + "\n").getBytes(StandardCharsets.UTF_8);
  }

  private void writeRecord(OutputStream out, RunSummary summary, String reason) throws IOException {
    var text = new OutputStreamWriter(out, StandardCharsets.UTF_8);
    var json = new JsonWriter(text);
    json.setIndent("  ");
    json.setStrictness(Strictness.STRICT);
    writeJson(json, summary, reason);
    text.append('\n').flush();
  }

  /** Returns the current record without writing it. */
  String toJson(RunSummary summary) throws IOException {
    var text = new StringWriter();
    writeJson(new JsonWriter(text), summary, "");
    return text.toString();
  }

  private void writeJson(JsonWriter json, RunSummary summary, String reason) throws IOException {
    json.beginObject();
    json.name("format").value(FORMAT);
    json.name("cache_format").value(ResultCache.FORMAT);
    json.name("status").value(SettingSpec.toYamlName(summary.status().name()));
    if (!reason.isEmpty()) {
      json.name("reason").value(redactText(reason));
    }
    json.name("started").value(run.getStartTime().truncatedTo(ChronoUnit.SECONDS).toString());
    json.name("seconds").value(summary.seconds());
    json.name("threads").value(threadCount);
    json.name("versions").beginObject();
    json.name("cuspid").value(InstalledExtensions.getVersion());
    json.name("java").value(Runtime.version().toString());
    json.name("system").value(System.getProperty("os.name") + " " + System.getProperty("os.arch"));
    json.endObject();
    json.name("experiment").beginObject();
    PlanSpec recipe = run.getPlan().spec();
    if (shareable) {
      json.name("name").value(recipe.name().replaceFirst("(?s).*[/\\\\]", ""));
      json.name("yaml").value(run.getShareableYaml());
    } else {
      json.name("name").value(recipe.name()).name("yaml").value(recipe.yaml());
      json.name("folder").value(recipe.folder());
      writeIfNotEmpty(json, "typed_in", recipe.typedIn());
      writeIfNotEmpty(json, "repeats", recipe.repeats());
    }
    writeIfNotEmpty(json, "to", recipe.to());
    json.endObject();
    json.name("failures").beginArray();
    for (InvocationStatus failure : summary.getFailures()) {
      json.beginObject().name("node").value(failure.node()).name("case").value(failure.caseId());
      json.name("cause").value(redactText(failure.failure())).endObject();
    }
    json.endArray();
    json.name("nodes").beginArray();
    for (TaskState taskState : run.getTaskStates()) {
      writeTask(json, taskState);
    }
    json.endArray().endObject();
  }

  private void writeTask(JsonWriter json, TaskState taskState) throws IOException {
    PlannedTask task = taskState.getTask();
    json.beginObject().name("name").value(task.name()).name("use").value(task.type().getId());
    json.name("step").value(task.step());
    json.name("bundle").value(task.type().origin().bundle());
    json.name("version").value(task.type().origin().version());
    json.name("code").value(task.type().origin().codeHash().get());
    Map<String, Object> settings = new LinkedHashMap<>(task.settings());
    settings.replaceAll((_, value) ->
        shareable && CacheKeys.streamElements(value).anyMatch(Path.class::isInstance)
            ? PathRedactor.PLACEHOLDER
            : value);
    writeValue(json.name("settings"), settings);
    json.name("in").beginObject();
    for (var port : task.inputs().entrySet()) {
      writeValue(
          json.name(port.getKey()),
          port.getValue().stream().map(RunRecordWriter::formatWire).toList());
    }
    json.endObject().name("models").beginArray();
    for (Model model : taskState.getModels()) {
      json.beginObject().name("name").value(model.name());
      json.name("sha256").value(CacheKeys.hashWeights(model));
      json.name("simulated").value(model.card().training().simulated()).endObject();
    }
    json.endArray();
    writeIfNotEmpty(json, "notes", taskState.getNotes().stream().map(this::redactText).toList());
    json.name("results").beginArray();
    for (InvocationOutcome outcome : taskState.getOutcomes()) {
      writeInvocation(json, taskState, outcome);
    }
    json.endArray().endObject();
  }

  private void writeInvocation(JsonWriter json, TaskState taskState, InvocationOutcome outcome)
      throws IOException {
    json.beginObject();
    Case subject = taskState.getCases().get(outcome.caseId());
    if (subject != null) {
      json.name("case").value(subject.id());
      if (taskState.isSource()) {
        json.name("patient").value(subject.patient());
        writeValue(json.name("inputs"), getInputHashes(outcome));
      }
    }
    json.name("state").value(SettingSpec.toYamlName(outcome.state().name()));
    if (outcome.isFailed()) {
      json.name("cause").value(redactText(outcome.failure()));
    } else {
      json.name("seconds").value(outcome.entry().seconds());
      json.name("key").value(outcome.key());
    }
    writeIfNotEmpty(json, "outside", outcome.keyInputs().externalHash());
    writeIfNotEmpty(json, "outputs", taskState.isSource() ? Map.of() : outcome.entry().outputs());
    if (!outcome.entry().metadata().experiment().equals(run.getShareableYaml())) {
      writeIfNotEmpty(json, "experiment", outcome.entry().metadata().experiment());
    }
    writeIfNotEmpty(
        json, "notes", outcome.entry().metadata().notes().stream().map(this::redactText).toList());
    writeIfNotEmpty(json, "files", outcome.getFileHashes());
    writeIfNotEmpty(json, "curves", outcome.entry().metadata().curves());
    json.endObject();
  }

  /** The shareable record numbers the files whose names reveal more than the case id. */
  private Map<String, String> getInputHashes(InvocationOutcome outcome) {
    if (!shareable) {
      return outcome.keyInputs().fileHashes();
    }
    Map<String, String> hashes = new LinkedHashMap<>();
    outcome
        .keyInputs()
        .fileHashes()
        .forEach((path, hash) ->
            hashes.put(
                PathRedactor.findShareableName(Path.of(path), outcome.caseId())
                    .filter(name -> !hashes.containsKey(name))
                    .orElse("input " + (hashes.size() + 1)),
                hash));
    return hashes;
  }

  private String redactText(String text) {
    return shareable ? run.getRedactor().redactText(text) : text;
  }

  private static String formatWire(UpstreamOutput feed) {
    return feed.task().name() + "." + feed.output().name();
  }

  private static void writeIfNotEmpty(JsonWriter json, String name, Object value)
      throws IOException {
    if (!List.of("", List.of(), Map.of()).contains(value)) {
      writeValue(json.name(name), value);
    }
  }

  private static void writeValue(JsonWriter json, @Nullable Object value) throws IOException {
    switch (value) {
      case null -> json.nullValue();
      case Double number when !Double.isFinite(number) -> json.nullValue();
      case Number number -> json.value(number);
      case Boolean flag -> json.value(flag);
      case Enum<?> constant -> json.value(SettingSpec.toYamlName(constant.name()));
      case Model model -> json.value(model.name());
      case Path path -> json.value(path.toString());
      case Optional<?> optional -> writeValue(json, optional.orElse(null));
      case double[] point -> writeValue(json, List.of(point[0], point[1]));
      case List<?> list -> {
        json.beginArray();
        for (Object element : list) {
          writeValue(json, element);
        }
        json.endArray();
      }
      case Map<?, ?> map -> {
        json.beginObject();
        for (var field : map.entrySet()) {
          writeValue(json.name(field.getKey().toString()), field.getValue());
        }
        json.endObject();
      }
      default -> json.value(value.toString());
    }
  }
}
