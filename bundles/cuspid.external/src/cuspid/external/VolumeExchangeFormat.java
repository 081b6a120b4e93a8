package cuspid.external;

import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.io.volume.NiftiWriter;
import cuspid.io.volume.OrthogonalGrids;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A format in which a tool reads a volume and writes its label map. */
public enum VolumeExchangeFormat {
  NIFTI(NiftiWriter.EXTENSION),
  MHA(".mha"),
  NRRD(".nrrd");

  private static final int CHUNK_SIZE = 1 << 16;

  private final String extension;

  VolumeExchangeFormat(String extension) {
    this.extension = extension;
  }

  String getExtension() {
    return extension;
  }

  void writeVolume(Volume source, OutputStream out) throws IOException {
    if (this == NIFTI) {
      NiftiWriter.writeImage(source, out);
      return;
    }
    Volume volume = OrthogonalGrids.orthogonalize(source);
    String header =
        this == MHA ? createMetaImageHeader(volume.grid()) : createNrrdHeader(volume.grid());
    out.write(header.getBytes(StandardCharsets.US_ASCII));
    float[] values = volume.values();
    ByteBuffer chunk = ByteBuffer.allocate(Float.BYTES * CHUNK_SIZE).order(ByteOrder.LITTLE_ENDIAN);
    for (int start = 0; start < values.length; start += CHUNK_SIZE) {
      int count = Math.min(CHUNK_SIZE, values.length - start);
      chunk.asFloatBuffer().put(values, start, count);
      out.write(chunk.array(), 0, Float.BYTES * count);
    }
  }

  private static String createMetaImageHeader(VoxelGrid grid) {
    return """
    ObjectType = Image
    NDims = 3
    BinaryData = True
    BinaryDataByteOrderMSB = False
    CompressedData = False
    TransformMatrix = %s
    Offset = %s
    ElementSpacing = %s
    DimSize = %s
    ElementType = MET_FLOAT
    ElementDataFile = LOCAL
    """
        .formatted(
            joinSteps(grid, step -> formatLps(step.unit(), " ")),
            formatLps(grid.origin(), " "),
            joinSteps(grid, step -> Double.toString(step.length())),
            formatSizes(grid));
  }

  private static String createNrrdHeader(VoxelGrid grid) {
    return """
    NRRD0004
    type: float
    dimension: 3
    space: left-posterior-superior
    sizes: %s
    space directions: %s
    endian: little
    encoding: raw
    space origin: (%s)

    """
        .formatted(
            formatSizes(grid),
            joinSteps(grid, step -> "(" + formatLps(step, ",") + ")"),
            formatLps(grid.origin(), ","));
  }

  private static String joinSteps(VoxelGrid grid, Function<Vec3, String> formatter) {
    return String.join(
        " ", List.of(grid.stepI(), grid.stepJ(), grid.stepK()).stream().map(formatter).toList());
  }

  private static String formatSizes(VoxelGrid grid) {
    return grid.sizeI() + " " + grid.sizeJ() + " " + grid.sizeK();
  }

  private static String formatLps(Vec3 ras, String separator) {
    return Stream.of(0 - ras.x(), 0 - ras.y(), ras.z())
        .map(String::valueOf)
        .collect(Collectors.joining(separator));
  }
}
