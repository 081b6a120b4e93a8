package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Bite;
import cuspid.data.BiteClasses;
import cuspid.data.BiteDiagnosis;
import cuspid.data.Case;
import cuspid.dataset.CaseTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads a human rater's diagnosis of each bite, so that it can be evaluated like a classifier's.
 */
public final class ReadDiagnosesNode implements CaseNode<ReadDiagnosesNode.Settings> {
  static final Input<Bite> BITE = Input.of("bite", Bite.class);
  static final Output<BiteDiagnosis> DIAGNOSIS = Output.of("diagnosis", BiteDiagnosis.class);

  record Settings(
      @Setting(
              help = "A table with the columns case, right, left, anterior, transverse and midline")
          Path table) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "read.diagnoses", Settings.class, "Reads each bite's classes from a rater's table")
        .in(BITE)
        .out(DIAGNOSIS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    Case subject = context.subject();
    Optional<Case> row =
        context
            .shared(CaseTable.class, () -> CaseTable.readForCohort(settings.table(), List.of()))
            .findCaseWithMetadata(subject, subject.id());
    BiteClasses classes = ReadBitesNode.parseClasses(Optional.of(settings.table()), row);
    context.put(DIAGNOSIS, new BiteDiagnosis(classes, null, Map.of(), Set.of(), List.of()));
  }
}
