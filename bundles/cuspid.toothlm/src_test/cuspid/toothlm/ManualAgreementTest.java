package cuspid.toothlm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Table;
import cuspid.findings.DistinctCases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualAgreementTest {
  @TempDir Path temporaryDirectory;

  private Path writeTable(String name, String text) throws IOException {
    return Files.writeString(temporaryDirectory.resolve(name), text);
  }

  @Test
  void gradingMetricsMatchHandCalculation() throws IOException {
    Path lengths =
        writeTable(
            "manual.csv",
            """
            Patient;Tooth;Operator;Length T0 (mm);Length T1 (mm)
            007;11;A;22,2;20,2
            007;11;B;22,4;20,4
            7;12;A;21;20,5
            7;21;A;23;19
            7;22;A;20;19
            """);
    Path grades =
        writeTable("grades.csv", "patient,tooth,grade\n7,11,< 2 mm\n7,12,<2\n7,21,≥2\n7,22,<2\n");
    Map<Integer, ManualMeasurement> manual =
        ManualMeasurement.readTables(Optional.of(lengths), Optional.of(grades)).get("7");
    assertEquals(22.3, manual.get(11).computeMean(ResorptionQuantity.T0), 1e-9);
    Map<Integer, Double> losses = Map.of(11, 2.1, 12, 2.5, 21, 3.9, 22, Double.NaN);
    AgreementTables tables =
        new AgreementTables(
            manual.values().stream()
                .map(t ->
                    new AgreementTables.ToothMeasurements(
                        Case.of("7"),
                        t,
                        new double[] {20, 20, losses.get(t.fdi())},
                        new double[] {20, 20, t.computeMean(ResorptionQuantity.LOSS)}))
                .toList(),
            ManualAgreementNode.AnalysisUnit.TOOTH,
            new DistinctCases());
    List<List<String>> rows = ((Block.Grid) tables.createGradingTable()).table().rows();
    assertEquals(
        List.of(
            "upper",
            "all",
            "automatic",
            "4",
            "1",
            "0.50 (0.15–0.85)",
            "1.00 (0.34–1.00)",
            "0.00 (0.00–0.66)",
            "0.67 (0.21–0.94)",
            "0.80"),
        rows.get(0));
    assertEquals(
        List.of(
            "upper",
            "all",
            "clinician",
            "4",
            "0",
            "0.75 (0.30–0.95)",
            "0.50 (0.09–0.91)",
            "1.00 (0.34–1.00)",
            "1.00 (0.21–1.00)",
            "0.67"),
        rows.get(1));
    assertEquals(
        List.of("upper", "loss", "3", "0.733", "0.000", "0.733", "1.00"),
        ((Block.Grid) tables.createErrorSourceTable()).table().rows().get(2));
    assertEquals(
        2.0 / 3,
        Double.parseDouble(
            tables
                .createFullPrecisionTable(AgreementTables.ToothMeasurements::automatic)
                .rows()
                .get(2)
                .get(6)),
        1e-9);
    assertTrue(tables.createInterOperatorTable().isPresent());
  }

  @Test
  void biasIsTestedOnThePatientsMeans() {
    double[] meanErrors = {0.15, 0.35, 0.25, 0.55, 0.05};
    List<AgreementTables.ToothMeasurements> teeth = new ArrayList<>();
    for (int i = 0; i < 2 * meanErrors.length; i++) {
      var manual =
          new ManualMeasurement(11 + i % 2, Map.of("", new double[] {20 + i, 19}), Map.of());
      double[] automatic = {20 + i + meanErrors[i / 2] + (i % 2 - 0.5) / 10, 19, 1};
      teeth.add(
          new AgreementTables.ToothMeasurements(
              Case.of("p" + i / 2), manual, automatic, automatic));
    }
    Table table =
        new AgreementTables(teeth, ManualAgreementNode.AnalysisUnit.PATIENT, new DistinctCases())
            .createFullPrecisionTable(AgreementTables.ToothMeasurements::automatic);
    // scipy.stats.ttest_1samp(meanErrors, 0)
    assertEquals(
        0.034891860922138,
        Double.parseDouble(table.rows().getFirst().get(table.columns().indexOf("p"))),
        1e-10);
  }

  @Test
  void errorIdentifiesInvalidRow() throws IOException {
    Path duplicateTable = writeTable("twice.csv", "patient,tooth,t0,t1\na,11,22,21\na,11,23,21\n");
    String message =
        assertThrows(
                CuspidException.class,
                () -> ManualMeasurement.readTables(Optional.of(duplicateTable), Optional.empty()))
            .getMessage();
    assertTrue(message.contains("twice.csv") && message.contains("a, 11, 23, 21"), message);
  }
}
