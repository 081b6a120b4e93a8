package cuspid.dental.bite;

import cuspid.data.Bite;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.geometry.HeightMap;
import java.util.List;
import java.util.Optional;

/** Combines two oriented scans into a bite, after validating that they are in occlusion. */
public final class BiteAssembler {
  /** The maximum gap or interpenetration between jaws in occlusion. */
  public static final double TOLERANCE_MM = 2;

  private static final double PIXEL_SIZE_MM = 0.5;
  private static final int IMAGE_SIZE = 200;

  /** Noise and spike artefacts cover fewer pixels than this, which is 2 mm². */
  private static final int MIN_REGION_PIXELS = 8;

  /**
   * Distal to the second molars, scanned soft tissue intersects even in a valid bite registration.
   */
  static final double POSTERIOR_LIMIT_Y = -22;

  /** No crown extends this far past the occlusal plane, but parts of an articulator may. */
  private static final double MAX_Z = 15;

  private static final double MIN_AXIS_COSINE = Math.cos(Math.toRadians(35));
  private static final double MAX_OFFSET_MM = 20;

  /** The patient frame rotated by 180 degrees about y, in which the upper teeth point up. */
  public static final Pose UPSIDE_DOWN = new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z.times(-1), 1);

  private BiteAssembler() {}

  /** The frame lies midway between the two arch frames. Neither jaw is moved. */
  public static Bite assembleBite(Scan upper, Scan lower, List<ToothLabels> labels) {
    if (upper.requireJaw() == lower.requireJaw()) {
      throw new CuspidException("both scans show the " + upper.requireJaw().label() + " jaw");
    }
    if (upper.requireJaw() != Jaw.UPPER) {
      throw new CuspidException(
          "the upper scan shows a lower jaw and the lower scan an upper jaw: exchange them");
    }
    Pose upperPose = upper.requirePose();
    Pose lowerPose = lower.requirePose();
    if (upperPose.scale() != lowerPose.scale()) {
      throw createOcclusionException("their files have different units");
    }
    if (-upperPose.z().dot(lowerPose.z()) < MIN_AXIS_COSINE
        || upperPose.y().dot(lowerPose.y()) < MIN_AXIS_COSINE
        || lowerPose.apply(upperPose.origin()).projectOntoPlane(Vec3.Z).length() > MAX_OFFSET_MM) {
      throw createOcclusionException("the arches do not face each other");
    }
    Vec3 origin = upperPose.origin().plus(lowerPose.origin()).times(0.5);
    Pose frame =
        Pose.of(
            origin,
            upperPose.y().plus(lowerPose.y()),
            lowerPose.z().minus(upperPose.z()),
            lowerPose.scale());
    requireContact(
        HeightMap.of(
            upper.mesh().transformTo(frame.andThen(UPSIDE_DOWN)), IMAGE_SIZE, PIXEL_SIZE_MM, MAX_Z),
        HeightMap.of(lower.mesh().transformTo(frame), IMAGE_SIZE, PIXEL_SIZE_MM, MAX_Z));
    return new Bite(upper, lower, frame, labels);
  }

  /** Rejects jaws whose contacts are not those of one patient's occlusion. */
  public static void requireIntercuspation(Bite bite) {
    Optional<String> mismatch = Intercuspation.measureBite(bite).findMismatch();
    if (mismatch.isPresent()) {
      throw createOcclusionException(mismatch.get());
    }
  }

  private static void requireContact(HeightMap upper, HeightMap lower) {
    ContactCounts lowerCounts = ContactCounts.of(lower, upper);
    if (lowerCounts.contactPixels < MIN_REGION_PIXELS) {
      throw createOcclusionException("they are more than 2 mm apart");
    }
    if (lowerCounts.penetrationPixels + ContactCounts.of(upper, lower).penetrationPixels
        >= MIN_REGION_PIXELS) {
      throw createOcclusionException("they penetrate each other by more than 2 mm");
    }
  }

  /**
   * Tests a sphere with the tolerance as its radius at each point of one jaw. Comparing heights
   * alone would mistake the steep surfaces of overlapping incisors for a deep penetration.
   *
   * @param contactPixels the number of pixels at which the sphere intersects the opposing jaw
   * @param penetrationPixels the number of pixels at which it lies entirely inside it
   */
  private record ContactCounts(int contactPixels, int penetrationPixels) {
    static ContactCounts of(HeightMap heightMap, HeightMap opposingMap) {
      int radiusPixels = (int) (TOLERANCE_MM / PIXEL_SIZE_MM);
      int contactPixels = 0;
      int penetrationPixels = 0;
      for (int row = radiusPixels; row < heightMap.toRow(POSTERIOR_LIMIT_Y); row++) {
        for (int column = radiusPixels; column < IMAGE_SIZE - radiusPixels; column++) {
          float height = heightMap.heights()[row * IMAGE_SIZE + column];
          boolean touches = false;
          boolean inside = Float.isFinite(height);
          for (int rowOffset = -radiusPixels;
              rowOffset <= radiusPixels && Float.isFinite(height);
              rowOffset++) {
            for (int columnOffset = -radiusPixels; columnOffset <= radiusPixels; columnOffset++) {
              int squaredHalfChord =
                  radiusPixels * radiusPixels - rowOffset * rowOffset - columnOffset * columnOffset;
              if (squaredHalfChord >= 0) {
                // The opposing map is upside down: its columns are reversed and its heights
                // negated.
                float overlap =
                    height
                        + opposingMap
                            .heights()[
                            (row + rowOffset) * IMAGE_SIZE
                                + IMAGE_SIZE
                                - 1
                                - column
                                - columnOffset];
                double halfChord = PIXEL_SIZE_MM * Math.sqrt(squaredHalfChord);
                touches |= overlap > -halfChord;
                inside &= overlap > halfChord;
              }
            }
          }
          contactPixels += touches ? 1 : 0;
          penetrationPixels += inside ? 1 : 0;
        }
      }
      return new ContactCounts(contactPixels, penetrationPixels);
    }
  }

  private static CuspidException createOcclusionException(String reason) {
    return new CuspidException(
        "the jaws are not in occlusion: "
            + reason
            + ". Check that both are from one patient and visit, and export them with their bite registration");
  }
}
