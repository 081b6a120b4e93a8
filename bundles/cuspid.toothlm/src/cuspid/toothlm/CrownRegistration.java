package cuspid.toothlm;

import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.ToothLength;
import cuspid.data.Vec3;
import cuspid.geometry.PointToPlaneIcp;
import cuspid.geometry.PrincipalAxes;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Rigidly registers a tooth's T1 surface to its T0 surface using only the crown. Both are then in a
 * frame whose z axis is the ToothLM axis at T0.
 *
 * @param cervicalHeight the z above which the surface counts as crown
 * @param rmsError the larger of the two directed RMS distances between the crowns
 */
record CrownRegistration(
    Pose beforePose,
    Pose afterPose,
    Mesh before,
    Mesh after,
    double cervicalHeight,
    double rmsError,
    float[] deviation) {
  /** The fraction of a tooth's length that is treated as crown. */
  private static final double CROWN_FRACTION = 0.45;

  private static final int INITIAL_ROTATION_COUNT = 8;
  private static final int COARSE_POINT_COUNT = 100;
  private static final int FINE_POINT_COUNT = 1500;

  /** In millimetres. No incorrectly oriented crown registers with an RMS error this low. */
  private static final double EARLY_ACCEPT_RMS = 0.08;

  /**
   * The error ratio by which a rotated initialisation must beat the scanner's pose, which is
   * usually correct.
   */
  private static final double MIN_IMPROVEMENT_RATIO = 0.8;

  static CrownRegistration of(
      TimePointTeeth.MeasuredTooth earlier, TimePointTeeth.MeasuredTooth later) {
    double crownHeight = CROWN_FRACTION * earlier.length().getMillimetres();
    Pose frame = createCrownFrame(earlier.surface(), earlier.length(), crownHeight);
    Mesh before = earlier.surface().transformTo(frame);
    PointToPlaneIcp icp = new PointToPlaneIcp(before);
    double cervicalHeight = frame.apply(earlier.length().edge()).z() - crownHeight;
    Pose pose = searchInitialPose(icp, earlier, later, frame, crownHeight);
    for (int iteration = 0; iteration < 2; iteration++) {
      float[] points = sampleCrownPoints(later.surface(), pose, cervicalHeight, FINE_POINT_COUNT);
      pose = points.length == 0 ? pose : icp.refinePose(points, pose, 10);
    }
    return evaluatePose(earlier, later, frame, pose);
  }

  /** Compares two surfaces that are already registered. */
  static CrownRegistration ofAligned(
      TimePointTeeth.MeasuredTooth earlier, TimePointTeeth.MeasuredTooth later) {
    Pose frame =
        createCrownFrame(
            earlier.surface(),
            earlier.length(),
            CROWN_FRACTION * earlier.length().getMillimetres());
    return evaluatePose(earlier, later, frame, frame);
  }

  private static CrownRegistration evaluatePose(
      TimePointTeeth.MeasuredTooth earlier,
      TimePointTeeth.MeasuredTooth later,
      Pose frame,
      Pose pose) {
    Mesh before = earlier.surface().transformTo(frame);
    PointToPlaneIcp icp = new PointToPlaneIcp(before);
    double cervicalHeight =
        frame.apply(earlier.length().edge()).z()
            - CROWN_FRACTION * earlier.length().getMillimetres();
    Mesh after = later.surface().transformTo(pose);
    PointToPlaneIcp reverseIcp = new PointToPlaneIcp(after);
    float[] registeredPoints =
        sampleCrownPoints(after, Pose.IDENTITY, cervicalHeight, FINE_POINT_COUNT);
    double rmsError =
        Math.max(
            registeredPoints.length == 0 ? 0 : icp.computeRmsDistance(registeredPoints),
            reverseIcp.computeRmsDistance(
                sampleCrownPoints(before, Pose.IDENTITY, cervicalHeight, FINE_POINT_COUNT)));
    return new CrownRegistration(
        frame,
        pose,
        before,
        after,
        cervicalHeight,
        rmsError,
        reverseIcp.computeSignedDistances(before.vertices()));
  }

  private static Pose searchInitialPose(
      PointToPlaneIcp icp,
      TimePointTeeth.MeasuredTooth earlier,
      TimePointTeeth.MeasuredTooth later,
      Pose frame,
      double crownHeight) {
    Mesh surface = later.surface();
    ToothLength initialExtent = ToothLm.measureAlongAxis(surface.vertices(), frame.z());
    Pose best = createCrownFrame(surface, initialExtent, crownHeight);
    float[] points =
        sampleCrownPoints(
            surface, best, best.apply(initialExtent.edge()).z() - crownHeight, COARSE_POINT_COUNT);
    best = icp.refinePose(points, best, 15);
    double bestError = icp.computeRmsDistance(best.apply(points));
    if (bestError < EARLY_ACCEPT_RMS) {
      return best;
    }
    bestError *= MIN_IMPROVEMENT_RATIO;
    // The diameter jumps between a crown's corners, so initialisations use the more stable
    // principal axes.
    ToothLength reference = measureAlongPrincipalAxis(earlier);
    Pose principalFrame = createCrownFrame(earlier.surface(), reference, crownHeight);
    Pose principalToTarget =
        new Pose(
            principalFrame.apply(frame.origin()),
            principalFrame.rotate(frame.y()),
            principalFrame.rotate(frame.z()),
            1);
    ToothLength laterPrincipal = measureAlongPrincipalAxis(later);
    for (ToothLength orientation : List.of(laterPrincipal, laterPrincipal.swapEnds())) {
      Pose axisFrame = createCrownFrame(surface, orientation, crownHeight);
      points =
          sampleCrownPoints(
              surface,
              axisFrame,
              axisFrame.apply(orientation.edge()).z() - crownHeight,
              COARSE_POINT_COUNT);
      for (int rotationIndex = 0;
          rotationIndex < INITIAL_ROTATION_COUNT
              && bestError >= MIN_IMPROVEMENT_RATIO * EARLY_ACCEPT_RMS;
          rotationIndex++) {
        double angle = 2 * Math.PI * rotationIndex / INITIAL_ROTATION_COUNT;
        Pose axialRotation =
            new Pose(Vec3.ZERO, new Vec3(Math.sin(angle), Math.cos(angle), 0), Vec3.Z, 1);
        Pose candidate =
            icp.refinePose(points, axisFrame.andThen(axialRotation).andThen(principalToTarget), 10);
        double rmsError = icp.computeRmsDistance(candidate.apply(points));
        if (rmsError < bestError && candidate.apply(orientation.edge()).z() > 0) {
          bestError = rmsError;
          best = candidate;
        }
      }
    }
    return best;
  }

  private static ToothLength measureAlongPrincipalAxis(TimePointTeeth.MeasuredTooth tooth) {
    Mesh surface = tooth.surface();
    Vec3 axis = PrincipalAxes.of(surface.faceCentres(), surface.faceAreas()).axes().getFirst();
    return ToothLm.measureAlongAxis(
        surface.vertices(), axis.times(axis.dot(tooth.length().axis()) < 0 ? -1 : 1));
  }

  /** Returns a frame along the axis of {@code length}, with its origin at the crown's centroid. */
  private static Pose createCrownFrame(Mesh surface, ToothLength length, double crownHeight) {
    Vec3 up = length.axis();
    Vec3 side = Math.abs(up.y()) < 0.7 ? Vec3.Y : Vec3.X;
    float[] crown =
        sampleCrownPoints(
            surface, Pose.of(length.edge(), side, up, 1), -crownHeight, FINE_POINT_COUNT);
    Vec3 sum =
        IntStream.range(0, crown.length / 3)
            .mapToObj(i -> Vec3.at(crown, i))
            .reduce(Vec3.ZERO, Vec3::plus);
    return Pose.of(sum.times(3.0 / crown.length), side, up, 1);
  }

  /**
   * Returns at most {@code maxPoints} vertices whose z in {@code pose} exceeds {@code
   * cervicalHeight}, in mesh coordinates.
   */
  private static float[] sampleCrownPoints(
      Mesh surface, Pose pose, double cervicalHeight, int maxPoints) {
    float[] transformed = pose.apply(surface.vertices());
    int[] crownVertices =
        IntStream.range(0, surface.vertexCount())
            .filter(v -> transformed[3 * v + 2] > cervicalHeight)
            .toArray();
    int count = Math.min(maxPoints, crownVertices.length);
    float[] points = new float[3 * count];
    for (int i = 0; i < count; i++) {
      Vec3.at(surface.vertices(), crownVertices[(int) ((long) i * crownVertices.length / count)])
          .writeTo(points, i);
    }
    return points;
  }

  /**
   * Returns the RMS distance from the coronal half of T0's root to T1's surface. That part is
   * neither registered nor resorbed, so it is independent evidence of the tooth's identity.
   */
  double computeCoronalRootError() {
    double rootLength = cervicalHeight - measureAxialExtent(before).apex().z();
    double minHeight =
        Math.max(cervicalHeight - rootLength / 2, measureAxialExtent(after).apex().z() + 2);
    return Math.sqrt(
        IntStream.range(0, before.vertexCount())
            .filter(v -> before.vertices()[3 * v + 2] > minHeight)
            .filter(v -> before.vertices()[3 * v + 2] < cervicalHeight)
            .mapToDouble(v -> deviation[v] * deviation[v])
            .average()
            .orElse(0));
  }

  /** Returns why the crowns are not the same within {@code tolerance}, or an empty string. */
  String findMismatch(double tolerance) {
    if (rmsError > tolerance) {
      return "the crowns at T0 and T1 do not match";
    }
    return Math.abs(computeEdgeShift()) > 2 * tolerance
        ? "the crowns do not match at the incisal edge or cusp"
        : "";
  }

  double computeLengthLoss() {
    return measureAxialExtent(before).getMillimetres() - measureAxialExtent(after).getMillimetres();
  }

  double computeEdgeShift() {
    return measureAxialExtent(before).edge().z() - measureAxialExtent(after).edge().z();
  }

  double computeVolumeLoss() {
    return computeRootVolume(before) - computeRootVolume(after);
  }

  /** Transforms a direction from T1 world coordinates to T0 world coordinates. */
  Vec3 transformDirectionToT0(Vec3 direction) {
    return beforePose.rotateInverse(afterPose.rotate(direction));
  }

  private static ToothLength measureAxialExtent(Mesh surface) {
    return ToothLm.measureAlongAxis(surface.vertices(), Vec3.Z);
  }

  /** Sums the signed volumes of the prisms between the cervical plane and the faces below it. */
  private double computeRootVolume(Mesh surface) {
    float[] centres = surface.faceCentres();
    return IntStream.range(0, surface.faceCount())
        .mapToDouble(face ->
            Math.min(0, centres[3 * face + 2] - cervicalHeight) * surface.areaVector(face).z() / 2)
        .sum();
  }
}
