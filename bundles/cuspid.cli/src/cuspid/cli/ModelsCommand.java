package cuspid.cli;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.TrainingDataKind;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.catalogue.ModelRegistry;
import cuspid.engine.catalogue.NameSuggestions;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import cuspid.io.ModelFiles;
import cuspid.networks.backbone.BackboneRegistry;
import cuspid.networks.backbone.HuggingFaceClient;
import cuspid.networks.backbone.PretrainedWeights;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cuspid models}. */
@Command
final class ModelsCommand implements Callable<Integer> {
  private final CommandContext context;
  private final ModelRegistry models;

  ModelsCommand(CommandContext context) {
    this.context = context;
    models = context.catalogue().getModels();
  }

  @Override
  public Integer call() {
    return listModels();
  }

  @Command(name = "list", description = "Lists the installed models")
  int listModels() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("NAME", "TASK", "SIZE", "TRAINED ON", "FROM"));
    for (String name : models.listNames()) {
      try {
        Model model = requireModel(name);
        rows.add(
            List.of(
                name,
                model.card().task(),
                String.format(Locale.ROOT, "%.1f MB", model.weights().length / 1e6),
                switch (TrainingDataKind.of(model.card())) {
                  case REAL -> "real data";
                  case SYNTHETIC -> "synthetic images";
                  case SIMULATED -> "simulated data";
                },
                models.isBundled(name) ? "built in" : "yours"));
      } catch (CuspidException e) {
        context.err().println(ErrorMessages.formatError(e));
      }
    }
    context.printColumns("", rows);
    return CommandContext.EXIT_SUCCESS;
  }

  @Command(name = "show", description = "Prints a model's card")
  int showModel(
      @Parameters(paramLabel = "MODEL", description = "Model name or directory") String name,
      @Option(names = "--json", description = "Print the full model card as JSON") boolean json) {
    ModelCard card = requireModel(name).card();
    if (json) {
      context.out().print(ModelFiles.toCardJson(card));
      return CommandContext.EXIT_SUCCESS;
    }
    ModelCard.Training training = card.training();
    long validationCaseCount = training.cases().stream().filter(ModelCard.Seen::validation).count();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Task", card.task()));
    rows.add(List.of("Architecture", card.architecture()));
    card.parameters().forEach((key, value) -> rows.add(List.of("  " + key, value)));
    rows.add(List.of("Input", card.input()));
    if (card.tensors() != null) {
      rows.add(List.of("Tensors", card.tensors().getDescription()));
    }
    rows.add(List.of("Not for", String.join("; ", card.excludes())));
    rows.add(List.of("Trained on", (training.simulated() ? "SIMULATED: " : "") + training.data()));
    rows.add(
        List.of(
            "Cases",
            training.cases().size()
                - validationCaseCount
                + ", and "
                + validationCaseCount
                + " to validate"));
    card.scores()
        .forEach((key, score) ->
            rows.add(List.of("Validation " + key, String.format(Locale.ROOT, "%.4g", score))));
    rows.add(List.of("Terms", card.terms()));
    context.printColumns("", rows);
    return CommandContext.EXIT_SUCCESS;
  }

  @Command(name = "add", description = "Installs a model directory, or imports another format")
  int addModel(
      @Parameters(paramLabel = "SOURCE", description = "Model directory or archive") Path source,
      @Option(names = "--name", paramLabel = "NAME", description = "Default: the source's name")
          @Nullable String name,
      @Mixin ModelImportOptions importOptions)
      throws IOException {
    String sourceName =
        Files.isRegularFile(source)
            ? InputFiles.getStem(source)
            : ModelRegistry.getModelName(source);
    String modelName = name == null ? sourceName : name;
    models.requireUnusedName(modelName);
    if (Files.exists(source.resolve(ModelFiles.CARD_FILE_NAME))) {
      importOptions.requireUnset(source);
      models.addModel(source, modelName);
    } else {
      models.addModel(importOptions.importModel(source, modelName, context.err()));
    }
    context.out().println("Added " + modelName + ". An experiment can now say model: " + modelName);
    return CommandContext.EXIT_SUCCESS;
  }

  @Command(name = "pull", description = "Downloads and verifies a backbone's ImageNet weights")
  int pullWeights(
      @Parameters(paramLabel = "BACKBONE", description = "Backbone id, such as resnet50")
          String name,
      @Option(
              names = "--file",
              paramLabel = "FILE",
              description = "Import this safetensors file instead of downloading")
          @Nullable Path file)
      throws IOException {
    BackboneRegistry.BackboneDescriptor backbone = BackboneRegistry.getDescriptor(name);
    String id = backbone.id();
    if (models.listNames().contains(id)) {
      String alreadyInstalledMessage =
          id + " is already installed; to replace it, delete " + PretrainedWeights.getDirectory(id);
      if (file != null) {
        throw new CuspidException(alreadyInstalledMessage);
      }
      context.out().println(alreadyInstalledMessage);
      return CommandContext.EXIT_SUCCESS;
    }
    if (file == null) {
      HuggingFaceClient hub = HuggingFaceClient.fromEnvironment();
      context.err().println("Downloading " + hub.getWeightsUrl(backbone));
      models.addModel(
          PretrainedWeights.importWeights(backbone, hub.downloadWeights(backbone), true));
    } else {
      models.addModel(
          InputFiles.parseFile(
              file,
              InputLimit.WEIGHT_BYTES,
              _ -> PretrainedWeights.importWeights(backbone, Files.readAllBytes(file), false)));
    }
    context
        .out()
        .println("Added " + id + ". Training with backbone: " + id + " now starts from it.");
    return CommandContext.EXIT_SUCCESS;
  }

  private Model requireModel(String name) {
    return models
        .findModel(name, Path.of(""))
        .orElseThrow(() ->
            new CuspidException(
                models
                    .findUpgradeStep(name)
                    .map(step -> "model " + name + " is retired. " + step)
                    .orElseGet(() ->
                        "unknown model "
                            + name
                            + ". "
                            + NameSuggestions.suggestOrList(name, models.listNames()))));
  }
}
