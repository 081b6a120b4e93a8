package cuspid.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The workbook comes from tests/oracles/workbook.py. */
class XlsxReaderTest {
  @TempDir Path directory;

  @Test
  void readsDisplayedValuesOfSheetWithExpectedHeader() throws IOException {
    Table expected =
        new Table(
            List.of("case", "overjet_mm", "lips_competent"),
            List.of(
                List.of("Zoë", "3.5", "true"), List.of("7", "-2", ""), List.of("007", "", "no")));
    assertEquals(expected, TableFiles.readTable(copyWorkbook(), "case", "overjet_mm"));
  }

  @Test
  void skipsSheetWithoutRows() throws IOException {
    assertEquals(3, TableFiles.readTable(copyWorkbook(), "case").rows().size());
  }

  @Test
  void rejectsInvalidWorkbookAndZipBomb() throws IOException {
    assertRejected(
        Files.writeString(directory.resolve("text.xlsx"), "case,ac\n1,2\n"), "not an XLSX");
    Path zipBomb = directory.resolve("large.xlsx");
    try (var zip = new ZipOutputStream(Files.newOutputStream(zipBomb))) {
      zip.setLevel(1);
      zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
      byte[] megabyte = new byte[1 << 20];
      for (int i = 0; i <= 128; i++) {
        zip.write(megabyte);
      }
    }
    assertRejected(zipBomb, "decompressed bytes");
  }

  @Test
  void sheetsWithDifferentTraitsRequireAName() {
    Path file = IoTestSupport.getSharedFile("regressions/tables/visits.xlsx");
    List<String> traits = List.of("overjet_mm", "displacement_mm");
    IoTestSupport.assertRejected(
        () -> TableFiles.readTable(file, Optional.empty(), List.of("case"), traits),
        "Before and After");
    assertEquals(
        List.of("P1", "10", "2"),
        TableFiles.readTable(file, Optional.of("before"), List.of("case"), traits)
            .rows()
            .getFirst());
  }

  @Test
  void numberFormatsKeepPercentagesAndLeadingZeros() {
    Path file = IoTestSupport.getSharedFile("regressions/tables/percent.xlsx");
    NamedColumnTable.NamedRow row = NamedColumnTable.readTable(file, "case").getRows().getFirst();
    assertEquals(List.of("007", "2", "100%"), row.cells());
    IoTestSupport.assertRejected(() -> row.getDouble("overbite_mm"), "is a percentage");
  }

  private static void assertRejected(Path file, String expectedMessage) {
    String message =
        assertThrows(CuspidException.class, () -> TableFiles.readTable(file, "case")).getMessage();
    assertTrue(message.contains(expectedMessage), message);
  }

  private Path copyWorkbook() throws IOException {
    try (var in = XlsxReaderTest.class.getResourceAsStream("cases.xlsx")) {
      return Files.write(directory.resolve("Cases.XLSX"), in.readAllBytes());
    }
  }
}
