package cuspid.synthesis;

import cuspid.data.Vec3;
import cuspid.nn.Tensor;
import java.util.stream.IntStream;

/** The sizes along z, y and x of an isotropic voxel grid that is centred on the origin. */
public record PatchGrid(int depth, int height, int width, double spacing) {
  public int[] getShape() {
    return new int[] {depth, height, width};
  }

  /** Returns the voxel centres' coordinates along {@code dimension}, shaped for broadcasting. */
  public Tensor createAxis(int dimension) {
    float[] coordinates = new float[getShape()[dimension]];
    for (int i = 0; i < coordinates.length; i++) {
      coordinates[i] = (float) ((i - (coordinates.length - 1) / 2.0) * spacing);
    }
    int[] shape = {1, 1, 1};
    shape[dimension] = coordinates.length;
    return Tensor.of(coordinates, shape);
  }

  /** Returns the voxel centres, shaped [3, z, y, x] with components in the order z, y, x. */
  public Tensor createCoordinates() {
    return Tensor.stack(
        0, IntStream.range(0, 3).mapToObj(axis -> createAxis(axis).expand(getShape())).toList());
  }

  /** Returns a vector that can be added to {@link #createCoordinates}. */
  public static Tensor toTensor(Vec3 vector) {
    return Tensor.of(
        new float[] {(float) vector.z(), (float) vector.y(), (float) vector.x()}, 3, 1, 1, 1);
  }

  /** Returns a Gaussian blur of a float or boolean tensor, with {@code sigma} in millimetres. */
  public Tensor blur(Tensor image, double sigma) {
    return new GaussianBlur(sigma / spacing, sigma / spacing).apply(image);
  }
}
