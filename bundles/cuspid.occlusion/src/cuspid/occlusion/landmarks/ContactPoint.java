package cuspid.occlusion.landmarks;

import static cuspid.occlusion.landmarks.CrownFrameEstimator.Y;
import static cuspid.occlusion.landmarks.CrownFrameEstimator.Z;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Vec3;

/**
 * Estimates a contact point, which the adjacent tooth usually occludes. The most proximal point in
 * a scan is only the boundary of the occluded area, on whichever side is exposed. So the point is
 * placed between the buccal and lingual walls of the proximal surface, which are both visible.
 */
final class ContactPoint {
  static final int MESIAL = 1;
  static final int DISTAL = -1;

  /** The walls are sampled within this distance of the crown's proximal end. */
  private static final double PROXIMAL_DEPTH_MM = 2;

  private ContactPoint() {}

  /** In the crown frame; NaN if that end of the crown is missing. */
  static Vec3 estimateContactPoint(int fdi, CrownPointCloud crown, int side) {
    CrownPointCloud proximalHalf = crown.filterPoints((x, _, z) -> side * x > 0 && z > -4.5);
    double proximalX = proximalHalf.computePeakCentroid((x, _, _) -> side * x, 0.3).x();
    CrownPointCloud proximalSurface =
        proximalHalf.filterPoints((x, _, _) -> side * (proximalX - x) < PROXIMAL_DEPTH_MM);
    // A partially erupted crown does not extend to the typical contact height.
    double contactZ =
        Math.clamp(-getContactDepth(fdi), Math.min(proximalSurface.computeMin(Z) + 0.7, 0), 0);
    // If the gingiva covers one wall at that height, its more occlusal part is used.
    CrownPointCloud walls = proximalSurface.filterPoints((_, _, z) -> z > contactZ - 0.7);
    double midY =
        (walls.computePeakCentroid(Y, 0.3).y()
                + walls.computePeakCentroid((_, y, _) -> -y, 0.3).y())
            / 2;
    double contactY = midY + getBuccalOffset(fdi, side);
    boolean hidden =
        proximalSurface
            .filterPoints((_, y, z) -> Math.abs(y - contactY) < 0.3 && Math.abs(z - contactZ) < 0.3)
            .isEmpty();
    return new Vec3(
        hidden ? proximalX + side * getHiddenContactOffset(fdi, side) : proximalX,
        contactY,
        contactZ);
  }

  /**
   * The typical offset of an occluded contact beyond the visible end. A broad contact occludes more
   * of its convexity, and an upper molar's distal corner extends further than its contact.
   */
  private static double getHiddenContactOffset(int fdi, int side) {
    int type = Fdi.type(fdi);
    if (Fdi.jaw(fdi) == Jaw.UPPER) {
      return type >= 6 && side == DISTAL ? -0.2 : 0;
    }
    return type == 6 && side == DISTAL ? 0.3 : type == 5 ? 0.1 : 0;
  }

  /** The typical depth of the contacts below the top of the crown, in millimetres. */
  private static double getContactDepth(int fdi) {
    return switch (Fdi.type(fdi)) {
      case 1, 2 -> Fdi.jaw(fdi) == Jaw.UPPER ? 3.2 : 2.7;
      case 3 -> 3.7;
      default -> 3.2;
    };
  }

  /**
   * The typical buccal offset of a contact from the midpoint of the walls. An incisor's distal half
   * curves lingually, and an upper premolar is widest buccally.
   */
  private static double getBuccalOffset(int fdi, int side) {
    boolean upper = Fdi.jaw(fdi) == Jaw.UPPER;
    boolean mesial = side == MESIAL;
    return switch (Fdi.type(fdi)) {
      case 1, 2 -> mesial ? -0.15 : -0.5;
      case 3 -> -0.25;
      case 4 -> upper ? 1.1 : mesial ? 0.25 : 0;
      case 5 -> upper ? (mesial ? 1 : 0.6) : 0;
      case 6 -> upper == mesial ? 0.3 : 0.1;
      default -> upper ? -0.3 : 0.3;
    };
  }
}
