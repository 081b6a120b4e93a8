package cuspid.nnunet.importer;

import cuspid.api.ModelImporter;
import cuspid.data.CuspidException;
import cuspid.data.LabelSchema;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.inference.VolumeSegmenter;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import cuspid.nn.Safetensors;
import cuspid.nn.TensorData;
import cuspid.nnunet.ModelDefinition;
import cuspid.nnunet.plan.InferencePlan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Imports a trained nnU-Net v2 from a directory or a zip. */
public final class NnUnetImporter implements ModelImporter {
  private static final String DIRECTORY = "directory";
  private static final String CHECKPOINT = "checkpoint";
  private static final List<String> OPTIONS =
      List.of(
          DIRECTORY,
          ModelDefinition.FOLDS,
          CHECKPOINT,
          ModelDefinition.CONFIGURATION,
          ModelDefinition.MIRROR_AXES,
          ModelDefinition.ORIENTATION,
          ModelDefinition.CHECK_SIDES);
  private static final Pattern PARTIAL_MIRRORING = Pattern.compile("onlyMirror([012]+)");

  @Override
  public boolean canImport(Path source) throws IOException {
    return Files.isDirectory(source)
        ? !ResultsDirectory.findAll(source).isEmpty()
        : InputFiles.getExtension(source).equals("zip");
  }

  @Override
  public Model importModel(ImportRequest request) {
    for (String key : request.options().keySet()) {
      if (!OPTIONS.contains(key)) {
        throw new CuspidException(
            "unknown option " + key + ": --set takes " + String.join(", ", OPTIONS));
      }
    }
    Path source = request.source();
    try {
      if (Files.isDirectory(source)) {
        return importDirectory(source, request);
      }
      try (FileSystem archive = FileSystems.newFileSystem(source)) {
        return importDirectory(archive.getPath("/"), request);
      }
    } catch (IOException | UncheckedIOException e) {
      throw new CuspidException(
          source + " is unreadable, truncated or corrupt: " + e.getMessage(), e);
    } catch (CuspidException e) {
      throw new CuspidException(source + ": " + e.getMessage(), e);
    }
  }

  private static Model importDirectory(Path root, ImportRequest request) throws IOException {
    Map<String, String> options = request.options();
    ResultsDirectory directory = selectDirectory(root, options.getOrDefault(DIRECTORY, ""));
    String plansJson = directory.readJson(InferencePlan.PLANS_FILE);
    String datasetJson =
        InferencePlan.reduceDatasetJson(directory.readJson(InferencePlan.DATASET_FILE));
    var weights =
        new Safetensors(
            new LinkedHashMap<>(),
            Map.of(InferencePlan.PLANS_FILE, plansJson, InferencePlan.DATASET_FILE, datasetJson));
    List<String> folds =
        options.containsKey(ModelDefinition.FOLDS)
            ? Stream.of(options.get(ModelDefinition.FOLDS).strip().split("[ ,]+", -1))
                .distinct()
                .toList()
            : directory.listFolds();
    Map<String, String> parameters = new LinkedHashMap<>();
    parameters.put(ModelDefinition.FOLDS, String.join(" ", folds));
    for (String fold : folds) {
      Path file = directory.findCheckpoint(fold, options.getOrDefault(CHECKPOINT, ""));
      try {
        Checkpoint checkpoint = ResultsDirectory.readCheckpoint(file);
        InferencePlan plan =
            addParameters(parameters, options, directory, checkpoint, weights.metadata());
        Map<String, TensorData> selected = WeightNames.selectWeights(checkpoint.weights(), plan);
        requireTotalSize(selected, folds.size());
        selected.forEach(
            (name, tensor) -> weights.tensors().put("fold_" + fold + "." + name, tensor));
      } catch (CuspidException e) {
        throw new CuspidException("with " + root.relativize(file) + ": " + e.getMessage(), e);
      }
    }
    LabelSchema schema =
        ModelDefinition.parse(parameters, weights.metadata()).plan().labels().schema();
    long toothCount =
        schema.labels().stream()
            .map(LabelSchema.Label::fdi)
            .filter(Objects::nonNull)
            .distinct()
            .count();
    parameters.put(
        "labels", "%s, for %s numbered teeth".formatted(schema.labels().size(), toothCount));
    var card =
        new ModelCard(
            ModelCard.FORMAT,
            VolumeSegmenter.TASK,
            ModelDefinition.ARCHITECTURE,
            parameters,
            ModelDefinition.INPUT,
            List.of(),
            request.training(),
            "",
            Map.of(),
            request.terms().isBlank() ? "Unknown: see the model's publisher" : request.terms());
    return new Model(request.name(), card, weights.toBytes());
  }

  private static ResultsDirectory selectDirectory(Path root, String filter) throws IOException {
    List<ResultsDirectory> all = ResultsDirectory.findAll(root);
    List<ResultsDirectory> matching =
        all.stream()
            .filter(found -> root.relativize(found.path()).toString().contains(filter))
            .toList();
    if (matching.size() == 1) {
      return matching.getFirst();
    }
    throw new CuspidException(
        all.isEmpty()
            ? "it contains no " + InferencePlan.PLANS_FILE + " of nnU-Net v2"
            : "it contains the models %s: choose one with --set directory=PART_OF_ITS_PATH"
                .formatted(all.stream().map(found -> root.relativize(found.path())).toList()));
  }

  /** Adds the card's parameters for one fold, which must agree with those of the earlier folds. */
  private static InferencePlan addParameters(
      Map<String, String> parameters,
      Map<String, String> options,
      ResultsDirectory directory,
      Checkpoint checkpoint,
      Map<String, String> metadata) {
    String plansJson = metadata.getOrDefault(InferencePlan.PLANS_FILE, "");
    String configuration =
        options.getOrDefault(
            ModelDefinition.CONFIGURATION,
            Objects.requireNonNullElse(checkpoint.configuration(), directory.getNamePart(2)));
    Set<String> configurations = InferencePlan.listConfigurations(plansJson);
    if (configuration.isEmpty() && configurations.size() == 1) {
      configuration = configurations.iterator().next();
    }
    if (!configurations.contains(configuration)) {
      throw new CuspidException(
          "the configuration '%s' is not one of %s: choose one with --set configuration=NAME"
              .formatted(configuration, configurations));
    }
    putConsistent(parameters, ModelDefinition.CONFIGURATION, configuration);
    InferencePlan plan = ModelDefinition.parse(parameters, metadata).plan();
    String mirrorAxes =
        Objects.requireNonNullElse(
            checkpoint.mirrorAxes(),
            inferMirrorAxes(directory.getNamePart(0), plan.spacing().size()));
    putConsistent(
        parameters,
        ModelDefinition.MIRROR_AXES,
        options
            .getOrDefault(ModelDefinition.MIRROR_AXES, mirrorAxes)
            .replace("none", "")
            .replace(',', ' '));
    parameters.put(
        ModelDefinition.ORIENTATION,
        options.getOrDefault(
            ModelDefinition.ORIENTATION,
            plan.reorientsToRas() ? "RAS" : ModelDefinition.AS_STORED));
    parameters.put(
        ModelDefinition.CHECK_SIDES, options.getOrDefault(ModelDefinition.CHECK_SIDES, "true"));
    return plan;
  }

  private static void putConsistent(Map<String, String> parameters, String key, String value) {
    String earlier = parameters.putIfAbsent(key, value);
    if (earlier != null && !earlier.equals(value)) {
      throw new CuspidException(
          "its %s is '%s', but that of an earlier fold is '%s'".formatted(key, value, earlier));
    }
  }

  /** Mirroring a model that tells left from right corrupts its labels, so the default is none. */
  private static String inferMirrorAxes(String trainerName, int axisCount) {
    Matcher partial = PARTIAL_MIRRORING.matcher(trainerName);
    if (partial.find()) {
      return axisCount == 2 ? "0" : String.join(" ", partial.group(1).split(""));
    }
    return trainerName.matches("nnUNetTrainer(_\\d+epochs)?")
        ? axisCount == 2 ? "0 1" : "0 1 2"
        : "";
  }

  private static void requireTotalSize(Map<String, TensorData> fold, int foldCount) {
    long foldBytes =
        fold.values().stream().mapToLong(t -> (long) Float.BYTES * t.values().length).sum();
    long maxBytes = InputLimit.WEIGHT_BYTES.getMaximum() - InputLimit.HEADER_BYTES.getMaximum();
    if (foldBytes * foldCount > maxBytes) {
      throw new CuspidException(
          "%s folds of %s MB exceed a model's limit of %s MB: choose fewer with --set folds=0,1"
              .formatted(foldCount, foldBytes >> 20, maxBytes >> 20));
    }
  }
}
