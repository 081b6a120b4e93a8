package cuspid.nn.training;

import cuspid.api.Context;
import cuspid.api.GatherContext;
import cuspid.api.Output;
import cuspid.data.Case;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Table;
import cuspid.data.TrainingDataKind;
import cuspid.io.ModelFiles;
import cuspid.io.TableFiles;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Module;
import cuspid.nn.Safetensors;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The steps that all training nodes share around the {@link Trainer}: split, model card and output
 * files.
 */
public final class TrainingPipeline {
  public static final Output<Model> MODEL = Output.of("model", Model.class);
  public static final Output<Table> CURVES = Output.of("curves", Table.class);

  private TrainingPipeline() {}

  /**
   * Trains a network, writes its model directory under the node's name, and sets both outputs.
   *
   * @param hashes the content hash of each case, for the model card
   */
  public static void run(
      GatherContext context,
      TrainingSettings settings,
      List<Case> cases,
      List<String> hashes,
      ModelSpec modelSpec,
      TrainingTask<?> task)
      throws IOException {
    DatasetSplit split =
        DatasetSplit.splitByPatient(cases, settings.folds(), settings.fold(), settings.seed());
    run(context, settings, new TrainingCohort(cases, hashes, split), modelSpec, task);
  }

  /** A cohort with its split. The model card lists only training and validation cases. */
  public record TrainingCohort(List<Case> cases, List<String> hashes, DatasetSplit split) {}

  /**
   * Trains with the caller's split, such as one from {@link StratifiedSplitter}, and returns the
   * learning curves.
   */
  public static Table run(
      GatherContext context,
      TrainingSettings settings,
      TrainingCohort cohort,
      ModelSpec modelSpec,
      TrainingTask<?> task)
      throws IOException {
    settings.start().ifPresent(model -> model.requireTask(modelSpec.task()));
    List<Case> cases = cohort.cases();
    DatasetSplit split = cohort.split();
    if (cases.stream().anyMatch(subject -> subject.patient() == null)) {
      context.note(
          "Some cases have no patient id, so the split treats each of them as a separate patient.");
    }
    ComputeConfig compute = settings.on().createComputeConfig(context);
    try (Module network = task.network()) {
      List<Trainer.EpochLoss> epochs =
          new Trainer<>(task, settings, split, compute, context.progress())
              .train(context.getWorkDirectory().resolve("checkpoint.safetensors"));
      Map<String, Double> scores = new TreeMap<>(task.computeScores(split.validation(), compute));
      scores.put("loss", Trainer.findBestEpoch(epochs).validationLoss());
      scores.values().removeIf(score -> !Double.isFinite(score));
      Map<String, String> parameters = new TreeMap<>();
      modelSpec.parameters().forEach((key, value) -> parameters.put(key, value.toString()));
      var card =
          new ModelCard(
              ModelCard.FORMAT,
              modelSpec.task(),
              modelSpec.architecture(),
              parameters,
              modelSpec.input(),
              settings.excludes(),
              task.describeTraining(
                  createProvenance(settings, cases, cohort.hashes(), split), scores),
              context.experiment(),
              scores,
              settings.terms());
      byte[] weights = new Safetensors(network.getWeights(), Map.of()).toBytes();
      return saveModel(context, new Model(getOutputDirectoryName(context), card, weights), epochs);
    }
  }

  /** Returns the directory, relative to the run's output, that holds a training node's files. */
  public static String getOutputDirectoryName(Context context) {
    return context.name().replaceFirst("\\[.*", "");
  }

  private static ModelCard.Training createProvenance(
      TrainingSettings settings, List<Case> cases, List<String> hashes, DatasetSplit split) {
    // A fine-tuned model inherits the training cases of its initial model.
    var initialTraining = settings.start().map(model -> model.card().training());
    Set<ModelCard.Seen> seenCases =
        new LinkedHashSet<>(initialTraining.map(ModelCard.Training::cases).orElse(List.of()));
    Set<Integer> validation = Set.copyOf(split.validation());
    Set<Integer> usedIndices = new TreeSet<>(split.training());
    usedIndices.addAll(validation);
    for (int i : usedIndices) {
      Case subject = cases.get(i);
      String patient = Objects.requireNonNullElse(subject.patient(), "");
      seenCases.add(
          new ModelCard.Seen(hashes.get(i), subject.dataSet(), patient, validation.contains(i)));
    }
    boolean simulated =
        cases.stream()
                .allMatch(subject -> subject.isSimulated() || subject.isSimulationUnverified())
            && settings
                .start()
                .map(model -> TrainingDataKind.of(model.card()) != TrainingDataKind.REAL)
                .orElse(true);
    return new ModelCard.Training(settings.data(), simulated, List.copyOf(seenCases));
  }

  private static Table saveModel(GatherContext context, Model model, List<Trainer.EpochLoss> epochs)
      throws IOException {
    Table curves = createCurveTable(epochs);
    byte[] card = ModelFiles.toCardJson(model.card()).getBytes(StandardCharsets.UTF_8);
    context.write(model.name() + "/weights.safetensors", out -> out.write(model.weights()));
    context.write(model.name() + "/model.json", out -> out.write(card));
    context.write(model.name() + "/curves.csv", out -> TableFiles.writeCsv(curves, out));
    context.put(MODEL, model);
    context.put(CURVES, curves);
    return curves;
  }

  private static Table createCurveTable(List<Trainer.EpochLoss> epochs) {
    List<String> columns = new ArrayList<>(List.of("epoch", "training_loss", "validation_loss"));
    for (String component : epochs.getFirst().parts().keySet()) {
      columns.addAll(List.of("training_" + component, "validation_" + component));
    }
    List<List<String>> rows = new ArrayList<>();
    for (Trainer.EpochLoss epoch : epochs) {
      List<String> row = new ArrayList<>(Table.formatRow(epoch.number()));
      Stream.concat(Stream.of(epoch), epoch.parts().values().stream())
          .forEach(loss -> row.addAll(Table.formatRow(loss.trainingLoss(), loss.validationLoss())));
      rows.add(row);
    }
    return new Table(columns, rows);
  }
}
