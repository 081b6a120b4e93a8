package cuspid.evaluate;

import cuspid.data.Block;
import cuspid.data.Chart;
import cuspid.data.Fdi;
import cuspid.data.Findings.Section;
import cuspid.data.Jaw;
import cuspid.findings.ReportFormat;
import cuspid.stats.ClusterBootstrap;
import cuspid.stats.SampleSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Report section on the segmentations' overlap with and distance from the reference. */
final class SegmentationSection {
  /** Dental chart order: from the patient's right to the patient's left. */
  static final Comparator<Integer> RIGHT_TO_LEFT =
      Comparator.<Integer>comparingInt(
              fdi -> Fdi.jaw(fdi) == Jaw.UPPER ? Fdi.position(fdi) : -Fdi.position(fdi))
          .thenComparing(Comparator.naturalOrder());

  private SegmentationSection() {}

  /** The first element of {@code tables} must be for Dice. */
  static Section of(SegmentationStudy study, List<ComparisonTables> tables) {
    ComparisonTables dice = tables.getFirst();
    List<Block> blocks =
        new ArrayList<>(List.of(dice.createMedianTable(), createMetricTable(study)));
    blocks.add(createPerScanFigure(study));
    blocks.add(createPerToothFigure(study));
    return new Section("Segmentation", blocks);
  }

  /** Creates the section with all tests and the other Dice variants by subgroup. */
  static Section createTestsSection(List<ComparisonTables> tables) {
    List<Block> blocks = new ArrayList<>();
    blocks.add(
        new Block.Text(
            "Every test is in comparisons.csv at full precision, and the underlying scores are in"
                + " scans.csv and teeth.csv."));
    for (ComparisonTables metricTables : tables) {
      List<Block> metricBlocks = new ArrayList<>();
      if (metricTables.metric() == SegmentationMetric.OUTLINE_DICE
          || metricTables.metric() == SegmentationMetric.VOXEL_DICE) {
        metricBlocks.add(metricTables.createMedianTable());
      }
      if (!metricTables.contrasts().isEmpty()) {
        metricBlocks.add(metricTables.createTestTable());
      }
      if (metricTables.metric() == SegmentationMetric.DICE) {
        blocks.addAll(metricBlocks);
      } else if (!metricBlocks.isEmpty()) {
        blocks.add(new Block.Folded(metricTables.metric().getTitle(), metricBlocks));
      }
    }
    return new Section("Statistical tests", blocks);
  }

  private static Block createMetricTable(SegmentationStudy study) {
    RowTableBuilder rows = new RowTableBuilder();
    for (SegmentationMetric metric :
        List.of(SegmentationMetric.values()).subList(0, SegmentationMetric.DETECTION.ordinal())) {
      rows.addRow().putCell("Measure", metric.getTitle());
      for (String name : study.getAlgorithmNames()) {
        double[] values = CohortSubgroup.ALL.computeValues(study, name, metric);
        ClusterBootstrap.ConfidenceInterval mean =
            study.createBootstrap().estimateMean(CohortSubgroup.toPatientValues(study, values));
        rows.putCell(name, ReportFormat.formatInterval(mean));
      }
    }
    rows.addRow().putCell("Measure", "Seconds a scan, median");
    for (String name : study.getAlgorithmNames()) {
      double[] seconds =
          study.cases().stream().mapToDouble(c -> c.getResult(name).seconds()).toArray();
      rows.putCell(name, ReportFormat.formatNumber(SampleSummary.of(seconds).median(), 2));
    }
    return new Block.Grid(
        "measures",
        "Overlap and distance: mean (95% CI) of the per-scan means.",
        rows.toTable(),
        "A missed tooth has an overlap of 0 but no distance, so ASSD and HD95 cover only the teeth"
            + " that were detected. The run time of imported results is unknown. A"
            + " confidence interval requires "
            + ClusterBootstrap.MIN_PATIENT_COUNT
            + " patients.");
  }

  private static Block createPerScanFigure(SegmentationStudy study) {
    List<CohortSubgroup> subgroups = new ArrayList<>(List.of(CohortSubgroup.ALL));
    CohortSubgroup.createPartitions(study)
        .subList(0, 2)
        .forEach(partition -> subgroups.addAll(partition.subgroups()));
    List<Chart.Samples> series = new ArrayList<>();
    for (String name : study.getAlgorithmNames()) {
      series.add(
          new Chart.Samples(
              name,
              subgroups.stream()
                  .map(subgroup -> subgroup.computeValues(study, name, SegmentationMetric.DICE))
                  .toList()));
    }
    List<String> categories = subgroups.stream().map(CohortSubgroup::id).toList();
    List<Block.Panel> panels = new ArrayList<>();
    panels.add(
        new Block.Panel(
            "dice-by-scan",
            new Chart.Boxes("", "", categories, createAxis("Dice", series), series)));
    boolean hasTwoAlgorithms = study.getAlgorithmNames().size() == 2;
    if (hasTwoAlgorithms) {
      panels.add(new Block.Panel("dice-paired", createPairedScatterPlot(study, series)));
    }
    return new Block.Figure(
        "Mean Dice of each scan. Boxes show the median and the quartiles; whiskers reach the last"
            + " value within 1.5 IQR."
            + (hasTwoAlgorithms
                ? " In the second chart each point is a scan, and the diagonal marks equal scores."
                : ""),
        panels);
  }

  /**
   * Starts the axis at the minimum score rounded down to a tenth, so that high scores remain
   * distinguishable.
   */
  private static Chart.Axis createAxis(String label, List<Chart.Samples> series) {
    double minimum =
        series.stream()
            .flatMap(samples -> samples.values().stream())
            .flatMapToDouble(Arrays::stream)
            .filter(Double::isFinite)
            .reduce(0.9, Math::min);
    return new Chart.Axis(label, Math.floor(10 * minimum) / 10, 1);
  }

  private static Chart createPairedScatterPlot(
      SegmentationStudy study, List<Chart.Samples> series) {
    String a = study.getAlgorithmNames().getFirst();
    String b = study.getAlgorithmNames().getLast();
    double[] diagonal = {0, 1};
    return new Chart.Xy(
        "",
        createAxis("Dice of " + a, series),
        createAxis("Dice of " + b, series),
        List.of(
            new Chart.Points(
                "scans",
                Chart.Mark.DOTS,
                CohortSubgroup.ALL.computeValues(study, a, SegmentationMetric.DICE),
                CohortSubgroup.ALL.computeValues(study, b, SegmentationMetric.DICE)),
            new Chart.Points("equal", Chart.Mark.GUIDE, diagonal, diagonal)));
  }

  private static Block createPerToothFigure(SegmentationStudy study) {
    List<Block.Panel> panels = new ArrayList<>();
    for (Jaw jaw : Jaw.values()) {
      List<Integer> numbers = sortAlongArch(study.getToothScores().mapToInt(ToothScore::fdi), jaw);
      List<Chart.Samples> series = new ArrayList<>();
      for (String name : study.getAlgorithmNames()) {
        series.add(
            new Chart.Samples(
                name, numbers.stream().map(fdi -> getDiceValues(study, name, fdi)).toList()));
      }
      if (!numbers.isEmpty()) {
        List<String> names = numbers.stream().map(String::valueOf).toList();
        panels.add(
            new Block.Panel(
                "dice-by-tooth-" + jaw.label(),
                new Chart.Boxes(
                    getJawTitle(jaw), "Tooth (FDI)", names, createAxis("Dice", series), series)));
      }
    }
    return new Block.Figure("Dice of each tooth. A missed tooth scores 0.", panels);
  }

  /** Returns the distinct FDI numbers that belong to {@code jaw}, in chart order. */
  static List<Integer> sortAlongArch(IntStream numbers, Jaw jaw) {
    return numbers
        .filter(fdi -> fdi != Fdi.GINGIVA && Fdi.jaw(fdi) == jaw)
        .distinct()
        .boxed()
        .sorted(RIGHT_TO_LEFT)
        .toList();
  }

  static String getJawTitle(Jaw jaw) {
    return jaw == Jaw.UPPER ? "Upper jaw" : "Lower jaw";
  }

  private static double[] getDiceValues(SegmentationStudy study, String name, int fdi) {
    return study
        .getToothScores(name)
        .filter(t -> t.fdi() == fdi)
        .mapToDouble(ToothScore::dice)
        .toArray();
  }
}
