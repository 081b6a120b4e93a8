package cuspid.io.volume;

import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Restores the grid of a segmentation that 3D Slicer cropped to its segments, whose outermost teeth
 * would otherwise seem to be cut by the field of view.
 */
final class SlicerReferenceGrid {
  /** A row-major index-to-RAS matrix, then the first and the last index of each axis. */
  private static final Pattern GEOMETRY =
      Pattern.compile(
          "Reference image geometry\\|((?:-?\\d{1,9}(?:\\.\\d{1,30})?(?:e[-+]?\\d{1,2})?;){22})");

  private static final double INDEX_TOLERANCE = 0.05;

  private SlicerReferenceGrid() {}

  /**
   * Returns the grid of the segmented volume if {@code stored} is a crop of it, else {@code
   * stored}.
   */
  static VoxelGrid findGrid(TextHeader header, VoxelGrid stored) {
    Matcher matcher =
        GEOMETRY.matcher(header.findField("Segmentation_ConversionParameters:=").orElse(""));
    if (!matcher.find()) {
      return stored;
    }
    double[] m = Stream.of(matcher.group(1).split(";")).mapToDouble(Double::parseDouble).toArray();
    List<Vec3> columns =
        Stream.of(0, 1, 2, 3).map(c -> new Vec3(m[c], m[c + 4], m[c + 8])).toList();
    VoxelGrid reference =
        new VoxelGrid(1, 1, 1, columns.get(3), columns.get(0), columns.get(1), columns.get(2));
    Vec3 offset = VolumeResampler.toContinuousIndex(stored, reference.toWorld(m[16], m[18], m[20]));
    long[] start = {Math.round(offset.x()), Math.round(offset.y()), Math.round(offset.z())};
    long[] sizes = new long[3];
    int[] storedSizes = {stored.sizeI(), stored.sizeJ(), stored.sizeK()};
    List<Vec3> steps = List.of(stored.stepI(), stored.stepJ(), stored.stepK());
    for (int axis = 0; axis < 3; axis++) {
      sizes[axis] = (long) (m[17 + 2 * axis] - m[16 + 2 * axis]) + 1;
      if (start[axis] > 0
          || start[axis] + sizes[axis] < storedSizes[axis]
          || sizes[axis] * columns.get(axis).distance(steps.get(axis))
              > INDEX_TOLERANCE * steps.get(axis).length()) {
        return stored;
      }
    }
    return VoxelGridFactory.createGrid(sizes, stored.toWorld(start[0], start[1], start[2]), steps);
  }

  /** Surrounds the voxels of {@code stored} with zeros, up to the result of {@link #findGrid}. */
  static VoxelSource padVoxels(VoxelSource source, VoxelGrid stored, VoxelGrid padded) {
    if (stored.getVoxelCount() == padded.getVoxelCount()) {
      return source;
    }
    int firstIndex =
        VolumeResampler.toLinearIndex(
            padded, VolumeResampler.toContinuousIndex(padded, stored.origin()));
    return sink -> {
      PaddingSink paddingSink = new PaddingSink(sink, stored, padded, firstIndex);
      source.readVoxels(paddingSink);
      paddingSink.padUntil(padded.getVoxelCount());
    };
  }

  private static final class PaddingSink implements VoxelSource.VoxelSink {
    private final VoxelSource.VoxelSink sink;
    private final VoxelGrid stored;
    private final VoxelGrid padded;
    private final int firstIndex;
    private final float[] zeros = new float[1 << 14];
    private int readCount;
    private int writtenCount;

    PaddingSink(VoxelSource.VoxelSink sink, VoxelGrid stored, VoxelGrid padded, int firstIndex) {
      this.sink = sink;
      this.stored = stored;
      this.padded = padded;
      this.firstIndex = firstIndex;
    }

    @Override
    public void accept(float[] values, int count) {
      for (int offset = 0; offset < count; ) {
        int i = readCount % stored.sizeI();
        int row = readCount / stored.sizeI();
        int length = Math.min(count - offset, stored.sizeI() - i);
        padUntil(firstIndex + padded.toIndex(i, row % stored.sizeJ(), row / stored.sizeJ()));
        sink.accept(Arrays.copyOfRange(values, offset, offset + length), length);
        offset += length;
        readCount += length;
        writtenCount += length;
      }
    }

    void padUntil(int index) {
      while (writtenCount < index) {
        int length = Math.min(zeros.length, index - writtenCount);
        sink.accept(zeros, length);
        writtenCount += length;
      }
    }
  }
}
