package cuspid.simulate.imaging;

import static cuspid.simulate.anatomy.SdfMath.sampleNoise;
import static cuspid.simulate.anatomy.SdfMath.smoothstep;
import static cuspid.simulate.imaging.SurfaceSample.lerp;

import cuspid.data.Vec3;
import cuspid.simulate.anatomy.SdfMath;
import java.util.random.RandomGenerator;

/**
 * The lips, cheek retractors and buccal mucosa, as height fields over the image plane. Lengths are
 * in millimetres from the image centre.
 *
 * @param halfOpening half the opening between the lips
 * @param retractorOffset the distance of the retractors' bends from the centre
 * @param retractorOpacity the opacity of the retractors
 */
record LipRetractorModel(
    TissueColours tissueColours,
    double halfOpening,
    double retractorOffset,
    double retractorOpacity) {
  private static final double GRADIENT_STEP_MM = 0.1;
  private static final double RETRACTOR_WIDTH_MM = 5.5;
  private static final Vec3 PLASTIC_COLOUR = SurfaceSample.unpackRgb(0xeadfdc);
  private static final Vec3 THROAT_COLOUR = SurfaceSample.unpackRgb(0x2a0c0c);

  static LipRetractorModel sampleRandom(
      TissueColours tissueColours, double openBite, RandomGenerator random) {
    return new LipRetractorModel(
        tissueColours,
        random.nextDouble(14.5, 17.5) + openBite / 2,
        random.nextDouble(16.5, 19),
        random.nextDouble(0.25, 0.85));
  }

  /** Whether the lips or a retractor occlude the mouth at (u, v). */
  boolean occludesMouth(double u, double v) {
    return computeOpeningDistance(u, v) > 0;
  }

  private double computeOpeningDistance(double u, double v) {
    double edgeNoise = 0.5 * sampleNoise(tissueColours.seed(), u / 14, v / 14, 0);
    return edgeNoise
        + SdfMath.smoothUnion(
            SdfMath.computeEllipsoidDistance(u, v, 0, 34, halfOpening - 1.2, 1),
            SdfMath.computeEllipsoidDistance(
                Math.abs(u) - retractorOffset, v, 0, 17, halfOpening + 2.5, 1),
            5);
  }

  /** From 0 to 1 where a retractor covers the lip. */
  private double getRetractorWeight(double u, double openingDistance) {
    double endDistance = Math.max(0, retractorOffset + 2 - Math.abs(u));
    return smoothstep(
        0.15,
        -0.15,
        Math.hypot(endDistance, openingDistance - RETRACTOR_WIDTH_MM / 2 + 0.3)
            - RETRACTOR_WIDTH_MM / 2
            - 0.6);
  }

  private double computeHeight(double u, double v) {
    double openingDistance = Math.max(0, computeOpeningDistance(u, v));
    double lip =
        5 * Math.sqrt(openingDistance / (openingDistance + 5))
            - 0.006 * openingDistance * openingDistance;
    double creases =
        0.07
            * smoothstep(9, 5, openingDistance)
            * sampleNoise(tissueColours.seed() + 5, u * 1.1, openingDistance / 4, v / 30);
    double pores = 0.012 * sampleNoise(tissueColours.seed() + 6, u * 3, v * 3, 0);
    double profilePosition =
        Math.min(1, Math.abs(2 * openingDistance / RETRACTOR_WIDTH_MM - 1) / 1.15);
    return SdfMath.lerp(
        lip + creases + pores,
        0.5 * lip + 2.3 + 1.5 * Math.sqrt(1 - profilePosition * profilePosition),
        getRetractorWeight(u, openingDistance));
  }

  SurfaceSample sampleLip(double u, double v) {
    double openingDistance = computeOpeningDistance(u, v);
    double centreHeight = computeHeight(u, v);
    Vec3 normal =
        new Vec3(
                centreHeight - computeHeight(u + GRADIENT_STEP_MM, v),
                centreHeight - computeHeight(u, v + GRADIENT_STEP_MM),
                GRADIENT_STEP_MM)
            .unit();
    double vermilionWidth = (v > 0 ? 5 : 8) * smoothstep(34, 8, Math.abs(u)) + 1;
    Vec3 vermilionColour =
        lerp(
            tissueColours.mucosa(),
            tissueColours.skin(),
            0.3 + 0.2 * smoothstep(0, 4, openingDistance));
    double skinWeight = smoothstep(vermilionWidth - 2.5, vermilionWidth + 2.5, openingDistance);
    Vec3 colour =
        lerp(vermilionColour, tissueColours.skin(), skinWeight)
            .times(0.95 + 0.03 * sampleNoise(tissueColours.seed() + 7, u / 1.5, v / 1.5, 0));
    double retractorWeight = getRetractorWeight(u, openingDistance);
    return new SurfaceSample(
        new Vec3(u, v, 2 + centreHeight),
        normal,
        lerp(colour, PLASTIC_COLOUR, retractorWeight * retractorOpacity),
        SdfMath.lerp(SdfMath.lerp(0.2, 0.06, skinWeight), 0.35, retractorWeight));
  }

  /** The buccal mucosa, which recedes from the retractor and darkens posteriorly. */
  SurfaceSample sampleCheek(double u, double v) {
    double proximity = smoothstep(14, 38, Math.abs(u));
    double fold = sampleNoise(tissueColours.seed() + 8, u / 5, v / 9, 0);
    Vec3 normal = new Vec3(-Math.signum(u) * (0.6 + 0.25 * fold), -v / 40, 1).unit();
    Vec3 mucosaColour = lerp(tissueColours.mucosa(), tissueColours.skin(), 0.2 + 0.08 * fold);
    return new SurfaceSample(
        new Vec3(u, v, -52 + 38 * proximity),
        normal,
        lerp(
            THROAT_COLOUR,
            mucosaColour,
            Math.max(smoothstep(8, 26, Math.abs(u)), smoothstep(7, 13, Math.abs(v)))),
        0.2);
  }
}
