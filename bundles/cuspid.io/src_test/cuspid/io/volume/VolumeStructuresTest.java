package cuspid.io.volume;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import cuspid.data.LabelMap;
import cuspid.data.LabelSchema;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.io.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VolumeStructuresTest {
  private static final VoxelGrid GRID = new VoxelGrid(2, 1, 2, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);

  @TempDir Path directory;

  @Test
  void datasetJsonNamesTheStructures() throws IOException {
    Path dataset =
        writeDatasetJson(
            "{'background': 0, 'Implant': 10, 'Lower Right Third Molar': 48, 'Lower Right Third Molar Pulp': 148}");
    LabelMap map = readLabels(VoxelNumbering.AUTO, 10, 48, 148, 7);
    assertArrayEquals(new byte[] {0, 48, 48, 0}, map.labels());
    assertArrayEquals(new byte[] {10, 48, (byte) 148, 0}, map.structures().values());
    var expected =
        new LabelSchema(
            List.of(
                new LabelSchema.Label(10, "Implant", null),
                new LabelSchema.Label(48, "Lower Right Third Molar", 48),
                new LabelSchema.Label(148, "Lower Right Third Molar Pulp", 48)));
    assertEquals(expected, map.getSchema());
    assertEquals(expected, DatasetJson.readSchema(dataset));
  }

  @Test
  void toothFairy2AndTotalSegmentatorHaveNamedAnatomy() throws IOException {
    LabelMap toothFairy = readLabels(VoxelNumbering.AUTO, 1, 10, 46, 0);
    assertArrayEquals(new byte[] {0, 0, 46, 0}, toothFairy.labels());
    assertEquals(List.of("lower jawbone", "implant", "46"), getNames(toothFairy));
    LabelMap total =
        readLabels(
            VoxelNumbering.of(VoxelNumbering.VoxelLabelScheme.TOTALSEGMENTATOR), 19, 45, 54, 0);
    assertArrayEquals(new byte[] {21, 0, 21, 0}, total.labels());
    assertEquals(List.of("21", "lingual canal", "pulp 21"), getNames(total));
  }

  @Test
  void toothFairy3HasPulpsAndUnnumberedTeeth() throws IOException {
    LabelMap map = readLabels(VoxelNumbering.AUTO, 3, 50, 11, 111);
    assertArrayEquals(new byte[] {0, 0, 11, 11}, map.labels());
    assertEquals(
        List.of("inferior alveolar canal", "11", "unnumbered tooth", "pulp 11"), getNames(map));
  }

  @Test
  void aMapOfWholeTeethHasNoSecondArray() throws IOException {
    LabelMap map =
        readLabels(
            VoxelNumbering.of(VoxelNumbering.VoxelLabelScheme.TOTALSEGMENTATOR), 11, 19, 42, 0);
    assertArrayEquals(new byte[] {11, 21, 48, 0}, map.labels());
    assertNull(map.structures());
  }

  @Test
  void toothLabelsAbove255AreStillRead() throws IOException {
    writeDatasetJson("{'bone': 1, '11': 300}");
    assertArrayEquals(
        new byte[] {0, 11, 0, 0}, readLabels(VoxelNumbering.AUTO, 1, 300, 0, 0).labels());
  }

  private static List<String> getNames(LabelMap map) {
    return map.structures().countElements().keySet().stream().map(LabelSchema.Label::name).toList();
  }

  private Path writeDatasetJson(String labels) throws IOException {
    return Files.writeString(
        directory.resolve("dataset.json"), ("{'labels': " + labels + "}").replace('\'', '"'));
  }

  private LabelMap readLabels(VoxelNumbering numbering, float... values) throws IOException {
    Path file = directory.resolve("a.nii.gz");
    AtomicFiles.writeAtomically(
        file, output -> NiftiWriter.writeImage(new Volume(GRID, values), output));
    return VolumeFile.open(file).readLabelMap(numbering);
  }
}
