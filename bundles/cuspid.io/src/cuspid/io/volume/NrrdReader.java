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
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;

/**
 * Reads NRRD with attached or detached data. Without a {@code space} field, the axes are LPS as in
 * ITK.
 */
final class NrrdReader {
  private static final int BUFFER_SIZE = 1 << 16;
  private static final int MAX_TOKEN_LENGTH = 64;

  private final TextHeader header;
  private final ScalarType scalarType;
  private final VoxelGrid grid;
  private final int layerCount;
  private final Path dataFile;
  private final long dataOffset;
  private final String encoding;

  private NrrdReader(Path file, TextHeader header) {
    this.header = header;
    double[] sizes = header.findDoubles(1, "sizes").orElse(new double[0]);
    boolean layered =
        sizes.length == 4
            && SlicerSegmentation.hasSegment(header, 0)
            && (header.getLowerCaseString("kinds", "").startsWith("list")
                || header.getLowerCaseString("space directions", "").startsWith("none"));
    layerCount = layered ? InputLimit.SEGMENTS.checkCount((long) Math.max(1, sizes[0])) : 1;
    grid =
        parseGrid(
            header,
            layered
                ? Arrays.stream(sizes).skip(1).mapToLong(size -> (long) size).toArray()
                : header.getSizes("sizes"));
    InputLimit.VOXELS.checkCount((long) layerCount * grid.getVoxelCount());
    scalarType = parseScalarType(header.getString("type").toLowerCase(Locale.ROOT));
    encoding = header.getLowerCaseString("encoding", "raw");
    Optional<Path> detached = header.findField("data file").map(header::resolveDataFile);
    dataFile = detached.orElse(file);
    dataOffset = detached.isPresent() ? 0 : header.getByteLength();
  }

  static VolumeFile.VolumeContent readHeader(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      if (!"NRRD".equals(new String(in.readNBytes(4), StandardCharsets.US_ASCII))) {
        throw new CuspidException("not a NRRD file");
      }
    }
    NrrdReader reader = new NrrdReader(file, new TextHeader(file, ':', String::isEmpty));
    long storedBytes = Files.size(reader.dataFile) - reader.dataOffset;
    switch (reader.encoding) {
      case "raw" ->
          RawVoxelDecoder.checkStoredSize(reader.grid, reader.scalarType, storedBytes, false);
      case "gz", "gzip" ->
          RawVoxelDecoder.checkStoredSize(reader.grid, reader.scalarType, storedBytes, true);
      case "ascii", "text", "txt" ->
          RawVoxelDecoder.checkStoredSize(reader.grid, ScalarType.UINT8, storedBytes, false);
      case "bz2", "bzip2" -> {}
      default ->
          throw new CuspidException(
              "its encoding '"
                  + reader.encoding
                  + "' is not supported: use raw, gzip, bzip2 or ascii");
    }
    SlicerSegmentation segmentation =
        SlicerSegmentation.hasSegment(reader.header, 0)
            ? new SlicerSegmentation(
                reader.header, reader.grid, reader.layerCount, reader::readVoxels)
            : null;
    return new VolumeFile.VolumeContent(
        "NRRD",
        segmentation == null ? reader.grid : segmentation.getGrid(),
        Stream.of(file, reader.dataFile).distinct().toList(),
        segmentation == null ? reader::readVoxels : segmentation.getStoredValues(),
        segmentation);
  }

  private int getValueCount() {
    return layerCount * grid.getVoxelCount();
  }

  private static VoxelGrid parseGrid(TextHeader header, long[] sizes) {
    double[] spacings = header.findDoubles(3, "spacings").orElse(new double[] {1, 1, 1});
    double[] axes =
        header
            .findDoubles(9, "space directions")
            .orElse(new double[] {spacings[0], 0, 0, 0, spacings[1], 0, 0, 0, spacings[2]});
    String units = header.getLowerCaseString("space units", "mm");
    double millimetresPerUnit =
        switch (units.replace("\"", " ").strip().split("\\s+")[0]) {
          case "m" -> 1000;
          case "cm" -> 10;
          case "um", "µm", "micron", "microns" -> 0.001;
          default -> 1;
        };
    String space = header.getLowerCaseString("space", "lps");
    double scaleX = space.startsWith("r") ? millimetresPerUnit : -millimetresPerUnit;
    double scaleY =
        space.matches("[lr]ast?|.*anterior.*") ? millimetresPerUnit : -millimetresPerUnit;
    UnaryOperator<Vec3> toRas =
        v -> new Vec3(v.x() * scaleX, v.y() * scaleY, v.z() * millimetresPerUnit);
    Vec3 origin =
        VoxelGridFactory.toVector(header.findDoubles(3, "space origin").orElse(new double[3]), 0);
    return VoxelGridFactory.createGrid(
        sizes,
        toRas.apply(origin),
        Stream.of(0, 3, 6).map(i -> toRas.apply(VoxelGridFactory.toVector(axes, i))).toList());
  }

  private void readVoxels(VoxelSource.VoxelSink sink) throws IOException {
    long byteSkip = header.getLong("byte skip", 0);
    if (byteSkip < 0) {
      // A negative byte skip means that the voxels are the last bytes of the decompressed data.
      try (InputStream in = openDataStream()) {
        byteSkip = -(long) getValueCount() * scalarType.byteSize;
        for (int bytesRead = 1; bytesRead > 0; byteSkip += bytesRead) {
          bytesRead = in.readNBytes(BUFFER_SIZE).length;
          InputLimit.DECOMPRESSED_BYTES.checkCount(Math.max(0, byteSkip));
        }
      }
    }
    try (InputStream in = openDataStream()) {
      in.skipNBytes(InputLimit.DECOMPRESSED_BYTES.checkCount(Math.max(0, byteSkip)));
      if (encoding.matches("ascii|text|txt")) {
        readAsciiVoxels(in, sink);
      } else {
        boolean bigEndian = "big".equals(header.getLowerCaseString("endian", "little"));
        new RawVoxelDecoder(scalarType, bigEndian).readVoxels(in, getValueCount(), sink);
      }
    }
  }

  private InputStream openDataStream() throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(dataFile), BUFFER_SIZE);
    try {
      in.skipNBytes(dataOffset);
      for (long linesToSkip = header.getLong("line skip", 0); linesToSkip > 0; ) {
        int next = in.read();
        if (next < 0) {
          throw new EOFException();
        }
        linesToSkip -= next == '\n' ? 1 : 0;
      }
      if (encoding.startsWith("gz")) {
        return new GZIPInputStream(in, BUFFER_SIZE);
      }
      return encoding.startsWith("bz") ? new BZip2CompressorInputStream(in) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private void readAsciiVoxels(InputStream in, VoxelSource.VoxelSink sink) throws IOException {
    StringBuilder token = new StringBuilder();
    float[] value = new float[1];
    for (int remaining = getValueCount(); remaining > 0; ) {
      int next = in.read();
      if (next > ' ' && next != ',' && token.length() < MAX_TOKEN_LENGTH) {
        token.append((char) next);
      } else if (!token.isEmpty()) {
        try {
          value[0] =
              "nan".equalsIgnoreCase(token.toString())
                  ? Float.NaN
                  : Float.parseFloat(token.toString());
        } catch (NumberFormatException e) {
          throw new CuspidException("a voxel value is not a number", e);
        }
        sink.accept(value, 1);
        token.setLength(0);
        remaining--;
      } else if (next < 0) {
        throw new EOFException();
      }
    }
  }

  private static ScalarType parseScalarType(String type) {
    boolean unsigned = type.startsWith("u");
    return switch (type.replaceAll("^unsigned |^signed |^u|_t$", "")) {
      case "char", "int8" -> unsigned ? ScalarType.UINT8 : ScalarType.INT8;
      case "short", "short int", "int16" -> unsigned ? ScalarType.UINT16 : ScalarType.INT16;
      case "int", "int32" -> unsigned ? ScalarType.UINT32 : ScalarType.INT32;
      case "longlong", "long long", "long long int", "int64" ->
          unsigned ? ScalarType.UINT64 : ScalarType.INT64;
      case "float" -> ScalarType.FLOAT32;
      case "double" -> ScalarType.FLOAT64;
      default ->
          throw new CuspidException(
              "its voxels are of type '" + type + "', which is not a supported scalar type");
    };
  }
}
