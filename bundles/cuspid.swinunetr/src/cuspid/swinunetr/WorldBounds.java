package cuspid.swinunetr;

import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** An axis-aligned bounding box in world coordinates. */
record WorldBounds(Vec3 minimum, Vec3 maximum) {
  /** Returns the bounding box of the voxels of {@code grid}. */
  static WorldBounds of(VoxelGrid grid) {
    return VolumeResampler.getCornerPoints(grid).stream()
        .map(corner -> new WorldBounds(corner, corner))
        .reduce(WorldBounds::union)
        .orElseThrow();
  }

  WorldBounds union(WorldBounds other) {
    return new WorldBounds(
        new Vec3(
            Math.min(minimum.x(), other.minimum.x()),
            Math.min(minimum.y(), other.minimum.y()),
            Math.min(minimum.z(), other.minimum.z())),
        new Vec3(
            Math.max(maximum.x(), other.maximum.x()),
            Math.max(maximum.y(), other.maximum.y()),
            Math.max(maximum.z(), other.maximum.z())));
  }

  WorldBounds expand(double margin) {
    Vec3 offset = new Vec3(margin, margin, margin);
    return new WorldBounds(minimum.minus(offset), maximum.plus(offset));
  }

  /** Moves every face inwards by {@code inset}, at most to the centre. */
  WorldBounds shrink(double inset) {
    Vec3 halfExtent = maximum.minus(minimum).times(0.5);
    Vec3 offset =
        new Vec3(
            Math.min(inset, halfExtent.x()),
            Math.min(inset, halfExtent.y()),
            Math.min(inset, halfExtent.z()));
    return new WorldBounds(minimum.plus(offset), maximum.minus(offset));
  }

  /** Computes the maximum distance between corresponding faces of two boxes. */
  double computeMaxFaceDistance(WorldBounds other) {
    return Stream.of(minimum.minus(other.minimum), maximum.minus(other.maximum))
        .flatMapToDouble(offset -> DoubleStream.of(offset.x(), offset.y(), offset.z()))
        .map(Math::abs)
        .reduce(0, Math::max);
  }

  /** Moves each face that lies outside {@code other} outwards by {@code offset}. */
  WorldBounds expandProtrudingFaces(WorldBounds other, double offset) {
    UnaryOperator<Vec3> toExpansion =
        protrusion ->
            new Vec3(
                protrusion.x() > 0 ? offset : 0,
                protrusion.y() > 0 ? offset : 0,
                protrusion.z() > 0 ? offset : 0);
    return new WorldBounds(
        minimum.minus(toExpansion.apply(other.minimum.minus(minimum))),
        maximum.plus(toExpansion.apply(maximum.minus(other.maximum))));
  }

  Vec3 getCentre() {
    return minimum.plus(maximum).times(0.5);
  }

  double getLongestSide() {
    Vec3 size = maximum.minus(minimum);
    return Math.max(size.x(), Math.max(size.y(), size.z()));
  }

  /** Samples a point uniformly within the box. */
  Vec3 samplePoint(RandomGenerator random) {
    Vec3 size = maximum.minus(minimum);
    return minimum.plus(
        new Vec3(
            size.x() * random.nextDouble(),
            size.y() * random.nextDouble(),
            size.z() * random.nextDouble()));
  }

  /**
   * Creates an isotropic grid that covers the box. Each size is at least {@code minSize} and
   * divisible by {@code multiple}.
   */
  VoxelGrid createCoveringGrid(double spacing, int minSize, int multiple) {
    Vec3 steps = maximum.minus(minimum).times(1 / spacing);
    int[] sizes =
        DoubleStream.of(steps.z(), steps.y(), steps.x())
            .mapToInt(count ->
                Math.ceilDiv(Math.max(minSize, (int) Math.ceil(count) + 1), multiple) * multiple)
            .toArray();
    return createGrid(
        getCentre(), sizes, Vec3.X.times(spacing), Vec3.Y.times(spacing), Vec3.Z.times(spacing));
  }

  /** The first index runs superiorly, so that tensors have MONAI's RAS axis order. */
  static VoxelGrid createGrid(Vec3 centre, int[] sizes, Vec3 right, Vec3 front, Vec3 up) {
    Vec3 halfExtent =
        up.times(sizes[0] - 1)
            .plus(front.times(sizes[1] - 1))
            .plus(right.times(sizes[2] - 1))
            .times(0.5);
    return new VoxelGrid(sizes[0], sizes[1], sizes[2], centre.minus(halfExtent), up, front, right);
  }

  /** Returns the voxels of {@code grid} that cover the box, or empty if the two are disjoint. */
  Optional<VoxelBox> findCoveringVoxels(VoxelGrid grid) {
    Vec3 size = maximum.minus(minimum);
    VoxelGrid corners =
        new VoxelGrid(
            2,
            2,
            2,
            minimum,
            Vec3.X.times(size.x()),
            Vec3.Y.times(size.y()),
            Vec3.Z.times(size.z()));
    return VolumeResampler.getCornerPoints(corners).stream()
        .map(corner -> VolumeResampler.toContinuousIndex(grid, corner))
        .map(indices ->
            new VoxelBox(
                (int) indices.x(),
                (int) indices.y(),
                (int) indices.z(),
                (int) indices.x() + 1,
                (int) indices.y() + 1,
                (int) indices.z() + 1))
        .reduce(VoxelBox::union)
        .map(box -> box.clipTo(grid))
        .filter(box ->
            box.minI() <= box.maxI() && box.minJ() <= box.maxJ() && box.minK() <= box.maxK());
  }
}
