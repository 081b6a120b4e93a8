package cuspid.external;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.io.volume.NiftiWriter;
import cuspid.io.volume.VolumeFile;
import cuspid.io.volume.VoxelNumbering;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The mock program is a POSIX script")
class ToolVolumeSegmentationNodeTest {
  private static final Volume VOLUME =
      new Volume(createGrid(Vec3.ZERO, Vec3.X), new float[] {5, 6, 7, 8});

  @TempDir Path directory;

  private static VoxelGrid createGrid(Vec3 origin, Vec3 step) {
    return new VoxelGrid(2, 1, 2, origin, step, Vec3.Y, Vec3.Z);
  }

  @Test
  void labelsAreMappedByNameOntoTheInputGrid() throws IOException {
    LabelMap labels = runTool(createGrid(Vec3.X, Vec3.X.times(-1)));
    assertEquals(VOLUME.grid(), labels.grid());
    assertArrayEquals(new byte[] {0, 21, 42, 0}, labels.labels());
    assertArrayEquals(
        VOLUME.values(), VolumeFile.open(directory.resolve("given.nii.gz")).readVolume().values());
  }

  @Test
  void aToolReceivesAndReturnsTheFormatThatItWasTrainedOn() throws IOException {
    var grid = new VoxelGrid(2, 1, 2, new Vec3(1, 2, 3), Vec3.Y.times(0.5), Vec3.Z, Vec3.X);
    var volume = new Volume(grid, new float[] {0, 11, 21, 0});
    for (VolumeExchangeFormat format : VolumeExchangeFormat.values()) {
      String extension = format.getExtension();
      String nnUnet =
          ": nnUNetv2_predict; cp \"${1%/*}/cbct_0000EXT\" \"${2%/*}/cbctEXT\""
              .replace("EXT", extension);
      String other = "case $1 in *" + extension + ") cp \"$1\" \"$2\"; esac";
      byte[] expected = {0, 11, 21, 0};
      assertArrayEquals(expected, runScript(nnUnet, volume, Optional.empty()).labels());
      assertArrayEquals(expected, runScript(other, volume, Optional.of(format)).labels());
    }
  }

  @Test
  void aResultInAnotherFrameFails() {
    String message =
        assertThrows(CuspidException.class, () -> runTool(createGrid(Vec3.Y, Vec3.X))).getMessage();
    assertTrue(message.contains("its voxel grid differs from the input's"), message);
  }

  private LabelMap runTool(VoxelGrid resultGrid) throws IOException {
    try (OutputStream out = Files.newOutputStream(directory.resolve("cbct.nii.gz"))) {
      NiftiWriter.writeImage(new LabelMap(resultGrid, new byte[] {1, 0, 3, 2}), out);
    }
    Files.writeString(
        directory.resolve("dataset.json"),
        """
        {"labels": {"background": 0, "Upper Left Central Incisor": 1, "42": 2, "Lower Jawbone": 3}}\
        """);
    String script =
        "cd \"$0\"; cp \"$1\" given.nii.gz; cp cbct.nii.gz \"$2\"; cp dataset.json \"${2%/*}\"";
    return runScript(script, VOLUME, Optional.empty());
  }

  private LabelMap runScript(String script, Volume volume, Optional<VolumeExchangeFormat> format)
      throws IOException {
    ToolRegistry registry = new ToolRegistry(directory.resolve("tools"));
    new CommandLine(new ToolsCommand(registry))
        .execute("add", "mine", "--replace", "--", "/bin/sh", "-c", script, directory.toString());
    List<Object> outputs = new ArrayList<>();
    new ToolVolumeSegmentationNode(registry)
        .run(
            new ToolVolumeSegmentationNode.Settings(
                "mine", 60, VoxelNumbering.VoxelLabelScheme.AUTO, Optional.empty(), format),
            StripFixtures.createContext(volume, directory, Progress.NONE, outputs));
    return (LabelMap) outputs.getFirst();
  }
}
