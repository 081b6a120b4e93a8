package cuspid.unet;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.data.ToothBox;
import cuspid.data.ToothLabels;
import cuspid.dental.arch.LabelledArch;
import cuspid.geometry.SurfaceSampler;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.DatasetCreationOptions;
import io.jhdf.api.WritableGroup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Exports the paper's crops for external training: one HDF5 file per scan, with one group per
 * tooth.
 */
public final class CropExportNode implements CaseNode<NoSettings> {
  private static final Input<ToothLabels> LABELS = Input.of("labels", ToothLabels.class);
  private static final int GRID_SIZE = PaperCrop.GRID_SIZE;

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of(
            "unet.export_crops",
            NoSettings.class,
            "Writes each tooth's surface and crown as 128³ voxels to crops/CASE.h5")
        .citing(CrownSegmentationNetwork.CITATION)
        .in(LABELS);
  }

  @Override
  public void run(NoSettings settings, CaseContext context) throws IOException {
    Path temporaryFile = context.getWorkDirectory().resolve("crops.h5");
    Files.deleteIfExists(temporaryFile);
    writeCrops(LabelledArch.of(context.get(LABELS)), temporaryFile);
    context.write("crops/" + context.subject().id() + ".h5", out -> Files.copy(temporaryFile, out));
  }

  static void writeCrops(LabelledArch arch, Path path) {
    SurfaceSampler surface = SurfaceSampler.of(arch.mesh());
    var compressionOptions =
        DatasetCreationOptions.builder()
            .chunkDimensions(GRID_SIZE, GRID_SIZE, GRID_SIZE)
            .deflate(1)
            .build();
    try (WritableHdfFile file = HdfFile.write(path)) {
      file.putAttribute("format", 1);
      for (ToothBox box : arch.computeBoundingBoxes()) {
        var crop = new PaperCrop(surface, box.withPadding(PaperUnet.TRAINING_MARGIN_MM));
        WritableGroup tooth = file.putGroup(String.valueOf(box.fdi()));
        tooth.putDataset("surface", toByteVolume(crop.voxelise(_ -> true)), compressionOptions);
        tooth.putDataset(
            "crown",
            toByteVolume(crop.voxelise(face -> arch.labels()[face] == box.fdi())),
            compressionOptions);
      }
    }
  }

  private static byte[][][] toByteVolume(float[] voxels) {
    byte[][][] volume = new byte[GRID_SIZE][GRID_SIZE][GRID_SIZE];
    for (int i = 0; i < voxels.length; i++) {
      volume[i / (GRID_SIZE * GRID_SIZE)][i / GRID_SIZE % GRID_SIZE][i % GRID_SIZE] =
          (byte) voxels[i];
    }
    return volume;
  }
}
