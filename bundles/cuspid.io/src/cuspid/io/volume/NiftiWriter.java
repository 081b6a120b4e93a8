package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.io.ProvenanceTag;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * Writes gzip-compressed NIfTI-1, {@code .nii.gz}. The header contains the geometry, and no text
 * other than a label map's {@link ProvenanceTag}. A sheared grid is resampled by {@link
 * OrthogonalGrids}.
 */
public final class NiftiWriter {
  public static final String EXTENSION = ".nii.gz";

  private static final int DESCRIPTION_OFFSET = 148;
  private static final int MAX_DESCRIPTION_LENGTH = 79;
  private static final int CHUNK_SIZE = 1 << 16;
  private static final int VOXEL_OFFSET = NiftiReader.NIFTI1_HEADER_BYTES + 4;

  private NiftiWriter() {}

  /** Stores the values as int16 if that is lossless, otherwise as float32. */
  public static void writeImage(Volume source, OutputStream out) throws IOException {
    Volume volume = OrthogonalGrids.orthogonalize(source);
    float[] values = volume.values();
    boolean fitsInt16 =
        IntStream.range(0, values.length).allMatch(i -> values[i] == (short) values[i]);
    try (FastGzipOutputStream gzip = new FastGzipOutputStream(out)) {
      gzip.write(
          fitsInt16 ? createHeader(volume.grid(), 4, 16) : createHeader(volume.grid(), 16, 32));
      ByteBuffer chunk = ByteBuffer.allocate(4 * CHUNK_SIZE).order(ByteOrder.LITTLE_ENDIAN);
      for (int start = 0; start < values.length; start += CHUNK_SIZE) {
        chunk.clear();
        for (int i = start; i < Math.min(values.length, start + CHUNK_SIZE); i++) {
          if (fitsInt16) {
            chunk.putShort((short) values[i]);
          } else {
            chunk.putFloat(values[i]);
          }
        }
        gzip.write(chunk.array(), 0, chunk.position());
      }
    }
  }

  public static void writeImage(LabelMap source, OutputStream out) throws IOException {
    LabelMap labels = OrthogonalGrids.orthogonalize(source);
    try (FastGzipOutputStream gzip = new FastGzipOutputStream(out)) {
      var tag = new ProvenanceTag(labels.provenance(), ProvenanceTag.computeChecksum(labels));
      gzip.write(
          ByteBuffer.wrap(createHeader(labels.grid(), 2, 8))
              .put(
                  DESCRIPTION_OFFSET,
                  tag.format(MAX_DESCRIPTION_LENGTH).getBytes(StandardCharsets.US_ASCII))
              .array());
      gzip.write(labels.labels());
    }
  }

  private static byte[] createHeader(VoxelGrid grid, int dataType, int bitsPerVoxel) {
    ByteBuffer header = ByteBuffer.allocate(VOXEL_OFFSET).order(ByteOrder.LITTLE_ENDIAN);
    header.putInt(NiftiReader.NIFTI1_HEADER_BYTES).position(40);
    for (int size : new int[] {3, grid.sizeI(), grid.sizeJ(), grid.sizeK(), 1, 1, 1, 1}) {
      if (size > Short.MAX_VALUE) {
        throw new CuspidException("NIfTI-1 does not support " + size + " voxels along one axis");
      }
      header.putShort((short) size);
    }
    header.putShort(70, (short) dataType).putShort(72, (short) bitsPerVoxel);
    header.putFloat(76, (float) Math.signum(grid.getSignedVoxelVolume()));
    List<Vec3> columns = List.of(grid.stepI(), grid.stepJ(), grid.stepK(), grid.origin());
    for (int c = 0; c < 4; c++) {
      Vec3 column = columns.get(c);
      header.putFloat(80 + 4 * c, c < 3 ? (float) column.length() : 1);
      header.putFloat(280 + 4 * c, (float) column.x());
      header.putFloat(296 + 4 * c, (float) column.y());
      header.putFloat(312 + 4 * c, (float) column.z());
    }
    // scl_slope 1, millimetre units, and an sform in scanner coordinates.
    header.putFloat(108, VOXEL_OFFSET).putFloat(112, 1).put(123, (byte) 2).putShort(254, (short) 1);
    return header.put(344, "n+1".getBytes(StandardCharsets.US_ASCII)).array();
  }

  /**
   * Uses the fastest level, because noise compresses poorly, and does not close the underlying
   * stream.
   */
  private static final class FastGzipOutputStream extends GZIPOutputStream {
    FastGzipOutputStream(OutputStream out) throws IOException {
      super(out, CHUNK_SIZE);
      def.setLevel(Deflater.BEST_SPEED);
    }

    @Override
    public void close() throws IOException {
      try {
        finish();
      } finally {
        def.end();
      }
    }
  }
}
