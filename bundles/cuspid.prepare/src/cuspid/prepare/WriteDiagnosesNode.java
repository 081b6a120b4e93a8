package cuspid.prepare;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteTrait;
import cuspid.data.Case;
import cuspid.data.Table;
import cuspid.io.TableFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes {@code diagnoses.csv}, which is a valid {@code table} for {@code read.bites}. */
public final class WriteDiagnosesNode implements GatherNode<NoSettings> {
  static final Input<BiteDiagnosis> DIAGNOSIS = Input.of("diagnosis", BiteDiagnosis.class);
  static final Output<Table> TABLE = Output.of("table", Table.class);

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of(
            "write.diagnoses", NoSettings.class, "Writes each bite's five classes in one table")
        .in(DIAGNOSIS)
        .out(TABLE);
  }

  @Override
  public void run(NoSettings settings, GatherContext context) throws IOException {
    List<String> columns = new ArrayList<>(List.of("case"));
    Stream.of(BiteTrait.values()).map(BiteTrait::getKey).forEach(columns::add);
    columns.addAll(List.of("borderline", "notes"));
    var table =
        new Table(
                columns,
                context.cases().stream()
                    .map(subject ->
                        createRow(subject, context.results(DIAGNOSIS, subject).getFirst()))
                    .toList())
            .withPatients(context.cases());
    context.write(
        "diagnoses.csv",
        out -> TableFiles.writeCsv(table.withSimulationCaveat(context.cases()), out));
    context.put(TABLE, table);
  }

  private static List<String> createRow(Case subject, Result<BiteDiagnosis> result) {
    List<String> row = new ArrayList<>(List.of(subject.id()));
    if (result.failure().isPresent()) {
      row.addAll(Collections.nCopies(BiteTrait.values().length + 1, ""));
      row.add(result.failure().get());
      return row;
    }
    BiteDiagnosis diagnosis = result.value();
    Stream.of(BiteTrait.values())
        .map(trait -> trait.getClassName(diagnosis.classes()))
        .forEach(row::add);
    row.add(
        diagnosis.borderline().stream()
            .sorted()
            .map(BiteTrait::getKey)
            .collect(Collectors.joining(" ")));
    row.add(
        Stream.concat(result.notes().stream(), diagnosis.notes().stream())
            .distinct()
            .collect(Collectors.joining("; ")));
    return row;
  }
}
