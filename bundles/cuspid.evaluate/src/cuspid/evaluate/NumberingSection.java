package cuspid.evaluate;

import cuspid.data.Block;
import cuspid.data.Chart;
import cuspid.data.Fdi;
import cuspid.data.Findings.Section;
import cuspid.data.Jaw;
import cuspid.findings.ReportFormat;
import cuspid.stats.ClusterBootstrap;
import cuspid.stats.WilsonInterval;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Report section on tooth detection and numbering. */
final class NumberingSection {
  private NumberingSection() {}

  static Section of(SegmentationStudy study) {
    List<Block> blocks = new ArrayList<>(List.of(createDetectionTable(study)));
    for (int i = 0; i < study.getAlgorithmNames().size(); i++) {
      String name = study.getAlgorithmNames().get(i);
      List<Block.Panel> panels = new ArrayList<>();
      for (Jaw jaw : Jaw.values()) {
        if (study.cases().stream().anyMatch(scan -> scan.jaw() == jaw)
            || study.getToothScores().anyMatch(tooth -> Fdi.jaw(tooth.fdi()) == jaw)) {
          String id = "confusion-" + (i + 1) + "-" + jaw.label();
          panels.add(new Block.Panel(id, createConfusionMatrix(study, name, jaw)));
        }
      }
      blocks.add(
          new Block.Figure(
              "Confusion matrix of "
                  + name
                  + ": the predicted number of each reference tooth, shaded by its fraction of the row.",
              panels));
    }
    blocks.add(createChallengeTable(study));
    return new Section("Detection and numbering", blocks);
  }

  private static Block createDetectionTable(SegmentationStudy study) {
    RowTableBuilder rows = new RowTableBuilder();
    for (SegmentationMetric metric :
        List.of(SegmentationMetric.DETECTION, SegmentationMetric.NUMBERING)) {
      addRow(
          rows,
          study,
          metric.getTitle() + " (95% CI)",
          name -> formatAccuracy(study, name, metric));
    }
    addRow(rows, study, "Reference teeth", name -> study.getToothScores(name).count());
    for (ToothMatching.MatchOutcome outcome :
        List.of(ToothMatching.MatchOutcome.values()).reversed()) {
      addRow(
          rows,
          study,
          "… " + ScoreTables.formatOutcome(outcome),
          name -> study.getToothScores(name).filter(tooth -> tooth.outcome() == outcome).count());
    }
    addRow(rows, study, "Spurious teeth", name -> getSpuriousNumbers(study, name).count());
    addRow(rows, study, "Failed scans", study::countFailures);
    return new Block.Grid(
        "detection",
        "Detection and numbering, over all teeth.",
        rows.toTable(),
        "A tooth is detected if a predicted crown has a Dice above "
            + ToothMatching.DETECTION_DICE_THRESHOLD
            + " with it. Numbering accuracy is the fraction of all teeth detected with the correct"
            + " number. One of two merged teeth may still count as detected, and so may a split"
            + " tooth. The teeth of a failed scan count as missed. The intervals are Wilson's,"
            + " adjusted for the clustering of teeth within patients.");
  }

  private static String formatAccuracy(
      SegmentationStudy study, String name, SegmentationMetric metric) {
    List<ClusterBootstrap.PatientValue> values = new ArrayList<>();
    for (ScoredCase scan : study.cases()) {
      for (ToothScore tooth : scan.getScore(name).teeth()) {
        values.add(
            new ClusterBootstrap.PatientValue(study.getPatientKey(scan), metric.getValue(tooth)));
      }
    }
    return ReportFormat.formatInterval(WilsonInterval.estimateProportion(values));
  }

  private static IntStream getSpuriousNumbers(SegmentationStudy study, String name) {
    return study.cases().stream()
        .flatMap(scan -> scan.getScore(name).spuriousNumbers().stream())
        .mapToInt(Integer::intValue);
  }

  private static Chart createConfusionMatrix(SegmentationStudy study, String name, Jaw jaw) {
    List<ToothScore> teeth =
        study.getToothScores(name).filter(t -> Fdi.jaw(t.fdi()) == jaw).toList();
    IntStream predictedNumbers =
        IntStream.concat(
            teeth.stream().mapToInt(ToothScore::predictedFdi), getSpuriousNumbers(study, name));
    List<Integer> numbers =
        SegmentationSection.sortAlongArch(
            IntStream.concat(teeth.stream().mapToInt(ToothScore::fdi), predictedNumbers), jaw);
    List<String> rows = new ArrayList<>(numbers.stream().map(String::valueOf).toList());
    List<String> columns = new ArrayList<>(rows);
    String legend = "– not detected";
    rows.add(ReportFormat.MISSING_VALUE);
    if (teeth.stream()
        .anyMatch(t -> t.predictedFdi() != Fdi.GINGIVA && Fdi.jaw(t.predictedFdi()) != jaw)) {
      columns.add("*");
      legend += "; * other jaw";
    }
    columns.add(ReportFormat.MISSING_VALUE);
    int width = columns.size();
    int[] counts = new int[rows.size() * width];
    for (ToothScore tooth : teeth) {
      int column =
          tooth.predictedFdi() == Fdi.GINGIVA ? width - 1 : numbers.indexOf(tooth.predictedFdi());
      counts[numbers.indexOf(tooth.fdi()) * width + (column < 0 ? numbers.size() : column)]++;
    }
    getSpuriousNumbers(study, name)
        .filter(numbers::contains)
        .forEach(fdi -> counts[numbers.size() * width + numbers.indexOf(fdi)]++);
    return new Chart.Matrix(
        SegmentationSection.getJawTitle(jaw),
        "Reference (– spurious)",
        rows,
        name + " (" + legend + ")",
        columns,
        counts);
  }

  private static Block createChallengeTable(SegmentationStudy study) {
    RowTableBuilder rows = new RowTableBuilder();
    for (boolean useScript : new boolean[] {false, true}) {
      String variantSuffix = useScript ? ", by its script" : ", by its README";
      Function<String, List<Double>> scores =
          name ->
              useScript ? aggregateScriptScores(study, name) : aggregateReadmeScores(study, name);
      List<String> titles = List.of("exp(−TLA)", "TSA", "TIR");
      for (String title : titles) {
        addRow(
            rows,
            study,
            title + variantSuffix,
            n -> ReportFormat.formatNumber(scores.apply(n).get(titles.indexOf(title))));
      }
      addRow(
          rows,
          study,
          "Mean of the three" + variantSuffix,
          name ->
              ReportFormat.formatNumber(scores.apply(name).stream().mapToDouble(x -> x).sum() / 3));
    }
    return new Block.Grid(
        "3dteethseg",
        "The scores of the 3DTeethSeg challenge: localisation (TLA), segmentation (TSA) and"
            + " identification (TIR).",
        rows.toTable(),
        "The challenge's README and its evaluation script differ. The script averages over scans"
            + " rather than teeth, its tooth size grows with the number of vertices, and its TSA"
            + " only distinguishes tooth from gingiva.");
  }

  private static List<Double> aggregateReadmeScores(SegmentationStudy study, String name) {
    double teeth = study.getToothScores().count();
    return List.of(
        Math.exp(
            -sumOverScans(study, name, s -> s.readmeScores().tla() * s.teeth().size()) / teeth),
        sumOverScans(study, name, s -> s.readmeScores().tsa() * s.teeth().size()) / teeth,
        sumOverScans(study, name, s -> s.readmeScores().tir() * s.teeth().size()) / teeth);
  }

  private static List<Double> aggregateScriptScores(SegmentationStudy study, String name) {
    int scans = study.cases().size();
    return List.of(
        sumOverScans(study, name, score -> score.scriptScores().computeExpTla()) / scans,
        sumOverScans(study, name, score -> score.scriptScores().tsa()) / scans,
        sumOverScans(study, name, score -> score.scriptScores().tir()) / scans);
  }

  private static double sumOverScans(
      SegmentationStudy study, String name, ToDoubleFunction<ScanScore> value) {
    return study.cases().stream().map(scan -> scan.getScore(name)).mapToDouble(value).sum();
  }

  private static void addRow(
      RowTableBuilder rows,
      SegmentationStudy study,
      String title,
      Function<String, ?> cellFunction) {
    rows.addRow().putCell("Measure", title);
    study.getAlgorithmNames().forEach(name -> rows.putCell(name, cellFunction.apply(name)));
  }
}
