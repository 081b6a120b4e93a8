package cuspid.geometry;

import cuspid.data.Mesh;
import cuspid.data.VoxelGrid;
import java.util.Arrays;

/**
 * Extracts the zero isosurface of a sampled scalar field by surface nets: one vertex per
 * intersected cell and two triangles per intersected edge. Only two slices are in memory at a time.
 * The field is negative inside, and face normals point outwards.
 */
public final class SurfaceNets {
  private final VoxelGrid grid;
  private final boolean mirrored;
  private final float[] cornerValues = new float[8];
  private float[] vertices = new float[3 << 10];
  private int[] faces = new int[6 << 10];
  private int vertexCount;
  private int cornerCount;

  /** Samples the scalar field one slice at a time. */
  @FunctionalInterface
  public interface SliceSampler {
    /** Fills {@code values} with slice {@code k}; the grid's first index varies fastest. */
    void sampleSlice(int k, float[] values);
  }

  private SurfaceNets(VoxelGrid grid) {
    this.grid = grid;
    mirrored = grid.getSignedVoxelVolume() < 0;
  }

  /** Extracts the isosurface, which is open where it intersects the grid boundary. */
  public static Mesh extractIsosurface(VoxelGrid grid, SliceSampler sampler) {
    SurfaceNets extractor = new SurfaceNets(grid);
    int sliceSize = grid.sizeI() * grid.sizeJ();
    float[][] values = new float[2][sliceSize];
    int[][] cells = new int[2][sliceSize];
    sampler.sampleSlice(0, values[0]);
    for (int k = 0; k + 1 < grid.sizeK(); k++) {
      int current = k % 2;
      sampler.sampleSlice(k + 1, values[1 - current]);
      for (int j = 0; j + 1 < grid.sizeJ(); j++) {
        extractor.processRow(
            j, k, values[current], values[1 - current], cells[current], cells[1 - current]);
      }
    }
    return new Mesh(
        Arrays.copyOf(extractor.vertices, 3 * extractor.vertexCount),
        Arrays.copyOf(extractor.faces, extractor.cornerCount));
  }

  private void processRow(
      int j, int k, float[] currentSlice, float[] nextSlice, int[] cells, int[] previousCells) {
    int width = grid.sizeI();
    int nextMask = computeSignMask(currentSlice, nextSlice, j * width, width);
    for (int i = 0; i + 1 < width; i++) {
      int index = j * width + i;
      int currentMask = nextMask;
      nextMask = computeSignMask(currentSlice, nextSlice, index + 1, width);
      if ((currentMask | nextMask) == 0 || (currentMask & nextMask) == 0b1111) {
        continue;
      }
      for (int corner = 0; corner < 8; corner++) {
        cornerValues[corner] =
            (corner < 4 ? currentSlice : nextSlice)
                [index + (corner & 1) + (corner >> 1 & 1) * width];
      }
      cells[index] = addVertex(i, j, k);
      boolean inside = cornerValues[0] < 0;
      if (j > 0 && k > 0 && inside != cornerValues[1] < 0) {
        addQuad(
            inside,
            cells[index],
            cells[index - width],
            previousCells[index - width],
            previousCells[index]);
      }
      if (i > 0 && k > 0 && inside != cornerValues[2] < 0) {
        addQuad(
            inside, cells[index], previousCells[index], previousCells[index - 1], cells[index - 1]);
      }
      if (i > 0 && j > 0 && inside != cornerValues[4] < 0) {
        addQuad(
            inside, cells[index], cells[index - 1], cells[index - 1 - width], cells[index - width]);
      }
    }
  }

  private static int computeSignMask(
      float[] currentSlice, float[] nextSlice, int index, int width) {
    return (currentSlice[index] < 0 ? 1 : 0)
        | (currentSlice[index + width] < 0 ? 2 : 0)
        | (nextSlice[index] < 0 ? 4 : 0)
        | (nextSlice[index + width] < 0 ? 8 : 0);
  }

  /** Adds a vertex at the mean of the zero crossings on the cell's edges. */
  private int addVertex(int i, int j, int k) {
    double u = 0;
    double v = 0;
    double w = 0;
    int crossingCount = 0;
    for (int from = 0; from < 8; from++) {
      for (int step = 1; step < 8; step <<= 1) {
        float start = cornerValues[from];
        float end = cornerValues[from | step];
        if (start < 0 != end < 0) {
          double fraction = start / (start - end);
          u += step == 1 ? fraction : from & 1;
          v += step == 2 ? fraction : from >> 1 & 1;
          w += step == 4 ? fraction : from >> 2;
          crossingCount++;
        }
      }
    }
    if (3 * vertexCount == vertices.length) {
      vertices = Arrays.copyOf(vertices, 2 * vertices.length);
    }
    grid.toWorld(i + u / crossingCount, j + v / crossingCount, k + w / crossingCount)
        .writeTo(vertices, vertexCount);
    return vertexCount++;
  }

  private void addQuad(boolean forwardWinding, int a, int b, int c, int d) {
    if (cornerCount == faces.length) {
      faces = Arrays.copyOf(faces, 2 * faces.length);
    }
    int second = forwardWinding == mirrored ? d : b;
    int fourth = forwardWinding == mirrored ? b : d;
    if (computeSquaredDistance(a, c) <= computeSquaredDistance(b, d)) {
      addTriangle(a, second, c);
      addTriangle(a, c, fourth);
    } else {
      addTriangle(a, second, fourth);
      addTriangle(second, c, fourth);
    }
  }

  private void addTriangle(int a, int b, int c) {
    faces[cornerCount++] = a;
    faces[cornerCount++] = b;
    faces[cornerCount++] = c;
  }

  private float computeSquaredDistance(int a, int b) {
    float sum = 0;
    for (int axis = 0; axis < 3; axis++) {
      float difference = vertices[3 * a + axis] - vertices[3 * b + axis];
      sum += difference * difference;
    }
    return sum;
  }
}
