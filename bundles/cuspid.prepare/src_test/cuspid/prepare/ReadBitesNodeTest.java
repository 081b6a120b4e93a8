package cuspid.prepare;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.api.CaseContext;
import cuspid.api.SourceNode.Item;
import cuspid.data.BiteClasses;
import cuspid.data.BiteTrait;
import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.io.AtomicFiles;
import cuspid.io.labels.LabelScheme;
import cuspid.io.mesh.MeshFormat;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadBitesNodeTest {
  private static final Mesh MESH =
      new Mesh(new float[] {0, 0, 0, 9, 0, 0, 9, 9, 0}, new int[] {0, 1, 2});

  @TempDir Path directory;

  /** The value of each port, or the reason why it was withheld. */
  private final Map<Object, Object> outputs = new HashMap<>();

  private final CaseContext context =
      (CaseContext)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {CaseContext.class},
              (_, method, arguments) -> {
                if (arguments.length == 2) {
                  outputs.put(arguments[0], arguments[1]);
                }
                return method.getName().equals("isOutputRequired") ? true : null;
              });

  private void writeScans(String... names) throws IOException {
    for (String name : names) {
      AtomicFiles.writeAtomically(
          directory.resolve(name), out -> MeshFormat.STL.writeMesh(MESH, out));
    }
  }

  private List<Item> listItems() {
    var settings =
        new ReadBitesNode.Settings(
            Optional.of(directory),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            LabelScheme.AUTO);
    return new ReadBitesNode().list(settings, context);
  }

  private Object readClasses(Item item) throws IOException {
    item.reader().read(context);
    return outputs.get(ReadBitesNode.CLASSES);
  }

  @Test
  void pairsScansForEveryJawNamingConvention() throws IOException {
    writeScans(
        "7/upper.stl",
        "7/Lower.STL",
        "a_U.stl",
        "a_L.stl",
        "b UpperJawScan.stl",
        "b LowerJawScan.stl");
    writeScans(
        "upper/c.stl",
        "lower/c.stl",
        "maxilla_9.stl",
        "mandible_9.stl",
        "x/T0/upper.stl",
        "x/T0/lower.stl");
    writeScans("y/T0/upper.stl", "y/T0/lower.stl", "BiteScan.stl");
    List<Item> items = listItems();
    assertEquals(
        List.of("7", "9", "a", "b", "c", "x_T0", "y_T0"),
        items.stream().map(item -> item.subject().id()).sorted().toList());
    items.forEach(item -> assertEquals(2, item.files().size()));
    assertNull(items.getLast().subject().patient());
  }

  @Test
  void unpairedJawFailsAsSeparateCase() throws IOException {
    writeScans("1/upper.stl");
    String message =
        assertThrows(CuspidException.class, () -> readClasses(listItems().getFirst())).getMessage();
    assertTrue(message.contains("no lower scan"), message);
  }

  @Test
  void parsesManuallyEnteredTable() throws IOException {
    writeScans("01_upper.stl", "01_lower.stl", "02_upper.stl", "02_lower.stl");
    Files.writeString(
        directory.resolve("Patients.csv"),
        "\ufeffOur bites\r\nCase;Right;LEFT;Anterior;Transverse;Midline;Age\r\n"
            + "1;class 2 div 1;n/a;Deep bite;Scissor 17 / crossbite 25;Centred;12\r\n2;IV;I;open;normal;normal;30\r\n");
    List<Item> items = listItems();
    assertEquals(
        new BiteClasses(
            BiteClasses.Angle.II,
            null,
            BiteClasses.Anterior.DEEP,
            BiteClasses.Transverse.CROSS,
            BiteClasses.Midline.CENTERED),
        readClasses(items.getFirst()));
    assertEquals(Map.of("Age", "12"), items.getFirst().subject().groups());
    assertTrue(readClasses(items.getLast()).toString().contains("'IV' in the column Right"));
  }

  /** The expected counts come from sort and uniq on the table's cells. */
  @Test
  void readsBits2BitesAsPublished() throws IOException {
    Path table =
        Path.of(
            System.getProperty("cuspid.shared", "absent"),
            "data/as-published/bits2bites_Annotations.csv");
    assumeTrue(Files.exists(table), "the shared data are absent");
    Files.copy(table, directory.resolve("Annotations.csv"));
    for (int patient = 1; patient <= 200; patient++) {
      writeScans(patient + "/upper.stl", patient + "/lower.stl");
    }
    int[][] counts = new int[5][5];
    for (Item item : listItems()) {
      BiteClasses classes = (BiteClasses) readClasses(item);
      Stream.of(BiteTrait.values())
          .forEach(trait -> counts[trait.ordinal()][trait.getClassIndex(classes) + 1]++);
    }
    int[][] expected = {
      {6, 90, 83, 21, 0},
      {5, 88, 79, 28, 0},
      {0, 81, 73, 42, 4},
      {0, 140, 56, 4, 0},
      {0, 78, 122, 0, 0}
    };
    assertArrayEquals(expected, counts);
  }
}
