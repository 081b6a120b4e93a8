package cuspid.io.volume;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetJsonTest {
  @TempDir Path directory;

  /** The stored labels are also valid FDI numbers. */
  private byte[] readLabels(String labels) throws IOException {
    Files.writeString(directory.resolve("dataset.json"), "{\"labels\": " + labels + "}");
    Path file = Files.createDirectories(directory.resolve("labelsTr")).resolve("a.nii.gz");
    var grid = new VoxelGrid(2, 1, 2, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);
    try (OutputStream out = Files.newOutputStream(file)) {
      NiftiWriter.writeImage(new LabelMap(grid, new byte[] {11, 12, 13, 0}), out);
    }
    assertTrue(VolumeFile.getSourceFiles(file).contains(directory.resolve("dataset.json")));
    return VolumeFile.open(file).readLabelMap(VoxelNumbering.AUTO).labels();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'background': 0, 'Lower Right First Molar': 11, 'Upper Left Second Premolar': 12, 'Left Maxillary Sinus': 13}",
        "{'background': '0', 'lower_right_first_molar_pulp': '11', 'tooth_25': '12', 'all': [11, 12]}",
        "{'0': 0, '46': 11, '25': 12}",
        "{'background': 0, 'teeth': [11, 12], 'tooth 46': [11, 146], 'UL5': [12], 'implant 13': 13}",
        "{'background': 0, 'tooth 46': [1, 2], 'pulp 25': 3, 'ignore': 4}, 'regions_class_order': [11, 12]",
        "{'0': 'background', '11': '46', '12': 'maxillary left 2nd premolar', '13': 'canal'}"
      })
  void labelNamesDetermineFdiNumbers(String labels) throws IOException {
    assertArrayEquals(new byte[] {46, 25, 0, 0}, readLabels(labels.replace('\'', '"')));
  }

  @Test
  void nonToothNamesLeaveLabelsUnchanged() throws IOException {
    assertArrayEquals(new byte[] {11, 12, 13, 0}, readLabels("{\"background\": 0, \"a\": 11}"));
    assertThrows(
        CuspidException.class, () -> VoxelNumbering.readMapping(directory.resolve("dataset.json")));
    assertThrows(CuspidException.class, () -> readLabels("[]"));
  }
}
