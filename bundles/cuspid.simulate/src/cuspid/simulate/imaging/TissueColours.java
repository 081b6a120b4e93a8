package cuspid.simulate.imaging;

import static cuspid.simulate.anatomy.SdfMath.sampleNoise;
import static cuspid.simulate.anatomy.SdfMath.smoothstep;
import static cuspid.simulate.imaging.SurfaceSample.lerp;
import static cuspid.simulate.imaging.SurfaceSample.unpackRgb;

import cuspid.data.Fdi;
import cuspid.data.Landmark;
import cuspid.data.Vec3;
import cuspid.simulate.anatomy.PlacedTooth;
import cuspid.simulate.anatomy.SoftTissueModel;
import java.util.random.RandomGenerator;

/** The colours of one patient's teeth, gingiva and skin. */
record TissueColours(
    int seed,
    Vec3 enamel,
    Vec3 gingiva,
    Vec3 mucosa,
    Vec3 skin,
    double pigment,
    double inflammation) {
  private static final Vec3 CERVICAL_COLOUR = unpackRgb(0xe6c088);
  private static final Vec3 TRANSLUCENT = unpackRgb(0xc2b4b0);
  private static final Vec3 INFLAMED_COLOUR = unpackRgb(0xcc4a55);
  private static final Vec3 VESSEL = unpackRgb(0x98283c);
  private static final Vec3 MELANIN = unpackRgb(0x7d4f4c);

  static TissueColours sampleRandom(RandomGenerator random) {
    double darkness = Math.pow(random.nextDouble(), 2);
    double pallor = random.nextDouble();
    return new TissueColours(
        random.nextInt(),
        lerp(unpackRgb(0xf6e9d2), unpackRgb(0xeed6ac), random.nextDouble()),
        lerp(unpackRgb(0xe8807c), unpackRgb(0xe2a094), pallor),
        lerp(unpackRgb(0xcc504e), unpackRgb(0xb05e6a), pallor),
        lerp(unpackRgb(0xe6a88a), unpackRgb(0x7a4c36), darkness),
        darkness * random.nextDouble(0.2, 0.9),
        random.nextDouble(0.1, 0.7));
  }

  /** Enamel is thin and yellower cervically, and translucent at the incisal edge. */
  Vec3 computeToothColour(PlacedTooth tooth, Vec3 point, double depthBelowMargin) {
    Vec3 local = tooth.toLocal(point);
    double distanceFromEdge = tooth.geometry().getTip().z() - local.z();
    double height =
        tooth.geometry().getTip().z() - tooth.geometry().getLandmark(Landmark.BUCCAL_MARGIN).z();
    int type = Fdi.type(tooth.getFdi());
    double proximalWeight =
        smoothstep(0.55, 1.05, Math.abs(local.x()) / tooth.geometry().crown().getHalfExtents().x());
    double warmth =
        0.5 * smoothstep(0.3, 1.1, distanceFromEdge / height)
            + (type == 3 ? 0.25 : type > 3 ? 0.12 : 0)
            + 0.12 * proximalWeight
            + 0.07 * sampleNoise(seed, tooth.getFdi(), 0, 0);
    Vec3 colour = lerp(enamel, CERVICAL_COLOUR, warmth);
    double mamelons = 0.6 * sampleNoise(seed + tooth.getFdi(), local.x() * 1.1, 0, 0);
    double translucency =
        smoothstep(3 + mamelons, 0.7, distanceFromEdge) * smoothstep(0, 0.6, distanceFromEdge);
    colour = lerp(colour, TRANSLUCENT, (type <= 2 ? 0.38 : 0.1) * translucency);
    colour = lerp(colour, gingiva, 0.3 * smoothstep(-1, 0.4, depthBelowMargin));
    return colour.times(1 + 0.014 * sampleNoise(seed, point.x() * 1.2, point.y(), point.z() * 2.5));
  }

  /** Pale attached gingiva, between a redder margin and the thin mucosa with its vessels. */
  Vec3 computeGingivaColour(SoftTissueModel.SoftTissueColumn column, Vec3 point) {
    double x = point.x();
    double y = point.y();
    double z = point.z();
    double depth = column.getDepth(z);
    double mottling = sampleNoise(seed, x / 2.5, y / 3, z / 3);
    double mucosaWeight =
        smoothstep(2.5, 9, (depth + column.getSmoothedDepth(z)) / 2 + 0.9 * mottling);
    Vec3 colour = lerp(gingiva, enamel, 0.16 * smoothstep(0.5, 2, depth) * (1 + mottling));
    colour =
        lerp(
            colour,
            INFLAMED_COLOUR,
            inflammation * smoothstep(2, -0.2, depth + 0.5 * mottling) * 0.7);
    double pigmentWeight =
        smoothstep(0.6, 2.2, depth) * (0.7 + 0.3 * sampleNoise(seed + 1, x / 3, y / 3, z / 2));
    colour = lerp(lerp(colour, MELANIN, pigment * pigmentWeight), mucosa, mucosaWeight);
    double warpedX = x + 0.8 * sampleNoise(seed + 2, x / 2, y / 4, z / 1.6);
    double vessels =
        smoothstep(0.14, 0, Math.abs(sampleNoise(seed + 3, warpedX / 1.5, y / 2.5, z / 7)));
    colour = lerp(colour, VESSEL, mucosaWeight * vessels * (0.24 + 0.2 * mottling));
    colour = lerp(colour, gingiva, 0.7 * column.getFrenumWeight(z));
    return colour.times(1 + 0.025 * sampleNoise(seed + 4, x * 2.2, y * 2.2, z * 2.2));
  }
}
