package cuspid.evaluate;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Bite;
import cuspid.data.BiteClasses;
import cuspid.data.BiteDiagnosis;
import cuspid.data.CuspidException;
import cuspid.data.Findings;
import cuspid.data.Table;
import cuspid.findings.ClassificationReport;
import cuspid.io.TableFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Evaluates bite classifiers against ground-truth classes and compares them. */
public final class BiteEvaluationNode implements GatherNode<BiteEvaluationNode.Settings> {
  static final Input<BiteClasses> REFERENCE = Input.of("reference", BiteClasses.class);
  static final Input<Bite> BITE = Input.of("bite", Bite.class);
  static final Input<BiteDiagnosis> CANDIDATES = Input.many("candidates", BiteDiagnosis.class);
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);
  static final Output<Table> SCORES = Output.of("scores", Table.class);

  record Settings(
      @Setting(
              value = "false",
              help = "Evaluate only the cases on which no model was trained or validated")
          boolean heldOut,
      @Setting(value = "false", help = "Also evaluate models on their training cases")
          boolean allowTrainingCases,
      @Setting(value = "0", help = "Random seed for the bootstrap confidence intervals")
          long seed) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "evaluate.bites",
            Settings.class,
            "Evaluates and compares classifiers on the five bite traits")
        .in(REFERENCE, BITE, CANDIDATES)
        .out(FINDINGS, SCORES);
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    BiteClassificationStudy study = new BiteClassificationStudy(settings, context);
    context.cases().forEach(study::addCase);
    if (study.getTasks().isEmpty()) {
      throw new CuspidException(
          "no case with ground-truth classes on port 'reference' remains to evaluate");
    }
    var report = new ClassificationReport(study.getTasks(), settings.seed());
    for (Map.Entry<String, Table> file :
        List.of(
            Map.entry("scores.csv", report.createScoreTable()),
            Map.entry("comparisons.csv", report.createComparisonTable()),
            Map.entry("bites.csv", study.getPredictions()))) {
      Table table = file.getValue().withCaveat(study.getCaveat());
      context.write(file.getKey(), out -> TableFiles.writeCsv(table, out));
    }
    List<Findings.Section> sections = new ArrayList<>(report.createSections());
    sections.add(study.createCasesSection());
    if (!study.getCaveat().isEmpty()) {
      context.note(study.getCaveat());
    }
    context.put(SCORES, report.createScoreTable());
    context.put(
        FINDINGS, new Findings("Classification of malocclusion", study.getCaveat(), sections));
  }
}
