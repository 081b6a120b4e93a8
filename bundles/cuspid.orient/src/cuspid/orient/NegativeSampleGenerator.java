package cuspid.orient;

import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.dental.augmentation.ArchAugmentation;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Generates negative samples: surfaces with tooth-sized bumps but no teeth. */
final class NegativeSampleGenerator {
  private static final int GRID_SIZE = 110;
  private static final double GRID_SPACING_MM = 0.7;

  private NegativeSampleGenerator() {}

  /**
   * Randomly placed domes, blocks, cones and smooth bumps, separate or overlapping on a base plane.
   */
  static Mesh generateHeightField(RandomGenerator random) {
    float baseZ = (float) random.nextDouble(-20, -3);
    float[] vertices = new float[3 * GRID_SIZE * GRID_SIZE];
    for (int i = 0; i < GRID_SIZE * GRID_SIZE; i++) {
      int row = i / GRID_SIZE;
      new Vec3(
              (i % GRID_SIZE - GRID_SIZE / 2.0) * GRID_SPACING_MM,
              (row - GRID_SIZE / 2.0) * GRID_SPACING_MM,
              baseZ)
          .writeTo(vertices, i);
    }
    double meanRadius = Math.exp(random.nextDouble(0.7, 3.2));
    for (int bumpCount = random.nextInt(3, (int) (8 + 1200 / (meanRadius * meanRadius)));
        bumpCount > 0;
        bumpCount--) {
      addBump(vertices, meanRadius * random.nextDouble(0.5, 1.5), baseZ, random);
    }
    double roughness = random.nextBoolean() ? 0 : random.nextDouble(0.5);
    IntStream.Builder faces = IntStream.builder();
    for (int i = 0; i < GRID_SIZE * (GRID_SIZE - 1); i++) {
      vertices[3 * i + 2] += (float) (roughness * random.nextDouble(-1, 1));
      if (i % GRID_SIZE < GRID_SIZE - 1) {
        faces
            .add(i)
            .add(i + 1)
            .add(i + GRID_SIZE)
            .add(i + 1)
            .add(i + GRID_SIZE + 1)
            .add(i + GRID_SIZE);
      }
    }
    return new Mesh(vertices, faces.build().toArray());
  }

  private static void addBump(
      float[] vertices, double radius, float baseZ, RandomGenerator random) {
    Vec3 centre = new Vec3(random.nextDouble(-32, 32), random.nextDouble(-32, 32), 0);
    Pose frame = Pose.of(centre, ArchAugmentation.sampleDirection(random), Vec3.Z, 1 / radius);
    Vec3 scaledXAxis = frame.x().times(random.nextDouble(1, 2.5));
    double height = random.nextDouble(0.3, 1.2) * (3 - baseZ);
    int shapeType = random.nextInt(4);
    for (int i = 0; i < GRID_SIZE * GRID_SIZE; i++) {
      Vec3 offset =
          new Vec3(vertices[3 * i], vertices[3 * i + 1], 0).minus(centre).times(1 / radius);
      double u = Math.abs(offset.dot(scaledXAxis));
      double v = Math.abs(offset.dot(frame.y()));
      if (u < 1 && v < 1) {
        double inside = Math.max(0, 1 - u * u - v * v);
        double heightFraction =
            switch (shapeType) {
              case 0 -> Math.sqrt(inside);
              case 1 -> 1;
              case 2 -> 1 - Math.max(u, v);
              default -> inside * inside;
            };
        vertices[3 * i + 2] =
            (float) Math.max(vertices[3 * i + 2], baseZ + height * heightFraction);
      }
    }
  }
}
