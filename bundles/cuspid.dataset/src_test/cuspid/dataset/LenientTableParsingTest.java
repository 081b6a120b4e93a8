package cuspid.dataset;

import static cuspid.dataset.DatasetFixtures.assertRefused;
import static cuspid.dataset.DatasetFixtures.writeFile;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.Case;
import cuspid.io.NamedColumnTable;
import cuspid.io.TableFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the parsing of cells as edited by hand or reformatted by spreadsheets. */
class LenientTableParsingTest {
  @TempDir Path directory;

  private Path writeTable(String text) throws IOException {
    return writeFile(directory, "t.csv", text);
  }

  private List<Case> applyCaseTable(String text) throws IOException {
    List<Case> cohort =
        Stream.of("001", "2", "30").map(id -> new Case(id, null, "", Map.of())).toList();
    CaseTable table = CaseTable.readForCohort(writeTable(text), cohort);
    return cohort.stream()
        .map(subject -> table.findCaseWithMetadata(subject, "").orElseThrow())
        .toList();
  }

  @Test
  void numericKeysMatchInAnyFormat() throws IOException {
    for (Case subject : applyCaseTable("case,patient,site\n1.0,07,1\n2,7,1.0\n3E+01,7.0,01\n")) {
      assertEquals(
          List.of("07", Map.of("site", "1")), List.of(subject.patient(), subject.groups()));
    }
  }

  @Test
  void missingValueMarkersGiveNoPatientOrGroup() throws IOException {
    for (Case subject : applyCaseTable("case,patient,site\n1,NA,n/a\n2,#N/A,NaN\n30,-,\n")) {
      assertEquals(new Case(subject.id(), null, "", Map.of()), subject);
    }
  }

  @Test
  void skipsCodeFenceAndMillimetreRowButNotOtherUnits() throws IOException {
    assertEquals(
        List.of(List.of("a", "2")),
        TableFiles.readTable(writeTable("```csv\ncase,overjet\n-,(mm)\na,2\n```\n"), "case")
            .rows());
    for (String header : List.of("case,overjet\n,cm", "case,overjet\n,%", "case,Overjet (%)")) {
      NamedColumnTable.NamedRow row =
          NamedColumnTable.readTable(writeTable(header + "\na,0.2\n"), "case").getRows().getFirst();
      assertRefused(() -> row.getDouble("overjet"), "missing column");
    }
  }

  @Test
  void spellingsOfOneIdConflict() throws IOException {
    CaseTable table = CaseTable.readForCohort(writeTable("case,site\n007,a\n7,b\n"), List.of());
    assertRefused(() -> table.findCaseWithMetadata(Case.of("007"), ""), "conflicting rows");
  }

  @Test
  void rejectsEmptyPatientBelowMergedCell() throws IOException {
    List<NamedColumnTable.NamedRow> rows =
        NamedColumnTable.readTable(writeTable("patient,tooth\nP1,11\n,21\n")).getRows();
    assertEquals("P1", rows.getFirst().getNonEmptyString("patient"));
    assertRefused(() -> rows.getLast().getNonEmptyString("patient"), ", 21", "patient is empty");
  }

  @Test
  void rejectsTwoClassesInCellButAcceptsDivision() {
    assertRefused(() -> BiteClassParser.parseClasses(Map.of("right", "Class I/II")), "two classes");
    assertRefused(
        () -> BiteClassParser.parseClasses(Map.of("anterior", "normal to deep")), "two classes");
    assertEquals(
        BiteClassParser.parseClasses(Map.of("left", "II")),
        BiteClassParser.parseClasses(Map.of("left", "II/1")));
  }

  @Test
  void dashIsAGroupOnlyInAColumnWithAPlusSign() throws IOException {
    Path file =
        DatasetFixtures.writeFile(
            directory, "signs.csv", "case,brackets,crowding\na,+,mild\nb,-,-\nc,−,mild\n");
    CaseTable table = CaseTable.readForCohort(file, List.of());
    assertEquals(
        Map.of("brackets", "-"),
        table.findCaseWithMetadata(Case.of("b"), "").orElseThrow().groups());
    assertEquals(
        Map.of("brackets", "-", "crowding", "mild"),
        table.findCaseWithMetadata(Case.of("c"), "").orElseThrow().groups());
  }
}
