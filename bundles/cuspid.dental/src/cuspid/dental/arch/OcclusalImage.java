package cuspid.dental.arch;

import cuspid.data.Mesh;
import cuspid.geometry.HeightMap;

/**
 * The occlusal view as network input: the height, and the x and y of the normal, as row-major
 * channels. It is computed from heights alone, so it is independent of triangle size and winding.
 */
public record OcclusalImage(HeightMap heightMap, float[] channels) {
  public static final int CHANNEL_COUNT = 3;

  /** Lower geometry, such as a model base, is background. */
  private static final float MIN_Z = -14;

  /** Higher geometry is a scan artefact. */
  private static final double MAX_Z = 16;

  /** Rasterises a mesh that is in the arch frame. */
  public static OcclusalImage of(Mesh orientedMesh, int size, double pixelSize) {
    HeightMap heightMap = HeightMap.of(orientedMesh, size, pixelSize, MAX_Z);
    int pixelCount = size * size;
    float[] heights = new float[pixelCount];
    for (int i = 0; i < pixelCount; i++) {
      heights[i] = Math.max(MIN_Z, heightMap.heights()[i]);
    }
    float[] channels = new float[CHANNEL_COUNT * pixelCount];
    for (int row = 1; row < size - 1; row++) {
      for (int index = row * size + 1; index < (row + 1) * size - 1; index++) {
        double slopeX = (heights[index - 1] - heights[index + 1]) / (2 * pixelSize);
        double slopeY = (heights[index + size] - heights[index - size]) / (2 * pixelSize);
        double length = Math.sqrt(1 + slopeX * slopeX + slopeY * slopeY);
        channels[index] = 1 - heights[index] / MIN_Z;
        channels[pixelCount + index] = (float) (slopeX / length);
        channels[2 * pixelCount + index] = (float) (slopeY / length);
      }
    }
    return new OcclusalImage(heightMap, channels);
  }
}
