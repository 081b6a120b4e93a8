package cuspid.io.volume;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.LabelSchema;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The labels and regions in the {@code dataset.json} of an nnU-Net data set or its predictions. */
public final class DatasetJson {
  /** The name of each label above 0. */
  final Map<Integer, String> names = new HashMap<>();

  /** The tooth that each label is part of; empty if the names are numbers other than FDI. */
  final Map<Integer, Integer> fdiByLabel = new HashMap<>();

  /** A named set of labels; a plain label is a region of one. */
  private record Region(String name, List<Integer> labels) {}

  private DatasetJson(List<Region> regions, List<Integer> classOrder) {
    // The smallest region that contains a label is its most specific description.
    for (Region region :
        regions.stream().sorted(Comparator.comparingInt(r -> r.labels.size())).toList()) {
      region.labels.forEach(label -> addLabel(label, region));
    }
    // A prediction stores region i as the label classOrder[i].
    for (int i = 0; classOrder.size() == regions.size() && i < regions.size(); i++) {
      int label = classOrder.get(i);
      Region region = regions.get(i);
      int tooth = ToothNameParser.parseTooth(region.name);
      if (tooth > 0 && fdiByLabel.getOrDefault(label, tooth) != tooth) {
        throw new CuspidException(
            "label %d is '%s' in 'labels' but '%s' in 'regions_class_order'"
                .formatted(label, names.get(label), region.name));
      }
      addLabel(label, region);
    }
    if (!fdiByLabel.values().stream().allMatch(Fdi::isTooth)) {
      fdiByLabel.clear();
    }
  }

  private void addLabel(int label, Region region) {
    if (label <= 0 || region.name.isBlank()) {
      return;
    }
    int tooth = ToothNameParser.parseTooth(region.name);
    if (tooth > 0) {
      fdiByLabel.putIfAbsent(label, tooth);
    }
    names.putIfAbsent(label, region.name);
  }

  /** The file is next to predictions, or in the parent of a data set's label directories. */
  static Optional<Path> findForLabelMap(Path labelMap) {
    Path directory = labelMap.toAbsolutePath().resolve("..").normalize();
    boolean inLabelsDirectory = InputFiles.getFileName(directory).matches("labelsT[rs]");
    return Optional.of(
            directory.resolve(inLabelsDirectory ? "../dataset.json" : "dataset.json").normalize())
        .filter(Files::isRegularFile);
  }

  /** Reads the named labels with values up to 255, and the tooth that each is part of. */
  public static LabelSchema readSchema(Path file) {
    return InputFiles.parseFile(
        file, InputLimit.TABLE_BYTES, path -> parseSchema(InputFiles.readText(path)));
  }

  /** As {@link #readSchema}, from the file's content. */
  public static LabelSchema parseSchema(String json) {
    DatasetJson dataset = parseJson(json);
    return new LabelSchema(
        dataset.names.entrySet().stream()
            .filter(entry -> entry.getKey() <= LabelSchema.MAX_VALUE)
            .map(entry ->
                new LabelSchema.Label(
                    entry.getKey(), entry.getValue(), dataset.fdiByLabel.get(entry.getKey())))
            .toList());
  }

  static DatasetJson readFile(Path file) {
    return InputFiles.parseFile(
        file, InputLimit.TABLE_BYTES, path -> parseJson(InputFiles.readText(path)));
  }

  private static DatasetJson parseJson(String json) {
    try {
      JsonObject root = JsonParser.parseString(json).getAsJsonObject();
      JsonObject labels = root.has("labels") ? root.getAsJsonObject("labels") : new JsonObject();
      // nnU-Net v1 maps labels to names, and v2 maps names to labels.
      boolean isVersion1 = labels.has("0") && !labels.get("0").toString().matches("\"?0\"?");
      List<Region> regions = new ArrayList<>();
      for (Map.Entry<String, JsonElement> entry : labels.entrySet()) {
        Region region =
            isVersion1
                ? new Region(
                    entry.getValue().getAsString(), List.of(Integer.parseInt(entry.getKey())))
                : new Region(entry.getKey(), parseIntegers(entry.getValue()));
        if (!"ignore".equals(region.name) && region.labels.stream().anyMatch(label -> label > 0)) {
          regions.add(region);
        }
      }
      JsonElement classOrder = root.get("regions_class_order");
      return new DatasetJson(
          regions,
          classOrder == null || classOrder.isJsonNull() ? List.of() : parseIntegers(classOrder));
    } catch (JsonParseException
        | IllegalStateException
        | UnsupportedOperationException
        | ClassCastException
        | NumberFormatException e) {
      throw new CuspidException("its 'labels' field is not in nnU-Net format", e);
    }
  }

  private static List<Integer> parseIntegers(JsonElement value) {
    List<JsonElement> elements =
        value.isJsonArray() ? value.getAsJsonArray().asList() : List.of(value);
    return elements.stream().map(element -> Integer.parseInt(element.getAsString())).toList();
  }
}
