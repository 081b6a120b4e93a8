package cuspid.engine.run;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.plan.PlanSpec;
import cuspid.engine.store.OutputDirectory;
import cuspid.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Parses the {@code run.json} that {@link RunRecordWriter} writes. */
final class RunRecordReader {
  private RunRecordReader() {}

  /**
   * Reads the complete record if {@code preferInternal} is set and the directory has one, and
   * otherwise the record beside the results.
   */
  static RunResults readRecord(
      Path outputDirectory, boolean preferInternal, ExtensionCatalogue catalogue)
      throws IOException {
    Path internalRecord =
        outputDirectory.resolve(OutputDirectory.INTERNAL_DIRECTORY).resolve(RunResults.RECORD_FILE);
    Path file =
        preferInternal && Files.exists(internalRecord)
            ? internalRecord
            : outputDirectory.resolve(RunResults.RECORD_FILE);
    return parseRecord(Files.readString(file), outputDirectory, catalogue);
  }

  static RunResults parseRecord(String json, Path outputDirectory, ExtensionCatalogue catalogue) {
    try {
      JsonObject run = JsonParser.parseString(json).getAsJsonObject();
      if (run.get("format").getAsInt() != RunRecordWriter.FORMAT) {
        throw new CuspidException(outputDirectory + " was written by another version of Cuspid");
      }
      JsonObject experiment = run.getAsJsonObject("experiment");
      return new RunResults(
          outputDirectory,
          new PlanSpec(
              getString(experiment, "name"),
              getString(experiment, "yaml"),
              getString(experiment, "folder"),
              getStringMap(experiment, "typed_in"),
              streamArray(experiment, "to").map(JsonElement::getAsString).toList(),
              getString(experiment, "repeats")),
          getString(run, "status"),
          Instant.parse(getString(run, "started")),
          run.get("seconds").getAsDouble(),
          streamArray(run, "nodes").map(node -> parseTask(node.getAsJsonObject())).toList(),
          streamArray(run, "failures")
              .map(failure -> parseFailure(failure.getAsJsonObject()))
              .toList(),
          run.has("cache_format") ? run.get("cache_format").getAsInt() : 1,
          catalogue);
    } catch (CuspidException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new CuspidException(
          outputDirectory.resolve(RunResults.RECORD_FILE) + " is not a valid run record", e);
    }
  }

  private static RunResults.TaskRecord parseTask(JsonObject node) {
    String name = getString(node, "name");
    Map<String, Value> settings = new LinkedHashMap<>();
    getMembers(node, "settings")
        .forEach((setting, value) -> settings.put(setting, parseValue(value)));
    Set<String> upstreamNames = new LinkedHashSet<>();
    getMembers(node, "in").values().stream()
        .flatMap(wires -> wires.getAsJsonArray().asList().stream())
        .map(JsonElement::getAsString)
        .forEach(wire -> upstreamNames.add(wire.substring(0, wire.lastIndexOf('.'))));
    Map<String, RunResults.InvocationRecord> invocations = new LinkedHashMap<>();
    streamArray(node, "results")
        .map(JsonElement::getAsJsonObject)
        .forEach(invocation ->
            invocations.put(getString(invocation, "case"), parseInvocation(name, invocation)));
    Map<String, String> models = new LinkedHashMap<>();
    streamArray(node, "models")
        .map(JsonElement::getAsJsonObject)
        .forEach(model ->
            models.merge(getString(model, "name"), getString(model, "sha256"), String::concat));
    return new RunResults.TaskRecord(
        name,
        getString(node, "step"),
        getString(node, "use"),
        settings,
        upstreamNames,
        invocations,
        getNotes(node),
        getString(node, "code"),
        models);
  }

  private static RunResults.InvocationRecord parseInvocation(String node, JsonObject invocation) {
    var status =
        new InvocationStatus(
            node,
            getString(invocation, "case"),
            InvocationStatus.InvocationState.valueOf(
                getString(invocation, "state").toUpperCase(Locale.ROOT)),
            getString(invocation, "cause"),
            invocation.has("seconds") ? invocation.get("seconds").getAsDouble() : 0,
            getNotes(invocation),
            getMembers(invocation, "files").keySet());
    Map<String, List<double[]>> curves = new LinkedHashMap<>();
    getMembers(invocation, "curves")
        .forEach((curve, points) ->
            curves.put(
                curve,
                points.getAsJsonArray().asList().stream()
                    .map(point ->
                        point.getAsJsonArray().asList().stream()
                            .mapToDouble(
                                number -> number.isJsonNull() ? Double.NaN : number.getAsDouble())
                            .toArray())
                    .toList()));
    return new RunResults.InvocationRecord(
        status,
        getString(invocation, "key"),
        new RunResults.InvocationHashes(
            getStringMap(invocation, "inputs"),
            getString(invocation, "outside"),
            getStringMap(invocation, "outputs"),
            getStringMap(invocation, "files")),
        getString(invocation, "experiment"),
        curves);
  }

  private static InvocationStatus parseFailure(JsonObject failure) {
    return new InvocationStatus(
        getString(failure, "node"),
        getString(failure, "case"),
        InvocationStatus.InvocationState.FAILED,
        getString(failure, "cause"),
        0,
        List.of(),
        Set.of());
  }

  private static Value parseValue(JsonElement json) {
    if (json instanceof JsonArray items) {
      return new Value.SequenceValue(
          items.asList().stream().map(RunRecordReader::parseValue).toList());
    }
    return json.isJsonNull() ? Value.parseUserInput("") : Value.of(json.getAsString());
  }

  private static List<String> getNotes(JsonObject parent) {
    return streamArray(parent, "notes").map(JsonElement::getAsString).toList();
  }

  private static String getString(JsonObject parent, String key) {
    return parent.has(key) ? parent.get(key).getAsString() : "";
  }

  private static Map<String, String> getStringMap(JsonObject parent, String key) {
    Map<String, String> strings = new LinkedHashMap<>();
    getMembers(parent, key).forEach((name, text) -> strings.put(name, text.getAsString()));
    return strings;
  }

  private static Stream<JsonElement> streamArray(JsonObject parent, String key) {
    return parent.has(key) ? parent.getAsJsonArray(key).asList().stream() : Stream.empty();
  }

  private static Map<String, JsonElement> getMembers(JsonObject parent, String key) {
    return parent.has(key) ? parent.getAsJsonObject(key).asMap() : Map.of();
  }
}
