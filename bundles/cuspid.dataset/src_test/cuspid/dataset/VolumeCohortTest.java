package cuspid.dataset;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VolumeCohortTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "P/T/DICOM/1.dcm",
        "P/T.dcm",
        "P/P_T.dcm",
        "P/CBCT/T/1.dcm",
        "P/T/1.2.840.P.T/1.dcm",
        "P/T/SE1/1.dcm P/T/SE2/1.dcm",
        "P/T/DICOMDIR P/T/PT0/1",
        "P_T/DICOM/1.dcm",
        "T/P/1.dcm",
        "P/T/scan.nii.gz"
      })
  void findsPatientsAndTimePoints(String layout, @TempDir Path directory) throws IOException {
    List<String> expectedIds = List.of("p1_T0", "p1_T1", "p2_T0", "p2_T1");
    for (String id : expectedIds) {
      for (String name : layout.split(" ")) {
        Path file =
            directory.resolve(
                name.replaceAll("P(?![A-Z])", id.substring(0, 2))
                    .replaceAll("(?<![A-Z])T", id.substring(3)));
        Files.createDirectories(file.getParent());
        Files.writeString(file, name.endsWith(".gz") ? "" : "\0".repeat(128) + "DICM");
      }
    }
    assertEquals(
        expectedIds,
        VolumeCohort.discover(directory).stream()
            .map(entry -> entry.subject().patient() + "_" + entry.subject().timePoint())
            .toList());
  }

  @Test
  void findsVolumesWithTheirLabelsButNotWithDrafts(@TempDir Path directory) throws IOException {
    for (String name :
        List.of(
            "imagesTr/a_0000.nii.gz",
            "labelsTr/a.nii.gz",
            "p_T0.nii.gz",
            "p_T0.labels.nii.gz",
            "p_T1.nii.gz",
            "p_T1.draft.nii.gz",
            "q/T0.labels.nii.gz")) {
      Files.createDirectories(directory.resolve(name).getParent());
      Files.createFile(directory.resolve(name));
    }
    Path series = Files.createDirectories(directory.resolve("q/T0"));
    for (String name : List.of("1.dcm", "2.dcm")) {
      Files.writeString(series.resolve(name), "\0".repeat(128) + "DICM");
    }
    assertEquals(
        List.of("a a true", "p_T0 p true", "p_T1 p false", "q_T0 q true"),
        VolumeCohort.discover(directory).stream()
            .map(m ->
                m.subject().id() + " " + m.subject().getPatientOrId() + " " + (m.labels() != null))
            .toList());
  }
}
