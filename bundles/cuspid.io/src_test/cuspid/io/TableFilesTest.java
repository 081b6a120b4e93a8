package cuspid.io;

import static cuspid.io.IoTestSupport.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableFilesTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "case,overjet\nZoë,-1.5\nb,2\n",
        "\uFEFFcase,overjet\r\nZoë,-1.5\r\nb,2",
        "case;overjet\nZoë;-1,5\nb;2\n",
        "sep=;\ncase;overjet\nZoë;-1,5\nb;2\n",
        "case\toverjet\rZoë\t-1.5\rb\t2\r",
        "Study of 2026, part one\n\ncase,overjet\n,\nZoë,-1.5\n\nb,2\n,\n",
        "Study;;\n;;\n;case;overjet\n;Zoë;-1.5\n;b;2\n",
        "\"case\", \"overjet\" ,\n Zoë\u00a0, -1.5,\nb,2,\n"
      })
  void readsSameTableFromEveryCsvDialect(String text) throws IOException {
    assertEquals(
        new Table(List.of("case", "overjet"), List.of(List.of("Zoë", "-1.5"), List.of("b", "2"))),
        TableFiles.readTable(IoTestSupport.writeFile(directory, "t.csv", text), "case"));
  }

  @Test
  void escapesFormulasButNotNumbers() throws IOException {
    Table table =
        new Table(
            List.of("a", "b", "c", "d"), List.of(Table.formatRow("=1+1", -0.5, "@x,y", -1e-9)));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    TableFiles.writeCsv(table, out);
    String text = out.toString(StandardCharsets.UTF_8);
    assertEquals("a,b,c,d\n'=1+1,-0.5,\"'@x,y\",-1.0E-9\n", text);
    assertEquals(table, TableFiles.readTable(IoTestSupport.writeFile(directory, "t.csv", text)));
  }

  @Test
  void errorMessagesIncludeCause() throws IOException {
    assertRejected(
        () ->
            TableFiles.readTable(IoTestSupport.writeFile(directory, "t.csv", "a,b\n1,2\n3,4,5\n")),
        "t.csv",
        "line 3");
    assertRejected(
        () -> TableFiles.readTable(IoTestSupport.writeFile(directory, "t.csv", "a,A\n1,2\n")),
        "duplicate column name");
    assertRejected(
        () -> TableFiles.readTable(IoTestSupport.writeFile(directory, "t.csv", "a,b\n\"1,2\n")),
        "quoted");
    Path latin1File =
        Files.writeString(directory.resolve("l.csv"), "a\nZoë\n", StandardCharsets.ISO_8859_1);
    assertRejected(() -> TableFiles.readTable(latin1File), "UTF-8");
  }

  @Test
  void readsBits2BitesByColumnName() {
    Table table =
        TableFiles.readTable(
            IoTestSupport.getSharedFile("as-published/bits2bites_Annotations.csv"));
    assertEquals(200, table.rows().size());
    assertEquals(
        "Deep Bite", table.rows().get(1).get(TableFiles.findColumn(table, "anterior_bite")));
  }
}
