package cuspid.toothlm;

import cuspid.api.Setting;
import cuspid.data.Mesh;
import cuspid.data.ToothLength;
import cuspid.data.Vec3;
import cuspid.geometry.ToothDiameter;
import java.util.Arrays;
import java.util.stream.IntStream;

/** ToothLM (Yang et al.): a tooth's length is its maximum extent in any direction. */
record ToothLm(
    @Setting(value = "exact", help = "The exact diameter, or the rotation search of Yang et al.")
        SearchMethod search,
    @Setting(
            value = "1",
            min = 0.1,
            max = 45,
            unit = "degrees",
            help = "Angular step of the rotation search")
        double step) {
  static final String CITATION =
      "Yang et al., OERR-Net: root resorption from paired CBCT with Swin-UNETR and ToothLM";

  static final ToothLm EXACT = new ToothLm(SearchMethod.EXACT, 1);

  /** The fraction of the length, at each end, whose surface area distinguishes crown from root. */
  private static final double END_FRACTION = 0.3;

  /** The method that finds the direction of maximum extent. */
  enum SearchMethod {
    EXACT,
    ROTATION
  }

  /** The thicker end is assumed to be the crown. */
  ToothLength measureLength(Mesh tooth) {
    float[] points = ToothDiameter.getSurfacePoints(tooth);
    ToothLength length = ToothDiameter.measure(points);
    length = search == SearchMethod.EXACT ? length : searchRotations(points, length);
    return computeTaper(tooth, length) < 0 ? length.swapEnds() : length;
  }

  /** Returns the extent of {@code points} (x, y, z triples) along the unit vector {@code axis}. */
  static ToothLength measureAlongAxis(float[] points, Vec3 axis) {
    double minProjection = Double.POSITIVE_INFINITY;
    double maxProjection = Double.NEGATIVE_INFINITY;
    int minIndex = 0;
    int maxIndex = 0;
    for (int i = 0; i < points.length / 3; i++) {
      double projection = Vec3.at(points, i).dot(axis);
      if (projection < minProjection) {
        minProjection = projection;
        minIndex = i;
      }
      if (projection > maxProjection) {
        maxProjection = projection;
        maxIndex = i;
      }
    }
    return new ToothLength(axis, Vec3.at(points, minIndex), Vec3.at(points, maxIndex));
  }

  /** Returns the log ratio of the surface area at the incisal end to that at the apical end. */
  static double computeTaper(Mesh tooth, ToothLength length) {
    float[] centres = tooth.faceCentres();
    float[] areas = tooth.faceAreas();
    double edgeArea = 1e-9;
    double apexArea = 1e-9;
    for (int face = 0; face < areas.length; face++) {
      double axialFraction =
          Vec3.at(centres, face).minus(length.apex()).dot(length.axis()) / length.getMillimetres();
      edgeArea += axialFraction > 1 - END_FRACTION ? areas[face] : 0;
      apexArea += axialFraction < END_FRACTION ? areas[face] : 0;
    }
    return Math.log(edgeArea / apexArea);
  }

  /** Grid search over rotations about x and then y, for the maximum extent along z. */
  private ToothLength searchRotations(float[] allPoints, ToothLength exact) {
    float[] points = selectEndpointCandidates(allPoints, exact);
    ToothLength best = measureAlongAxis(points, Vec3.Z);
    for (int i = 0; i * step < 180; i++) {
      for (int j = 0; j * step < 180; j++) {
        double aboutX = Math.toRadians(i * step);
        double aboutY = Math.toRadians(j * step);
        double cosY = Math.cos(aboutY);
        Vec3 z = new Vec3(-Math.sin(aboutY), Math.sin(aboutX) * cosY, Math.cos(aboutX) * cosY);
        ToothLength extent = measureAlongAxis(points, z);
        best = extent.getMillimetres() > best.getMillimetres() ? extent : best;
      }
    }
    return best;
  }

  /**
   * Some sampled rotation is within one step of the diameter, which excludes most points as
   * endpoints.
   */
  private float[] selectEndpointCandidates(float[] points, ToothLength exact) {
    Vec3 midpoint = exact.apex().plus(exact.edge()).times(0.5);
    double[] radii = new double[points.length / 3];
    Arrays.setAll(radii, i -> Vec3.at(points, i).distance(midpoint));
    double minRadius =
        exact.getMillimetres() * Math.cos(Math.toRadians(step))
            - Arrays.stream(radii).max().orElseThrow();
    int[] candidateIndices =
        IntStream.range(0, radii.length).filter(i -> radii[i] >= minRadius).toArray();
    float[] candidatePoints = new float[3 * candidateIndices.length];
    for (int i = 0; i < candidateIndices.length; i++) {
      Vec3.at(points, candidateIndices[i]).writeTo(candidatePoints, i);
    }
    return candidatePoints;
  }
}
