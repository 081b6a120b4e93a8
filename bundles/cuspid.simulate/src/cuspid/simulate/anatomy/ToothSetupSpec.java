package cuspid.simulate.anatomy;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Vec3;
import cuspid.simulate.crowns.CrownKind;
import java.util.random.RandomGenerator;

/**
 * A tooth with its random deviations from the ideal arch.
 *
 * @param rotation in standard deviations, as are {@code inclinationOffset} and {@code height}
 * @param crowdingDisplacement the buccal displacement in millimetres in a fully crowded arch
 * @param crowdingRotation the rotation in radians in a fully crowded arch
 */
record ToothSetupSpec(
    ToothGeometry geometry,
    double rotation,
    double inclinationOffset,
    double height,
    double crowdingDisplacement,
    double crowdingRotation) {
  /**
   * Typical displacements in crowding: lateral incisors and second premolars lingual, canines
   * buccal.
   */
  private static final double[] UPPER_CROWDING_DISPLACEMENTS = {1.6, -2.2, 3.6, 0.6, -1.6, 0, 0, 0};

  private static final double[] LOWER_CROWDING_DISPLACEMENTS = {1.4, -2, 2.8, 1, -1.6, 0, 0, 0};

  /** A displaced tooth tips about a point this far apical to its tip. */
  private static final double TIPPING_RADIUS_MM = 26;

  static ToothSetupSpec sampleRandom(ToothGeometry geometry, RandomGenerator random) {
    int type = Fdi.type(geometry.fdi());
    double meanDisplacement =
        (Fdi.jaw(geometry.fdi()) == Jaw.UPPER
                ? UPPER_CROWDING_DISPLACEMENTS
                : LOWER_CROWDING_DISPLACEMENTS)
            [type - 1];
    double mobility = type <= 3 ? 1 : type <= 5 ? 0.6 : 0;
    return new ToothSetupSpec(
        geometry,
        Math.clamp(random.nextGaussian(), -2, 2) * (type <= 5 ? 1 : 0.4),
        random.nextGaussian(),
        random.nextGaussian(),
        meanDisplacement * random.nextDouble(0.7, 1.2) + mobility * random.nextGaussian(0, 0.9),
        mobility * Math.clamp(random.nextGaussian(0, 0.4), -0.55, 0.55));
  }

  int getToothType() {
    return Fdi.type(geometry.fdi());
  }

  /** 1 on the patient's right and -1 on the left. */
  int getSide() {
    return geometry.fdi() / 10 % 3 == 1 ? 1 : -1;
  }

  /**
   * Places the tooth with its tip on {@code line}.
   *
   * @param crowding from 0 for an aligned arch to 1
   * @param rotationSd the standard deviation of rotations in radians
   * @param torque the additional buccal inclination in radians
   */
  PlacedTooth placeOnLine(
      OcclusionLine line,
      double arcLength,
      double tipZ,
      double crowding,
      double rotationSd,
      double torque) {
    Vec3 occlusal = Vec3.Z.times(Fdi.jaw(geometry.fdi()) == Jaw.UPPER ? -1 : 1);
    Vec3 archNormal = line.getBuccalDirection(arcLength);
    Vec3 mesial = line.getTangent(arcLength).times(-getSide());
    double displacement = crowding * crowdingDisplacement;
    double inclination =
        CrownKind.of(geometry.fdi()).getInclination()
            + torque
            + displacement / TIPPING_RADIUS_MM
            + 0.3 * rotationSd * inclinationOffset;
    Vec3 axis = occlusal.times(Math.cos(inclination)).plus(archNormal.times(Math.sin(inclination)));
    Vec3 buccal = archNormal.projectOntoPlane(axis).unit();
    Vec3 tip = geometry.getTip();
    Vec3 origin =
        line.getPointAt(arcLength)
            .plus(
                archNormal.times(
                    displacement
                        + 2 * rotationSd * inclinationOffset
                        - (getToothType() >= 7 ? 0.45 : 0)))
            .plus(Vec3.Z.times(tipZ + 2.5 * rotationSd * height))
            .minus(buccal.times(tip.y()))
            .minus(axis.times(tip.z()));
    double angle = rotationSd * rotation + crowding * crowdingRotation;
    return new PlacedTooth(
        geometry,
        origin,
        mesial.times(Math.cos(angle)).plus(buccal.times(Math.sin(angle))),
        buccal.times(Math.cos(angle)).minus(mesial.times(Math.sin(angle))),
        axis);
  }
}
