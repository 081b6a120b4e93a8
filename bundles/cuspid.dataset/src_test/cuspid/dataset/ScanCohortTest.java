package cuspid.dataset;

import static cuspid.dataset.DatasetFixtures.assertRefused;
import static cuspid.dataset.DatasetFixtures.getSharedFile;
import static cuspid.dataset.DatasetFixtures.writeFile;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Case;
import cuspid.data.Jaw;
import cuspid.data.Sha256;
import cuspid.io.SimulationEvidence;
import cuspid.io.labels.ScanNameParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScanCohortTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "x/001_U.ply, UPPER, 001",
    "x/smith lower.STL, LOWER, smith",
    "17/upper.stl, UPPER, 17",
    "p4/LowerJawScan.stl, LOWER, p4",
    "p4/MANDIBLE.labelled.ply, LOWER, p4",
    "x/Upper001C.vtp, UPPER,",
    "lower/12.stl, LOWER,",
    "x/flower.stl,,",
    "x/tupperware.stl,,",
    "upper/upper_and_lower_1.stl,,"
  })
  void infersJawAndPatientFromPath(String name, Jaw jaw, String patient) {
    assertEquals(jaw, ScanNameParser.inferJaw(Path.of(name)));
    assertEquals(patient, ScanNameParser.inferPatient(Path.of(name)));
  }

  @Test
  void collidingStemsGetDirectoryOrExtension() throws IOException {
    assertEquals(
        List.of("1_upper", "2_Upper", "a_ply", "a_stl", "b", "run_stl"),
        getIds(
            createCohort(
                "1/upper.stl", "2/Upper.STL", "a.ply", "a.stl", "b.obj", "run.stl", "notes.txt")));
  }

  @Test
  void skipsOutputsAndHiddenFiles() throws IOException {
    ScanCohort cohort =
        createCohort(
            "a.stl",
            "a.labelled.ply",
            "._a.stl",
            "a.teeth/11.stl",
            "out/.cuspid-run/lock",
            "out/b.labelled.ply",
            "out/b.json");
    assertEquals(List.of("a"), getIds(cohort));
    ScanCohort.ScanEntry result =
        ScanCohort.discover(List.of(directory.resolve("out"))).entries().getFirst();
    assertEquals("b", result.subject().id());
    assertEquals(directory.resolve("out/b.json"), result.labelFile());
  }

  @Test
  void deduplicatesScansAndRetainsMissingFile() throws IOException {
    createCohort("a.stl");
    assertEquals(
        List.of("a", "gone"),
        getIds(
            ScanCohort.discover(
                List.of(directory, directory.resolve("./a.stl"), directory.resolve("gone.stl")))));
  }

  @Test
  void readsTeeth3dsFromTwoTreesWithSplitFiles() throws IOException {
    String upper = "upper/01A6GW4A/01A6GW4A_upper";
    ScanCohort cohort =
        createCohort(
            "obj/" + upper + ".obj",
            "obj/lower/01A6GW4A/01A6GW4A_lower.obj",
            "json/" + upper + ".json");
    assertNull(cohort.entries().getFirst().labelFile());
    ScanCohort split =
        cohort.filterBySplitFiles(
            List.of(writeFile(directory, "s.txt", "\uFEFF01A6GW4A_upper \r\n\r\nZZ_upper")));
    assertEquals(
        List.of(new Case("01A6GW4A_upper", "01A6GW4A", "teeth3ds", Map.of())), getCases(split));
    assertEquals(
        directory.resolve("json/" + upper + ".json"), split.entries().getFirst().labelFile());
    assertEquals(List.of("1 in the split but not found: ZZ_upper"), split.notes());
    assertRefused(
        () -> cohort.filterBySplitFiles(List.of(writeFile(directory, "s.txt", "x"))),
        "none of the scans");
  }

  @Test
  void detectsOnlyPublishedIosSegFiles() throws IOException {
    assertNotEquals(
        "3d-iosseg", createCohort("001_U.ply").entries().getFirst().subject().dataSet());
    List<Case> cases = getCases(ScanCohort.discover(List.of(getSharedFile("3d-iosseg"))));
    assertEquals(179, cases.size());
    assertTrue(cases.stream().allMatch(subject -> "3d-iosseg".equals(subject.dataSet())));
    assertEquals(4, cases.stream().filter(subject -> "071".equals(subject.patient())).count());
  }

  @Test
  void simulatedFlagSurvivesDataSetRename() throws IOException {
    writeFile(directory, SimulationEvidence.MARKER_FILE, Sha256.of(new byte[0]) + "  1/upper.ply");
    ScanCohort cohort = createCohort("1/upper.ply");
    assertTrue(getCases(cohort.withDataSet("mine")).getFirst().isSimulated());
  }

  @Test
  void neitherAnEmptyMarkerNorADataSetNameMakesACaseSimulated() throws IOException {
    Case renamed = getCases(createCohort("1/upper.ply").withDataSet("simulated-clinic")).getFirst();
    ScanCohort marked = createCohort(SimulationEvidence.MARKER_FILE);
    for (Case subject :
        List.of(
            renamed,
            getCases(marked).getFirst(),
            getCases(marked.withDataSet("mine")).getFirst())) {
      assertEquals(
          List.of(false, true), List.of(subject.isSimulated(), subject.isSimulationUnverified()));
    }
  }

  @Test
  void caseTableAssignsPatientsAndGroups() throws IOException {
    ScanCohort cohort = createCohort("007.stl", "b.stl", "c.stl");
    ScanCohort annotated =
        cohort.withCaseTable(
            writeTable("Case ID;Patient;crowding\n7;P1;Severe\nB.stl;p1;severe.\n"));
    for (Case subject : getCases(annotated).subList(0, 2)) {
      assertEquals("P1", subject.patient());
      assertEquals(Map.of("crowding", "Severe"), subject.groups());
    }
    assertEquals(List.of("1 without a row in t.csv: c"), annotated.notes());
    assertRefused(
        () -> cohort.withCaseTable(writeTable("case,patient\nb,1\nb,2\n")),
        "t.csv",
        "conflicting rows");
    assertRefused(() -> cohort.withCaseTable(writeTable("name,age\nb,1\n")), "missing column");
    assertRefused(() -> cohort.withCaseTable(writeTable("case,age\nz,1\n")), "no row", "007");
  }

  @Test
  void patientTableAppliesToBothJaws() throws IOException {
    List<Case> cases =
        getCases(
            createCohort("001_L.stl", "001_U.stl")
                .withCaseTable(writeTable("patient,class\n1,II\n")));
    assertEquals(List.of("001", "001"), cases.stream().map(Case::patient).toList());
    assertEquals(Map.of("class", "II"), cases.getLast().groups());
  }

  private Path writeTable(String text) throws IOException {
    return writeFile(directory, "t.csv", text);
  }

  private ScanCohort createCohort(String... names) throws IOException {
    for (String name : names) {
      writeFile(directory, name, "");
    }
    return ScanCohort.discover(List.of(directory));
  }

  private static List<Case> getCases(ScanCohort cohort) {
    return cohort.entries().stream().map(ScanCohort.ScanEntry::subject).toList();
  }

  private static List<String> getIds(ScanCohort cohort) {
    return getCases(cohort).stream().map(Case::id).toList();
  }
}
