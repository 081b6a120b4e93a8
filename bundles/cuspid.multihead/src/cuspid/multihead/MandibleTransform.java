package cuspid.multihead;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/**
 * A transform of the lower jaw relative to the upper, in the bite's frame. Occlusal contact is not
 * restored, so the teeth may interpenetrate slightly.
 *
 * @param yaw the rotation in radians about the centre of the molars
 * @param incisorElevation the elevation of the incisors, with the last molars fixed
 * @param transverseExpansion as a fraction of the arch width
 */
record MandibleTransform(
    Vec3 translation, double yaw, double incisorElevation, double transverseExpansion) {
  private static final double LAST_MOLAR_Y = -20;
  private static final double INCISOR_Y = 25;

  /** At a spread of 1, most molar relations and overbites change by less than 2 mm. */
  static MandibleTransform sampleRandom(RandomGenerator random, double spread) {
    return new MandibleTransform(
        new Vec3(
            spread * random.nextGaussian(0, 0.7),
            spread * random.nextGaussian(0, 1.5),
            random.nextDouble(-0.3, 0.4)),
        spread * random.nextGaussian(0, 0.022),
        spread * random.nextGaussian(0, 1.1),
        spread * random.nextGaussian(0, 0.03));
  }

  Vec3 applyTo(Vec3 point) {
    double x = point.x() * (1 + transverseExpansion);
    double y = point.y() - LAST_MOLAR_Y / 2;
    double z =
        point.z() + incisorElevation * (point.y() - LAST_MOLAR_Y) / (INCISOR_Y - LAST_MOLAR_Y);
    return new Vec3(x - yaw * y, point.y() + yaw * x, z).plus(translation);
  }

  Mesh applyTo(Mesh lower) {
    float[] transformed = new float[lower.vertices().length];
    for (int vertex = 0; vertex < lower.vertexCount(); vertex++) {
      applyTo(Vec3.at(lower.vertices(), vertex)).writeTo(transformed, vertex);
    }
    return new Mesh(transformed, lower.faces());
  }

  /**
   * Transforms both jaws' landmarks to the bite's frame, and applies this transform to the lower
   * ones.
   */
  Landmarks applyTo(Landmarks landmarks, Pose frame) {
    List<Landmarks.Crown> teeth = new ArrayList<>();
    for (Landmarks.Crown tooth : landmarks.teeth()) {
      Map<Landmark, Vec3> points = new TreeMap<>();
      boolean lower = Fdi.jaw(tooth.fdi()) == Jaw.LOWER;
      // Landmarks are in millimetres already, whatever the unit of the files.
      tooth
          .points()
          .forEach((landmark, position) ->
              points.put(landmark, frame.apply(position.times(1 / frame.scale()))));
      points.replaceAll((_, position) -> lower ? applyTo(position) : position);
      teeth.add(new Landmarks.Crown(tooth.fdi(), points, tooth.confidences()));
    }
    return new Landmarks(teeth);
  }
}
