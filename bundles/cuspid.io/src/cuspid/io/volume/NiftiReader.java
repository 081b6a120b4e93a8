package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.io.InputLimit;
import cuspid.io.binary.ScalarType;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/**
 * Reads single-file NIfTI-1 and NIfTI-2. As in nibabel, the sform takes precedence over the qform.
 */
final class NiftiReader {
  static final int NIFTI1_HEADER_BYTES = 348;
  private static final int NIFTI2_HEADER_BYTES = 540;
  private static final int BUFFER_SIZE = 1 << 16;

  private final ByteBuffer header;
  private final boolean isNifti2;

  private NiftiReader(ByteBuffer header, boolean isNifti2) {
    this.header = header;
    this.isNifti2 = isNifti2;
  }

  static VolumeFile.VolumeContent readHeader(Path file) throws IOException {
    ByteBuffer header;
    boolean compressed;
    try (InputStream in = openStream(file)) {
      header = ByteBuffer.wrap(in.readNBytes(NIFTI2_HEADER_BYTES));
      compressed = in instanceof GZIPInputStream;
    }
    if (header.limit() < NIFTI1_HEADER_BYTES) {
      throw new EOFException();
    }
    if (header.getInt(0) != NIFTI1_HEADER_BYTES && header.getInt(0) != NIFTI2_HEADER_BYTES) {
      header.order(ByteOrder.LITTLE_ENDIAN);
    }
    boolean isNifti2 = header.getInt(0) == NIFTI2_HEADER_BYTES;
    String magic = new String(header.array(), isNifti2 ? 4 : 344, 3, StandardCharsets.US_ASCII);
    if (!magic.equals(isNifti2 ? "n+2" : "n+1")
        || header.limit() < (isNifti2 ? NIFTI2_HEADER_BYTES : NIFTI1_HEADER_BYTES)) {
      throw new CuspidException("not a single-file NIfTI image");
    }
    return new NiftiReader(header, isNifti2).createContent(file, compressed);
  }

  private static InputStream openStream(Path file) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file), BUFFER_SIZE);
    try {
      in.mark(2);
      boolean gzip = in.read() == 0x1f && in.read() == 0x8b;
      in.reset();
      return gzip ? new GZIPInputStream(in, BUFFER_SIZE) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private VolumeFile.VolumeContent createContent(Path file, boolean compressed) throws IOException {
    ScalarType scalarType = toScalarType(header.getShort(isNifti2 ? 12 : 70));
    VoxelGrid grid = parseGrid();
    long declaredOffset = isNifti2 ? header.getLong(168) : (long) header.getFloat(108);
    long offset =
        Math.max(
            InputLimit.DECOMPRESSED_BYTES.checkCount(declaredOffset),
            (isNifti2 ? NIFTI2_HEADER_BYTES : NIFTI1_HEADER_BYTES) + 4);
    RawVoxelDecoder.checkStoredSize(
        grid, scalarType, Files.size(file) - (compressed ? 0 : offset), compressed);
    double[] scale = readDoubles(112, 176, 2);
    boolean scaled = Double.isFinite(scale[0]) && scale[0] != 0;
    double intercept = scaled && Double.isFinite(scale[1]) ? scale[1] : 0;
    return new VolumeFile.VolumeContent(
        isNifti2 ? "NIfTI-2" : "NIfTI-1",
        grid,
        List.of(file),
        sink -> {
          try (InputStream in = openStream(file)) {
            in.skipNBytes(offset);
            new RawVoxelDecoder(scalarType, header.order(), scaled ? scale[0] : 1, intercept)
                .readVoxels(in, grid.getVoxelCount(), sink);
          }
        });
  }

  private VoxelGrid parseGrid() {
    long dimensions = getDimension(0);
    if (dimensions < 1 || dimensions > 7) {
      throw new CuspidException("its header declares " + dimensions + " dimensions");
    }
    long[] sizes =
        IntStream.rangeClosed(1, (int) dimensions).mapToLong(this::getDimension).toArray();
    VoxelGridFactory.requireVolumeShape(sizes);
    double[] pixdim = readDoubles(76, 104, 4);
    List<Vec3> columns;
    if ((isNifti2 ? header.getInt(348) : header.getShort(254)) > 0) {
      double[] rows = readDoubles(280, 400, 12);
      columns =
          IntStream.range(0, 4).mapToObj(c -> new Vec3(rows[c], rows[4 + c], rows[8 + c])).toList();
    } else if ((isNifti2 ? header.getInt(344) : header.getShort(252)) > 0) {
      columns = decodeQform(readDoubles(256, 352, 6), pixdim);
    } else {
      Vec3 step = new Vec3(-Math.abs(pixdim[1]), Math.abs(pixdim[2]), Math.abs(pixdim[3]));
      Vec3 span =
          new Vec3(step.x() * (sizes[0] - 1), step.y() * (sizes[1] - 1), step.z() * (sizes[2] - 1));
      columns =
          List.of(
              Vec3.X.times(step.x()),
              Vec3.Y.times(step.y()),
              Vec3.Z.times(step.z()),
              span.times(-0.5));
    }
    double millimetresPerUnit =
        switch ((isNifti2 ? header.getInt(500) : header.get(123)) & 7) {
          case 1 -> 1000;
          case 3 -> 0.001;
          default -> 1;
        };
    List<Vec3> scaled = columns.stream().map(column -> column.times(millimetresPerUnit)).toList();
    return VoxelGridFactory.createGrid(sizes, scaled.getLast(), scaled.subList(0, 3));
  }

  private static List<Vec3> decodeQform(double[] qform, double[] pixdim) {
    Vec3 axis = VoxelGridFactory.toVector(qform, 0);
    double w = Math.sqrt(Math.max(0, 1 - axis.dot(axis)));
    UnaryOperator<Vec3> rotate = v -> v.plus(axis.cross(axis.cross(v).plus(v.times(w))).times(2));
    return List.of(
        rotate.apply(Vec3.X.times(Math.abs(pixdim[1]))),
        rotate.apply(Vec3.Y.times(Math.abs(pixdim[2]))),
        rotate.apply(Vec3.Z.times(Math.abs(pixdim[3]) * (pixdim[0] < 0 ? -1 : 1))),
        VoxelGridFactory.toVector(qform, 3));
  }

  private long getDimension(int dimension) {
    return isNifti2 ? header.getLong(16 + 8 * dimension) : header.getShort(40 + 2 * dimension);
  }

  /**
   * Reads {@code count} floats at {@code nifti1Offset}, or in NIfTI-2 doubles at {@code
   * nifti2Offset}.
   */
  private double[] readDoubles(int nifti1Offset, int nifti2Offset, int count) {
    return IntStream.range(0, count)
        .mapToDouble(i ->
            isNifti2
                ? header.getDouble(nifti2Offset + 8 * i)
                : header.getFloat(nifti1Offset + 4 * i))
        .toArray();
  }

  private static ScalarType toScalarType(int code) {
    return switch (code) {
      case 2 -> ScalarType.UINT8;
      case 4 -> ScalarType.INT16;
      case 8 -> ScalarType.INT32;
      case 16 -> ScalarType.FLOAT32;
      case 64 -> ScalarType.FLOAT64;
      case 256 -> ScalarType.INT8;
      case 512 -> ScalarType.UINT16;
      case 768 -> ScalarType.UINT32;
      case 1024 -> ScalarType.INT64;
      case 1280 -> ScalarType.UINT64;
      default ->
          throw new CuspidException(
              "its voxels are of NIfTI type " + code + ", which is not a supported scalar type");
    };
  }
}
