package cuspid.unet;

import cuspid.data.ToothBox;
import cuspid.data.Vec3;
import cuspid.geometry.SurfaceSampler;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The paper's crop: the faces in a box, voxelised at 0.1 mm within their own bounds, then resized
 * to 128³ voxels by nearest neighbour.
 */
final class PaperCrop {
  static final int GRID_SIZE = 128;

  private static final double VOXEL_SIZE_MM = 0.1;

  /** Gingiva further below the highest point than this is a model base. */
  private static final double MAX_DEPTH_MM = 25;

  private final SurfaceSampler surface;
  private final int[] faces;
  private final double[] corner = new double[3];
  private final int[] sizes = new int[3];

  PaperCrop(SurfaceSampler surface, ToothBox box) {
    this.surface = surface;
    int[] facesInBox = ToothCrop.selectFacesInBox(surface, box);
    double maxZ =
        IntStream.of(facesInBox).mapToDouble(f -> surface.centres()[3 * f + 2]).max().orElse(0);
    faces =
        IntStream.of(facesInBox)
            .filter(f -> surface.centres()[3 * f + 2] > maxZ - MAX_DEPTH_MM)
            .toArray();
    for (int axis = 0; axis < 3; axis++) {
      int axisIndex = axis;
      var range =
          IntStream.of(faces)
              .mapToDouble(f -> surface.centres()[3 * f + axisIndex])
              .summaryStatistics();
      corner[axis] = range.getMin() - VOXEL_SIZE_MM / 2;
      sizes[axis] =
          faces.length == 0 ? 1 : (int) ((range.getMax() - corner[axis]) / VOXEL_SIZE_MM) + 1;
    }
  }

  ToothCrop toCrop() {
    Vec3 voxelsPerMm =
        new Vec3(1.0 / sizes[0], 1.0 / sizes[1], 1.0 / sizes[2]).times(GRID_SIZE / VOXEL_SIZE_MM);
    return ToothCrop.of(
        voxelise(_ -> true),
        surface,
        faces,
        new Vec3(corner[0], corner[1], corner[2]),
        voxelsPerMm);
  }

  /** 1 in each voxel that a selected face intersects, with x varying fastest. */
  float[] voxelise(IntPredicate faceFilter) {
    BitSet occupied = new BitSet(sizes[0] * sizes[1] * sizes[2]);
    SurfaceSampler.SampleConsumer fill =
        (_, x, y, z, _) -> {
          int i = toVoxelIndex(0, x);
          int j = toVoxelIndex(1, y);
          int k = toVoxelIndex(2, z);
          if (i >= 0 && j >= 0 && k >= 0) {
            occupied.set((k * sizes[1] + j) * sizes[0] + i);
          }
        };
    IntStream.of(faces)
        .filter(faceFilter)
        .forEach(face -> surface.sampleFace(face, VOXEL_SIZE_MM * VOXEL_SIZE_MM / 8, fill));
    float[] resized = new float[GRID_SIZE * GRID_SIZE * GRID_SIZE];
    for (int row = 0; row < GRID_SIZE * GRID_SIZE; row++) {
      int rowOffset =
          (toSourceIndex(2, row / GRID_SIZE) * sizes[1] + toSourceIndex(1, row % GRID_SIZE))
              * sizes[0];
      for (int x = 0; x < GRID_SIZE; x++) {
        resized[row * GRID_SIZE + x] = occupied.get(rowOffset + toSourceIndex(0, x)) ? 1 : 0;
      }
    }
    return resized;
  }

  /** Negative outside the bounds. */
  private int toVoxelIndex(int axis, double coordinate) {
    int index = (int) Math.floor((coordinate - corner[axis]) / VOXEL_SIZE_MM);
    return index < sizes[axis] ? index : -1;
  }

  private int toSourceIndex(int axis, int resized) {
    return (2 * resized + 1) * sizes[axis] / (2 * GRID_SIZE);
  }
}
