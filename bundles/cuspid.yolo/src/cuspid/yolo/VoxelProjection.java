package cuspid.yolo;

import cuspid.data.Mesh;
import cuspid.dental.arch.OcclusalImage;
import cuspid.geometry.SurfaceSampler;

/**
 * The paper's input image: a scan voxelised at 0.08 mm and projected along z, as grey in 3
 * channels.
 */
final class VoxelProjection {
  private static final double VOXEL_SIZE_MM = 0.08;

  /** A column of voxels covers 41 mm, from below any gingiva to above any cusp. */
  private static final int SLICE_COUNT = 512;

  private static final double MAX_Z = 12;

  /** The voxel count per column that maps to intensity 0.5. */
  private static final double HALF_INTENSITY_COUNT = 4;

  private VoxelProjection() {}

  static float[] renderImage(Mesh orientedMesh, int imageSize, double pixelSize) {
    int gridSize = (int) Math.round(imageSize * pixelSize / VOXEL_SIZE_MM);
    int wordsPerColumn = SLICE_COUNT / Long.SIZE;
    long[] occupancy = new long[gridSize * gridSize * wordsPerColumn];
    SurfaceSampler surface = SurfaceSampler.of(orientedMesh);
    SurfaceSampler.SampleConsumer fill =
        (_, x, y, z, _) -> {
          double column = gridSize / 2.0 + x / VOXEL_SIZE_MM;
          double row = gridSize / 2.0 - y / VOXEL_SIZE_MM;
          double slice = (MAX_Z - z) / VOXEL_SIZE_MM;
          if (Math.min(Math.min(column, row), slice) >= 0
              && Math.max(column, row) < gridSize
              && slice < SLICE_COUNT) {
            int index =
                ((int) row * gridSize + (int) column) * wordsPerColumn + (int) slice / Long.SIZE;
            occupancy[index] |= 1L << (int) slice;
          }
        };
    for (int face = 0; face < orientedMesh.faceCount(); face++) {
      surface.sampleFace(face, VOXEL_SIZE_MM * VOXEL_SIZE_MM / 4, fill);
    }
    float[] image = new float[OcclusalImage.CHANNEL_COUNT * imageSize * imageSize];
    int[] columnCounts = new int[imageSize * imageSize];
    for (int column = 0; column < gridSize * gridSize; column++) {
      int index =
          column / gridSize * imageSize / gridSize * imageSize
              + column % gridSize * imageSize / gridSize;
      columnCounts[index]++;
      for (int word = 0; word < wordsPerColumn; word++) {
        image[index] += Long.bitCount(occupancy[column * wordsPerColumn + word]);
      }
    }
    for (int index = 0; index < columnCounts.length; index++) {
      float grey =
          (float)
              (image[index]
                  / (image[index] + HALF_INTENSITY_COUNT * Math.max(1, columnCounts[index])));
      for (int channel = 0; channel < OcclusalImage.CHANNEL_COUNT; channel++) {
        image[channel * columnCounts.length + index] = grey;
      }
    }
    return image;
  }
}
