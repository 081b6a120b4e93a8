package cuspid.evaluate;

import cuspid.data.Block;
import cuspid.data.Fdi;
import cuspid.data.Findings.Section;
import cuspid.data.ModelCard;
import cuspid.findings.ReportFormat;
import cuspid.stats.ClusterBootstrap;
import cuspid.stats.TestMethod;
import cuspid.stats.TwoSampleComparison;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates the methods text from the executed nodes, their settings and the model cards. */
final class MethodsSection {
  private static final List<String> TOOTH_TYPE_NAMES =
      List.of(
          "central incisors",
          "lateral incisors",
          "canines",
          "first premolars",
          "second premolars",
          "first molars",
          "second molars",
          "third molars");

  private MethodsSection() {}

  static Section of(SegmentationStudy study, List<StatisticalContrast> contrasts) {
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block.Text(describeReference(study)));
    blocks.add(new Block.Text(describeAlgorithms(study) + describeTrainingData(study)));
    blocks.add(new Block.Text(describeMetrics(study)));
    blocks.add(new Block.Text(describeStatistics(study, contrasts)));
    blocks.add(createNodeTable(study));
    blocks.addAll(getModelCards(study));
    return new Section("Methods", blocks);
  }

  private static String describeReference(SegmentationStudy study) {
    StringBuilder text = new StringBuilder(SummarySection.describeCohort(study));
    long multiAnnotatorScanCount =
        study.cases().stream().filter(scan -> !scan.agreement().isEmpty()).count();
    if (multiAnnotatorScanCount > 0) {
      text.append(" There were ")
          .append(study.annotators().size())
          .append(" sets of reference labels, and more than one for ")
          .append(
              multiAnnotatorScanCount == study.cases().size()
                  ? "every scan"
                  : ReportFormat.formatScanCount(multiAnnotatorScanCount))
          .append(". For each tooth, one of the segmentations was sampled at random (seed ")
          .append(study.protocol().seed())
          .append("); teeth with conflicting numbers were sampled jointly.");
    }
    long primaryToothCount =
        study.getToothScores().filter(tooth -> Fdi.isPrimary(tooth.fdi())).count();
    if (primaryToothCount > 0) {
      text.append(" It included ")
          .append(ReportFormat.formatCount(primaryToothCount, "primary tooth.", "primary teeth."));
    }
    text.append(" Regions of ")
        .append(ReportFormat.formatNumber(LabelledCrown.MIN_TOOTH_AREA, 0))
        .append(" mm² or less were treated as label noise rather than teeth.");
    List<String> unlabelledTypeNames =
        IntStream.rangeClosed(1, TOOTH_TYPE_NAMES.size())
            .filter(type -> !study.labelledTypes().contains(type))
            .mapToObj(type -> TOOTH_TYPE_NAMES.get(type - 1))
            .toList();
    if (!unlabelledTypeNames.isEmpty()) {
      text.append(" The reference has no ")
          .append(ReportFormat.formatList(unlabelledTypeNames).replace(" and ", " or "))
          .append(", so predictions of these were excluded, not counted as spurious.");
    }
    return text.toString();
  }

  /** Describes each node type at its first occurrence. */
  private static String describeAlgorithms(SegmentationStudy study) {
    Set<String> describedNodeIds = new HashSet<>();
    List<String> sentences = new ArrayList<>();
    for (PipelineProvenance algorithm : study.algorithms()) {
      List<String> steps = new ArrayList<>();
      for (PipelineProvenance.PipelineStep step : algorithm.steps()) {
        String id = step.spec().id();
        if (step.isComputation()) {
          steps.add(
              describedNodeIds.add(id) ? id + " (" + toClause(step.spec().summary()) + ")" : id);
        }
      }
      String origin = steps.isEmpty() ? "files" : String.join(", then ", steps);
      sentences.add("The labels of " + algorithm.name() + " came from " + origin + ".");
    }
    return String.join(" ", sentences);
  }

  /** Reports only what the model cards state about the training data. */
  private static String describeTrainingData(SegmentationStudy study) {
    List<String> checked = new ArrayList<>();
    List<String> unchecked = new ArrayList<>();
    for (Block.Card model : getModelCards(study)) {
      ModelCard.Training training = model.card().training();
      (training.simulated() || !training.cases().isEmpty() ? checked : unchecked).add(model.name());
    }
    study.algorithms().stream()
        .filter(PipelineProvenance::hasUnknownTrainingData)
        .forEach(pipeline -> unchecked.add(pipeline.name()));
    boolean hasTrainingOverlap =
        study.cases().stream()
            .flatMap(scan -> scan.algorithmResults().values().stream())
            .anyMatch(t -> t.isTrainingCase());
    StringBuilder text = new StringBuilder();
    if (!checked.isEmpty()) {
      text.append(" According to the model cards of ")
          .append(ReportFormat.formatList(checked))
          .append(hasTrainingOverlap ? ", some" : ", none")
          .append(" of these scans or their known patients were used to train those models.");
    }
    if (!unchecked.isEmpty()) {
      text.append(" The training data of ")
          .append(ReportFormat.formatList(unchecked))
          .append(" are not known, so any overlap with these scans could not be checked.");
    }
    return text.toString();
  }

  private static List<Block.Card> getModelCards(SegmentationStudy study) {
    return study.algorithms().stream()
        .flatMap(pipeline -> pipeline.models().stream())
        .distinct()
        .toList();
  }

  /** Converts a node summary to a clause: lower-case initial, no final full stop. */
  private static String toClause(String summary) {
    String withoutPeriod = summary.replaceFirst("\\.$", "");
    return withoutPeriod.matches("\\p{Lu}\\p{Ll}.*")
        ? Character.toLowerCase(withoutPeriod.charAt(0)) + withoutPeriod.substring(1)
        : withoutPeriod;
  }

  private static String describeMetrics(SegmentationStudy study) {
    return "Dice and IoU were computed by surface area between teeth of the same FDI number, and"
        + " also regardless of number after pairing teeth one to one by their overlap. Voxel Dice"
        + " compared the teeth's surfaces on a grid of "
        + study.protocol().voxel()
        + " mm with a tolerance of one voxel. Scoring was end to end: a missed tooth, and every"
        + " tooth of a failed scan, scored 0. The average symmetric surface distance (ASSD) and the"
        + " 95th-percentile Hausdorff distance (HD95) were measured between the crown surfaces of"
        + " detected teeth.";
  }

  private static String describeStatistics(
      SegmentationStudy study, List<StatisticalContrast> contrasts) {
    StringBuilder text =
        new StringBuilder(
            study.isTestedByPatient()
                ? "A scan's score was the mean over its reference teeth. The unit of the tests was the patient, with the mean over their scans."
                    + " Jaws and groups were paired where at least half of the smaller one's patients were in both; otherwise such patients counted in the smaller one only."
                : "The unit of analysis was the scan, with the mean over its reference teeth.");
    study.distinctCases().describeCopies().ifPresent(copies -> text.append(' ').append(copies));
    Set<TestMethod> usedMethods =
        contrasts.stream()
            .map(StatisticalContrast::comparison)
            .flatMap(c ->
                c instanceof TwoSampleComparison.PerformedTest t
                    ? Stream.of(t.method())
                    : Stream.empty())
            .collect(Collectors.toSet());
    if (usedMethods.contains(TestMethod.PAIRED_T) || usedMethods.contains(TestMethod.WILCOXON)) {
      text.append(
          " Paired scores were compared by the paired t-test where the Shapiro-Wilk test did not"
              + " reject normality of their differences, and otherwise by the Wilcoxon signed-rank"
              + " test with zero differences dropped.");
    }
    if (usedMethods.contains(TestMethod.T) || usedMethods.contains(TestMethod.MANN_WHITNEY)) {
      text.append(
          " Independent groups were compared by Student's t-test where the"
              + " Shapiro-Wilk test rejected normality in neither, and otherwise by the"
              + " Mann-Whitney U test.");
    }
    if (usedMethods.isEmpty()) {
      text.append(" The data were insufficient for any statistical test.");
    } else {
      text.append(" Anterior teeth (incisors and canines) and posterior teeth were treated as ")
          .append(study.protocol().unpairedRegions() ? "independent groups." : "paired.")
          .append(
              study.getAlgorithmNames().size() > 2
                  ? " All algorithms were compared by Friedman's test."
                  : "")
          .append(" Tests were two-sided at ")
          .append(ReportFormat.SIGNIFICANCE_LEVEL)
          .append(
              study.isTestedByPatient()
                  ? ""
                  : " and treated scans as independent, including two of one patient")
          .append(". Holm's adjustment was applied over all tests of one metric.");
    }
    text.append(
        " Proportions have Wilson's confidence intervals, adjusted for clustering within patients.");
    if (study.countPatients() >= ClusterBootstrap.MIN_PATIENT_COUNT) {
      text.append(" Those of means are percentiles of ")
          .append(
              ReportFormat.formatCount(
                  ClusterBootstrap.RESAMPLE_COUNT, "", "bootstrap resamples of "))
          .append(study.countCasesWithoutPatient() == study.cases().size() ? "scans" : "patients")
          .append(" (seed " + study.protocol().seed() + ").");
    }
    return text.append(describeSubgroupColumns(study)).toString();
  }

  private static String describeSubgroupColumns(SegmentationStudy study) {
    Map<String, Set<String>> columns = CohortSubgroup.getColumnValues(study);
    List<String> unusedColumns =
        columns.entrySet().stream()
            .filter(column -> !CohortSubgroup.isCategorical(column.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    if (columns.isEmpty()) {
      return " No subgroups of cases were given.";
    }
    return unusedColumns.isEmpty()
        ? ""
        : " No subgroups were formed by "
            + ReportFormat.formatList(unusedColumns)
            + ", since that requires between 2 and "
            + CohortSubgroup.MAX_GROUPS
            + " distinct values.";
  }

  private static Block createNodeTable(SegmentationStudy study) {
    RowTableBuilder rows = new RowTableBuilder();
    Map<String, PipelineProvenance.PipelineStep> steps = new LinkedHashMap<>();
    Stream.concat(study.annotators().stream(), study.algorithms().stream())
        .flatMap(pipeline -> pipeline.steps().stream())
        .forEach(step -> steps.putIfAbsent(step.name(), step));
    for (PipelineProvenance.PipelineStep step : steps.values()) {
      String settings =
          step.settings().entrySet().stream()
              .filter(setting -> !setting.getValue().isEmpty() && !"[]".equals(setting.getValue()))
              .map(setting -> setting.getKey() + ": " + setting.getValue())
              .collect(Collectors.joining(", "));
      rows.addRow()
          .putCell("Node", step.name())
          .putCell("Kind", step.spec().id())
          .putCell("Settings", settings)
          .putCell("Source", step.spec().citation());
    }
    return new Block.Grid(
        "nodes",
        "The nodes that produced the labels, with their effective settings.",
        rows.toTable(),
        "");
  }
}
