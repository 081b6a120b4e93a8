package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.io.binary.ScalarType;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;

/** Reads MetaImage: {@code .mha}, or {@code .mhd} with its data file. */
final class MetaImageReader {
  private static final String DATA_FILE_KEY = "ElementDataFile";

  private MetaImageReader() {}

  static VolumeFile.VolumeContent readHeader(Path file) throws IOException {
    TextHeader header = new TextHeader(file, '=', line -> line.startsWith(DATA_FILE_KEY));
    VoxelGrid grid = parseGrid(header);
    if (header.getLong("ElementNumberOfChannels", 1) != 1) {
      throw new CuspidException(
          "multi-channel voxels are not supported; expected one scalar per voxel");
    }
    if (!isTrue(header.findField("BinaryData").or(() -> Optional.of("true")))) {
      throw new CuspidException(
          "ASCII voxel data is not supported; save it with BinaryData = True");
    }
    ScalarType scalarType = parseScalarType(header.getString("ElementType"));
    boolean local = "local".equalsIgnoreCase(header.getString(DATA_FILE_KEY));
    Path dataFile = local ? file : header.resolveDataFile(header.getString(DATA_FILE_KEY));
    boolean compressed = isTrue(header.findField("CompressedData"));
    long headerSize = header.getLong("HeaderSize", 0);
    long dataOffset =
        headerSize < 0 && !compressed
            ? Math.max(0, Files.size(dataFile) - (long) grid.getVoxelCount() * scalarType.byteSize)
            : Math.max(headerSize, local ? header.getByteLength() : 0);
    RawVoxelDecoder.checkStoredSize(
        grid, scalarType, Files.size(dataFile) - dataOffset, compressed);
    boolean bigEndian = isTrue(header.findField("BinaryDataByteOrderMSB", "ElementByteOrderMSB"));
    return new VolumeFile.VolumeContent(
        "MetaImage",
        grid,
        Stream.of(file, dataFile).distinct().toList(),
        sink -> {
          try (InputStream stored =
                  new BufferedInputStream(Files.newInputStream(dataFile), 1 << 16);
              InputStream in = compressed ? new InflaterInputStream(stored) : stored) {
            stored.skipNBytes(dataOffset);
            new RawVoxelDecoder(scalarType, bigEndian).readVoxels(in, grid.getVoxelCount(), sink);
          }
        });
  }

  private static boolean isTrue(Optional<String> field) {
    return field.filter(text -> text.matches("[Tt1].*")).isPresent();
  }

  private static VoxelGrid parseGrid(TextHeader header) {
    long[] sizes = header.getSizes("DimSize");
    int dimensionCount = sizes.length;
    double[] spacing =
        header.findDoubles(3, "ElementSpacing", "ElementSize").orElse(new double[] {1, 1, 1});
    double[] origin = header.findDoubles(3, "Offset", "Position", "Origin").orElse(new double[3]);
    Optional<double[]> matrix =
        header.findDoubles(3 * dimensionCount, "TransformMatrix", "Rotation", "Orientation");
    List<Vec3> steps = new ArrayList<>();
    for (Vec3 defaultDirection : List.of(Vec3.X, Vec3.Y, Vec3.Z)) {
      int axis = steps.size();
      steps.add(
          VoxelGridFactory.fromLps(
              matrix
                  .map(m -> VoxelGridFactory.toVector(m, dimensionCount * axis))
                  .orElse(defaultDirection)
                  .times(spacing[axis])));
    }
    return VoxelGridFactory.createGrid(
        sizes, VoxelGridFactory.fromLps(VoxelGridFactory.toVector(origin, 0)), steps);
  }

  private static ScalarType parseScalarType(String type) {
    return switch (type) {
      case "MET_CHAR" -> ScalarType.INT8;
      case "MET_UCHAR" -> ScalarType.UINT8;
      case "MET_SHORT" -> ScalarType.INT16;
      case "MET_USHORT" -> ScalarType.UINT16;
      case "MET_INT", "MET_LONG" -> ScalarType.INT32;
      case "MET_UINT", "MET_ULONG" -> ScalarType.UINT32;
      case "MET_LONG_LONG" -> ScalarType.INT64;
      case "MET_ULONG_LONG" -> ScalarType.UINT64;
      case "MET_FLOAT" -> ScalarType.FLOAT32;
      case "MET_DOUBLE" -> ScalarType.FLOAT64;
      default ->
          throw new CuspidException(
              "its voxels are of type " + type + ", which is not a supported scalar type");
    };
  }
}
