package cuspid.dataset;

import static cuspid.dataset.DatasetFixtures.assertRefused;
import static cuspid.dataset.DatasetFixtures.writeFile;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.LabelProvenance;
import cuspid.data.PhotoView;
import cuspid.io.NamedColumnTable;
import cuspid.io.labels.LabelScheme;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaseDiscoveryTest {
  private static final String TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "p1_T0_upper.stl,T0",
    "p1/t2/upper.stl,T2",
    "T0/p1 T1.nii.gz,T1",
    "p1/T1.dcm,T1",
    "PT1_upper.stl,",
    "T11.stl,",
    "T0/p1/upper.stl,"
  })
  void aTimePointIsASeparateWordInTheFileOrDirectoryName(String name, String expected) {
    assertEquals(expected, TimePoints.parse(directory.resolve(name)));
  }

  @Test
  void timePointsSurviveRenamingAndPairingAndATableOverridesThem() throws IOException {
    for (String name : List.of("a_T0_upper.obj", "a_T0_lower.obj", "b_T1_upper.obj")) {
      writeFile(directory, name, TRIANGLE);
    }
    ScanCohort cohort =
        ScanCohort.discover(List.of(directory))
            .preferLabelledFiles(LabelScheme.AUTO)
            .withDataSet("clinic");
    assertEquals(
        List.of("T0", "T1"),
        ScanPairMatcher.matchPairs(cohort).stream()
            .map(pair -> pair.subject().timePoint())
            .toList());
    Path table =
        writeFile(directory, "t.csv", "case,Time point\na_T0_lower,baseline\na_T0_upper,n/a\n");
    List<Case> cases =
        cohort.withCaseTable(table).entries().stream().map(ScanCohort.ScanEntry::subject).toList();
    assertEquals(List.of("baseline", "T0", "T1"), cases.stream().map(Case::timePoint).toList());
    assertEquals(Map.of("Time point", "baseline"), cases.getFirst().groups());
  }

  @Test
  void aCohortsLabelsAreAPersonsUnlessTheCaseIsSimulated() throws IOException {
    Path mesh = writeFile(directory, "a_upper.obj", TRIANGLE);
    Path labels = writeFile(directory, "a_upper.json", "{\"labels\": [11, 11, 11]}");
    Case real = Case.of("a");
    assertEquals(
        LabelProvenance.ofPerson(null),
        new ScanCohort.ScanEntry(real, mesh, labels)
            .readScanFile()
            .requireLabels(LabelScheme.AUTO)
            .provenance());
    assertEquals(
        LabelProvenance.SIMULATED,
        new ScanCohort.ScanEntry(real.withDataSet("simulated"), mesh, labels)
            .readScanFile()
            .requireLabels(LabelScheme.AUTO)
            .provenance());
  }

  @ParameterizedTest
  @CsvSource({
    "a.labels.nii.gz,clinic,PERSON",
    "labelsTr/a.mha,clinic,PERSON",
    "a.labels.nii.gz,simulated,SIMULATED",
    "a.draft.nii.gz,simulated,MODEL",
    "nnunet/a.nii.gz,clinic,MODEL",
    "other/a.nii.gz,clinic,UNKNOWN"
  })
  void aLabelMapsProvenanceFollowsFromItsPath(
      String name, String dataSet, LabelProvenance.Kind expected) throws IOException {
    writeFile(directory, "nnunet/predict_from_raw_data_args.json", "{}");
    assertEquals(
        expected,
        VolumeCohort.inferProvenance(directory.resolve(name), Case.of("a").withDataSet(dataSet))
            .kind());
  }

  @Test
  void volumesPairWithLabelMapsInAnyLetterCaseAndDuplicateStemsAreRejected() throws IOException {
    Path volume = writeFile(directory, "A_T1.NII.GZ", "");
    Path labels = writeFile(directory, "A_T1.LABELS.NII.GZ", "");
    VolumeCohort.VolumeEntry member = VolumeCohort.discover(directory).getFirst();
    assertEquals(List.of(member), VolumeCohort.discover(directory));
    assertEquals(List.of(volume, labels), List.of(member.volume(), member.labels()));
    assertEquals("T1", member.subject().timePoint());
    writeFile(directory, "a_t1.labels.nii", "");
    assertThrows(CuspidException.class, () -> VolumeCohort.discover(directory));
  }

  @Test
  void photographsTakeTheNamesAndColumnsOfTheirRows() throws IOException {
    for (String name : List.of("007.JPG", "IMG_2.png", "spare.png", ".hidden.png", "notes.txt")) {
      writeFile(directory, name, "x");
    }
    Path table =
        writeFile(
            directory,
            "t.csv",
            "case,photo,patient,ac,view\n7,,P1,3,other\nB,img_2.PNG,P2,8,Right buccal\n");
    List<Case> cases =
        PhotoDataset.discover(List.of(directory))
            .withCaseTable(table, Optional.empty())
            .entries()
            .stream()
            .map(PhotoDataset.PhotoEntry::subject)
            .toList();
    assertEquals(List.of("7", "B", "spare"), cases.stream().map(Case::id).toList());
    assertEquals("P2", cases.get(1).patient());
    assertEquals("8", cases.get(1).groups().get("ac"));
    assertEquals(
        List.of(Optional.empty(), Optional.of(PhotoView.RIGHT_BUCCAL), Optional.empty()),
        cases.stream()
            .map(subject ->
                PhotoLabels.findView(NamedColumnTable.createRow(table, subject.groups())))
            .toList());

    PhotoDataset unlisted = PhotoDataset.discover(List.of(directory.resolve("spare.png")));
    assertRefused(() -> unlisted.withCaseTable(table, Optional.empty()), "t.csv", "spare.png");
    Files.writeString(table, "case,ac\nAnn,3\n");
    assertEquals(
        "Ann", unlisted.withCaseTable(table, Optional.empty()).entries().getFirst().subject().id());
  }
}
