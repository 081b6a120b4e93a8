package cuspid.simulate;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Result;
import cuspid.data.Case;
import cuspid.data.Table;
import cuspid.io.TableFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;

/** Merges the ground truth of the exported patients into tables. */
public final class GroundTruthExportNode implements GatherNode<NoSettings> {
  static final Input<PatientGroundTruth> TRUTH = Input.of("truth", PatientGroundTruth.class);

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of(
            "simulate.truth",
            NoSettings.class,
            "Writes the ground truth of virtual patients as tables")
        .in(TRUTH);
  }

  @Override
  public void run(NoSettings settings, GatherContext context) throws IOException {
    Map<String, Table> tables = new LinkedHashMap<>();
    for (Case subject : context.cases()) {
      Result<PatientGroundTruth> groundTruth = context.results(TRUTH, subject).getFirst();
      if (groundTruth.failure().isEmpty()) {
        for (PatientGroundTruth.GroundTruthTable patientTable : groundTruth.value().tables()) {
          tables
              .computeIfAbsent(
                  patientTable.fileName(),
                  _ -> new Table(patientTable.table().columns(), new ArrayList<>()))
              .rows()
              .addAll(patientTable.table().rows());
        }
      }
    }
    for (Map.Entry<String, Table> table : tables.entrySet()) {
      context.write(
          table.getKey(),
          out -> TableFiles.writeCsv(table.getValue().withPatients(context.cases()), out));
    }
  }
}
