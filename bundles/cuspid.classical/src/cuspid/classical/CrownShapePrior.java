package cuspid.classical;

import cuspid.data.Jaw;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;

/**
 * The elliptic cylinder that a crown of a typical size occupies, in millimetres of the arch frame.
 *
 * @param top the centre in the occlusal view, at the height of the highest cusp
 */
record CrownShapePrior(Vec3 top, Vec3 buccal, CrownSizeClass size) {
  private static final double HEIGHT_MM = 8;

  /** A crown's mesiodistal width and buccolingual depth. */
  enum CrownSizeClass {
    LOWER_INCISOR(6, 8),
    MEDIUM(8, 9.5),
    MOLAR(11, 12.5);

    final double width;
    final double depth;

    CrownSizeClass(double width, double depth) {
      this.width = width;
      this.depth = depth;
    }

    /**
     * Whether this size class can occur at {@code distance} from the midline, allowing for
     * extractions.
     */
    boolean canOccurAt(Jaw jaw, double distance) {
      return switch (this) {
        case LOWER_INCISOR -> jaw == Jaw.LOWER && distance < 15;
        case MEDIUM -> distance < 42 && (jaw == Jaw.UPPER || distance > 8);
        case MOLAR -> distance > 24;
      };
    }
  }

  static CrownShapePrior centredAt(Vec3 top, CrownSizeClass size) {
    return new CrownShapePrior(
        top, ArchCurve.getBuccalDirection(ArchCurve.projectToArcLength(top.x(), top.y())), size);
  }

  /** The signed distance of a point in millimetres; negative inside. */
  double computeSignedDistance(double x, double y, double z) {
    double dx = x - top.x();
    double dy = y - top.y();
    double buccolingual = 2 * (dx * buccal.x() + dy * buccal.y()) / size.depth;
    double mesiodistal = 2 * (dx * buccal.y() - dy * buccal.x()) / size.width;
    double radius = Math.sqrt(buccolingual * buccolingual + mesiodistal * mesiodistal);
    return Math.max((radius - 1) * size.width / 2, top.z() - z - HEIGHT_MM);
  }
}
