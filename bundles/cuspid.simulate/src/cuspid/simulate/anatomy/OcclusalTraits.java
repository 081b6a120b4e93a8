package cuspid.simulate.anatomy;

import java.util.List;
import java.util.Optional;

/**
 * The targets of a patient's tooth setup. They may not all be attainable, so the ground truth is
 * always measured on the result. Lengths are in millimetres, with the signs of a measured bite.
 *
 * @param upperSpace the space excess between the upper first molars; negative for crowding
 * @param rotations the standard deviation of each tooth's rotation, in degrees
 * @param missing teeth that are absent and have left a gap
 * @param closed teeth that are absent and whose space has closed
 * @param molarRight if present, it determines the space on that side of the upper arch
 */
public record OcclusalTraits(
    ArchForm archForm,
    double upperSpace,
    double lowerSpace,
    double rotations,
    List<Integer> missing,
    List<Integer> closed,
    boolean thirdMolars,
    Optional<Double> molarRight,
    Optional<Double> molarLeft,
    double overjet,
    double overbite,
    CrossbiteType crossbite,
    double midline) {

  /** The arch form. */
  public enum ArchForm {
    TAPERED,
    OVOID,
    SQUARE
  }

  /** The side of a posterior crossbite or scissor bite. */
  public enum CrossbiteType {
    NONE,
    RIGHT,
    LEFT,
    BOTH,
    SCISSOR_RIGHT,
    SCISSOR_LEFT
  }

  /**
   * The targets after orthodontic treatment: aligned, with overjet and overbite mostly corrected.
   */
  OcclusalTraits afterTreatment() {
    return new OcclusalTraits(
        archForm,
        0,
        0,
        0.5,
        missing,
        closed,
        thirdMolars,
        Optional.empty(),
        Optional.empty(),
        SdfMath.lerp(overjet, 3, overjet < 1 ? 1 : 0.7),
        SdfMath.lerp(overbite, 2, 0.8),
        CrossbiteType.NONE,
        midline / 3);
  }
}
