package cuspid.cli;

import cuspid.api.ModelImporter;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.io.ModelFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The options of {@code cuspid models add} for a source without a model card. */
final class ModelImportOptions {
  @Option(
      names = "--real-data",
      paramLabel = "TEXT",
      description = "The real cases that an imported model was trained on, with their credit")
  private String realData = "";

  @Option(
      names = "--simulated-data",
      paramLabel = "TEXT",
      description = "The simulated cases that an imported model was trained on")
  private String simulatedData = "";

  @Option(names = "--terms", paramLabel = "TEXT", description = "An imported model's terms of use")
  private String terms = "";

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "An option of the importer")
  private Map<String, String> options = new LinkedHashMap<>();

  /** Rejects these options for {@code source}, whose own card they would contradict. */
  void requireUnset(Path source) {
    if (!(realData + simulatedData + terms).isEmpty() || !options.isEmpty()) {
      throw new CuspidException(
          "%s has a %s: --real-data, --simulated-data, --terms and --set apply only to imports"
              .formatted(source, ModelFiles.CARD_FILE_NAME));
    }
  }

  /** Converts {@code source} with the first importer that recognises it. */
  Model importModel(Path source, String name, PrintWriter err) throws IOException {
    if (!Files.exists(source)) {
      throw new CuspidException(source + ": no such file or directory");
    }
    Map<String, ModelImporter> importers = InstalledExtensions.getModelImporters();
    for (ModelImporter importer : importers.values()) {
      if (importer.canImport(source)) {
        Model model =
            importer.importModel(
                new ModelImporter.ImportRequest(source, name, createTraining(), terms, options));
        if (realData.isBlank() && simulatedData.isBlank()) {
          err.println(
              "The training data is unknown, so the model counts as simulated and grades no real"
                  + " case. If it was trained on real cases, import it with --real-data TEXT.");
        }
        return model;
      }
    }
    throw new CuspidException(
        "%s is not a directory with %s%s"
            .formatted(
                source,
                ModelFiles.CARD_FILE_NAME,
                importers.keySet().stream().map(", nor "::concat).collect(Collectors.joining())));
  }

  private ModelCard.Training createTraining() {
    if (!realData.isBlank() && !simulatedData.isBlank()) {
      throw new CuspidException("give either --real-data or --simulated-data, not both");
    }
    String description = (realData + simulatedData).strip();
    return new ModelCard.Training(
        description.isEmpty()
            ? "Unknown, which counts as simulated"
            : description + " (stated at import; the cases are not recorded)",
        realData.isBlank(),
        List.of());
  }
}
