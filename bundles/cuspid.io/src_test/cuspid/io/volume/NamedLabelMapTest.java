package cuspid.io.volume;

import static cuspid.io.IoTestSupport.assertRejected;
import static cuspid.io.IoTestSupport.getSharedFile;
import static cuspid.io.IoTestSupport.writeFile;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.LabelMap;
import cuspid.data.LabelSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamedLabelMapTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "added22.seg.nrrd",
        "drawn.seg.nrrd",
        "layers.seg.nrrd",
        "renamed.seg.nrrd",
        "toothfairy3.nii.gz",
        "regions/case.nii.gz"
      })
  void hasTheTeethOfThePlainMap(String name) {
    Path maps = getSharedFile("regressions/label-maps");
    assertArrayEquals(
        readLabels(maps.resolve("plain_T0.nii.gz")).labels(),
        readLabels(maps.resolve(name)).labels());
  }

  @Test
  void overlappingLayersPreferPulpThenTooth() throws IOException {
    LabelMap map =
        readLabels(
            writeSegmentation(
                2, "1 0  1 1  2 1  0 1", "Mandible,0,1", "Tooth #31,1,1", "31 pulp,0,2"));
    assertArrayEquals(new byte[] {0, 31, 31, 31}, map.labels());
    assertEquals(
        List.of("31", "pulp 31", "Mandible"),
        map.structures().countElements().keySet().stream().map(LabelSchema.Label::name).toList());
  }

  @Test
  void defaultNamesOfAnImportedMapKeepTheirValues() throws IOException {
    Path file =
        writeSegmentation(
            1, "11 1 21 36", "Segment_11,0,11", "UL2,0,1", "23,0,21", "implant 36,0,36");
    assertArrayEquals(new byte[] {11, 22, 23, 0}, readLabels(file).labels());
    file = writeSegmentation(1, "11 0 41 0", "tissue,0,11", "Segment_41,0,41");
    assertArrayEquals(new byte[] {11, 0, 41, 0}, readLabels(file).labels());
  }

  @ParameterizedTest
  @ValueSource(strings = {"Segment_2", "9", "upper incisor", "21 or 22"})
  void anAmbiguousSegmentIsRejectedUnlessEmpty(String name) throws IOException {
    Path file = writeSegmentation(1, "1 2 0 0", "11,0,1", name + ",0,2");
    assertRejected(() -> readLabels(file), "a.seg.nrrd", "'" + name + "' is ambiguous");
    writeSegmentation(1, "1 0 0 0", "11,0,1", name + ",0,2");
    assertArrayEquals(new byte[] {11, 0, 0, 0}, readLabels(file).labels());
  }

  @Test
  void theSchemeAppliesToNumbersInNames() throws IOException {
    VolumeFile file = VolumeFile.open(writeSegmentation(1, "1 2 0 0", "8,0,1", "11,0,2"));
    assertArrayEquals(
        new byte[] {11, 23, 0, 0},
        file.readLabelMap(VoxelNumbering.of(VoxelNumbering.VoxelLabelScheme.UNIVERSAL)).labels());
  }

  /** The stored 2 x 1 x 2 voxels begin at index 1, 0, 1 of a volume of 3 x 2 x 4. */
  @Test
  void aCroppedSegmentationRegainsItsVolumeGrid() throws IOException {
    Path file = writeSegmentation(1, "1 0 2 1", "11,0,1", "21,0,2");
    String geometry =
        "Segmentation_ConversionParameters:=Smoothing factor|0.5|text&Reference image geometry|"
            + "-1;0;0;1;0;-1;0;0;0;0;1;-1;0;0;0;1;0;2;0;1;0;3;|text&\n";
    Files.writeString(file, Files.readString(file).replace("sizes:", geometry + "sizes:"));
    LabelMap map = readLabels(file);
    byte[] expected = new byte[24];
    expected[7] = 11;
    expected[13] = 21;
    expected[14] = 11;
    assertArrayEquals(expected, map.labels());
    assertEquals(0, map.grid().toWorld(7).length());
  }

  private static LabelMap readLabels(Path file) {
    return VolumeFile.open(file).readLabelMap(VoxelNumbering.AUTO);
  }

  /** Each segment is "name,layer,value". */
  private Path writeSegmentation(int layerCount, String voxels, String... segments)
      throws IOException {
    StringBuilder text = new StringBuilder("NRRD0004\ntype: uint8\nencoding: ascii\n");
    text.append(
        layerCount == 1
            ? "sizes: 2 1 2\n"
            : "sizes: " + layerCount + " 2 1 2\nkinds: list domain domain domain\n");
    for (int index = 0; index < segments.length; index++) {
      text.append(
          "Segment?_Name:=%s\nSegment?_Layer:=%s\nSegment?_LabelValue:=%s\n"
              .replace("?", Integer.toString(index))
              .formatted((Object[]) segments[index].split(",")));
    }
    return writeFile(directory, "a.seg.nrrd", text + "\n" + voxels + "\n");
  }
}
