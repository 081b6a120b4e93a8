package cuspid.cbct.export;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import cuspid.cbct.CapsulePhantom;
import cuspid.data.DetectedTeeth;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.io.volume.VolumeFile;
import cuspid.io.volume.VoxelNumbering;
import cuspid.testkit.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentationExportNodeTest {
  private static final VoxelGrid GRID =
      VoxelGrid.fromBounds(new Vec3(-6, -6, -15), new Vec3(6, 6, 15), 0.3);

  @TempDir Path outputDirectory;

  private final Volume volume = CapsulePhantom.createVolume(GRID);
  private final LabelMap labels = CapsulePhantom.createLabels(GRID);

  private JsonArray exportTeeth(LabelMap segmentation, DetectedTeeth detections)
      throws IOException {
    Trial.of(new SegmentationExportNode(), new SegmentationExportNode.Settings(true, true))
        .with(SegmentationExportNode.VOLUME, volume)
        .with(SegmentationExportNode.LABELS, segmentation)
        .with(SegmentationExportNode.DETECTIONS, detections)
        .in(outputDirectory)
        .run();
    return JsonParser.parseString(Files.readString(outputDirectory.resolve("case.json")))
        .getAsJsonObject()
        .getAsJsonArray("teeth");
  }

  @Test
  void writesLabelsLengthAndSurface() throws IOException {
    JsonObject tooth =
        exportTeeth(labels, CapsulePhantom.createDetections(-13)).get(0).getAsJsonObject();
    assertEquals(CapsulePhantom.FDI, tooth.get("fdi").getAsInt());
    assertEquals(CapsulePhantom.LENGTH_MM, tooth.get("length_mm").getAsDouble(), 0.35);
    assertEquals(0.9, tooth.get("confidence").getAsDouble());
    assertFalse(tooth.get("truncated").getAsBoolean());
    assertArrayEquals(
        labels.labels(),
        VolumeFile.open(outputDirectory.resolve("case.seg.nii.gz"))
            .readLabelMap(VoxelNumbering.AUTO)
            .labels());
    assertTrue(Files.exists(outputDirectory.resolve("case.teeth/41.stl")));
  }

  @Test
  void disagreementWithDetectionLowersConfidence() throws IOException {
    JsonObject tooth =
        exportTeeth(labels, CapsulePhantom.createDetections(6)).get(0).getAsJsonObject();
    assertTrue(tooth.get("confidence").getAsDouble() < 0.6, tooth.toString());
  }

  @Test
  void withholdsLengthOfToothThatReachesPadding() throws IOException {
    for (int index = 0; GRID.toWorld(index).z() < -9; index++) {
      volume.values()[index] = -3000;
      labels.labels()[index] = 0;
    }
    JsonObject tooth =
        exportTeeth(labels, CapsulePhantom.createDetections(-9)).get(0).getAsJsonObject();
    assertTrue(tooth.get("truncated").getAsBoolean());
    assertTrue(tooth.get("length_mm").isJsonNull());
  }

  @Test
  void writesEmptyResultWithoutTeeth() throws IOException {
    LabelMap empty = new LabelMap(GRID, new byte[GRID.getVoxelCount()]);
    assertEquals(0, exportTeeth(empty, DetectedTeeth.NONE).size());
    assertTrue(Files.exists(outputDirectory.resolve("case.png")));
  }
}
