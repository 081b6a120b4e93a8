package cuspid.multihead;

import cuspid.data.BiteTrait;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.Chart;
import cuspid.data.Findings;
import cuspid.data.Table;
import cuspid.nn.training.DatasetSplit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The training report: the class distribution of each split, and each head's loss curves. */
final class MultiheadTrainingReport {
  private MultiheadTrainingReport() {}

  static Findings of(
      String name, BiteCohort cohort, DatasetSplit split, BiteNetworkConfig config, Table curves) {
    List<Block.Panel> panels = new ArrayList<>();
    for (BiteTrait trait : config.heads().keySet()) {
      List<Chart.Points> series =
          Stream.of("training", "validation")
              .map(splitName ->
                  new Chart.Points(
                      splitName,
                      Chart.Mark.LINE,
                      readColumn(curves, "epoch"),
                      readColumn(curves, splitName + "_" + trait.getKey())))
              .toList();
      var chart =
          new Chart.Xy(
              trait.getTitle(), Chart.Axis.of("Epoch"), new Chart.Axis("Loss", 0.0, null), series);
      panels.add(new Block.Panel("loss-" + trait.getKey(), chart));
    }
    List<Block> blocks =
        List.of(
            new Block.Grid(
                "split",
                "The class distribution in each split of the cohort.",
                createClassTable(cohort, split),
                "No patient is in more than one split."),
            new Block.Figure(
                "Each head's loss, with the backbone " + config.backbone() + ".", panels));
    String caveat =
        cohort.cases.stream().anyMatch(Case::isMarkedSimulated)
            ? "The training used simulated bites."
            : "";
    return new Findings(
        "Training of " + name, caveat, List.of(new Findings.Section("Training", blocks)));
  }

  private static double[] readColumn(Table table, String name) {
    int column = table.columns().indexOf(name);
    return table.rows().stream().mapToDouble(row -> Double.parseDouble(row.get(column))).toArray();
  }

  private static Table createClassTable(BiteCohort cohort, DatasetSplit split) {
    List<Integer> allIndices = IntStream.range(0, cohort.cases.size()).boxed().toList();
    List<List<String>> rows = new ArrayList<>();
    for (BiteTrait trait : BiteTrait.values()) {
      for (int label = BiteTrait.UNKNOWN; label < trait.getClassNames().size(); label++) {
        long total = countCases(cohort, allIndices, trait, label);
        long training = countCases(cohort, split.training(), trait, label);
        long validation = countCases(cohort, split.validation(), trait, label);
        if (label != BiteTrait.UNKNOWN || total > 0) {
          String name = label == BiteTrait.UNKNOWN ? "unknown" : trait.getClassNames().get(label);
          rows.add(
              Table.formatRow(
                  trait.getTitle(),
                  name,
                  total,
                  training,
                  validation,
                  total - training - validation));
        }
      }
    }
    return new Table(List.of("Trait", "Class", "All", "Training", "Validation", "Test"), rows);
  }

  private static long countCases(
      BiteCohort cohort, List<Integer> caseIndices, BiteTrait trait, int label) {
    return caseIndices.stream().filter(i -> cohort.labels.get(i)[trait.ordinal()] == label).count();
  }
}
