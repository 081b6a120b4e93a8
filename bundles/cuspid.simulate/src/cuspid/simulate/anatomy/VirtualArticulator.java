package cuspid.simulate.anatomy;

import cuspid.data.BiteMeasures;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Vec3;
import cuspid.dental.bite.OcclusionClassifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Performs a tooth setup: the lower arch first, then each upper tooth is lowered into contact with
 * it. It iteratively measures the bite, corrects its targets, and repeats the setup.
 */
final class VirtualArticulator {
  private static final int ITERATIONS = 4;

  /** The buccal overjet in normal occlusion, crossbite and scissor bite. */
  private static final double NORMAL_BUCCAL_OVERJET = 2.6;

  private static final double CROSSBITE_BUCCAL_OVERJET = -2.5;
  private static final double SCISSOR_BITE_BUCCAL_OVERJET = 9;

  /**
   * The maximum depth of a posterior cusp past the lower line of occlusion, if it has no contact.
   */
  private static final double INTERCUSPATION = 2.6;

  /** The gap at which two crowns count as in contact. */
  private static final double CONTACT_TOLERANCE_MM = 0.05;

  private final PatientAnatomy anatomy;
  private final OcclusalTraits traits;
  private final OcclusionLine lowerLine;
  private double overjet;
  private double overbite;
  private double midline;

  /** The corrections added to the requested left and right molar offsets. */
  private final double[] molarCorrections = new double[2];

  /** The retroclination of the incisors in radians, which allows the requested overbite. */
  private double uprighting;

  private VirtualArticulator(PatientAnatomy anatomy, OcclusalTraits traits) {
    this.anatomy = anatomy;
    this.traits = traits;
    lowerLine = OcclusionLine.of(traits.archForm(), anatomy.archSize());
    overjet = traits.overjet() + 0.5;
    overbite = traits.overbite();
    midline = traits.midline();
  }

  static VirtualDentition setUpTeeth(PatientAnatomy anatomy, OcclusalTraits traits) {
    VirtualArticulator articulator = new VirtualArticulator(anatomy, traits);
    List<PlacedTooth> lower = articulator.setUpLowerArch();
    VirtualDentition dentition = articulator.setUpOcclusion(lower);
    for (int iteration = 1; iteration < ITERATIONS; iteration++) {
      articulator.correctTargets(
          OcclusionClassifier.measureBite(
              dentition.getLandmarks(), OcclusionClassifier.ClassThresholds.DEFAULT),
          iteration);
      dentition = articulator.setUpOcclusion(lower);
    }
    return dentition;
  }

  private void correctTargets(BiteMeasures bite, int iteration) {
    double overbiteResidual = computeResidual(traits.overbite(), bite.overbite());
    if (iteration > 1 && overbiteResidual > 0.4 && traits.overjet() > 1) {
      uprighting = Math.min(0.42, uprighting + 0.13 * overbiteResidual);
    }
    overjet += Math.clamp(computeResidual(traits.overjet(), bite.overjet()), -3, 3);
    overbite = Math.min(overbite + overbiteResidual, traits.overbite() + 1.2);
    midline += computeResidual(traits.midline(), bite.midline());
    traits.molarLeft().ifPresent(mm -> adjustMolarTarget(0, computeResidual(mm, bite.molarLeft())));
    traits
        .molarRight()
        .ifPresent(mm -> adjustMolarTarget(1, computeResidual(mm, bite.molarRight())));
  }

  private void adjustMolarTarget(int side, double residual) {
    molarCorrections[side] = Math.clamp(molarCorrections[side] + residual, -1.5, 1.5);
  }

  private static double computeResidual(double requested, @Nullable Double measured) {
    return requested - Objects.requireNonNullElse(measured, requested);
  }

  private List<PlacedTooth> setUpLowerArch() {
    List<PlacedTooth> teeth = new ArrayList<>();
    // Lower incisors are retroclined with a reverse overjet, and proclined with a large overjet.
    double torque = anatomy.torque() + 0.015 * Math.clamp(traits.overjet() - 3, -8, 4) - 0.07;
    QuadrantSetup.ToothPlacer placer =
        (toothSpec, arcLength, crowding) ->
            toothSpec.placeOnLine(
                lowerLine,
                arcLength,
                getCurveOfSpeeHeight(arcLength),
                crowding,
                getRotationSd(),
                torque * getAnteriorWeight(toothSpec));
    for (int side : new int[] {-1, 1}) {
      var quadrant =
          new QuadrantSetup(
              getQuadrantTeeth(Jaw.LOWER, side), lowerLine, traits.midline() / 2, placer);
      teeth.addAll(quadrant.arrangeWithSpace(traits.lowerSpace() / 2).teeth());
    }
    return teeth;
  }

  /** The height of the lower tips: a curve of Spee, which is deeper in a deep bite. */
  private double getCurveOfSpeeHeight(double arcLength) {
    double depth = Math.clamp(0.5 + 0.3 * traits.overbite(), 0, 3);
    double fromMolar = Math.abs(arcLength) / anatomy.archSize() - 35;
    return fromMolar < 0
        ? depth * SdfMath.smoothstep(0, -32, fromMolar)
        : 0.005 * fromMolar * fromMolar;
  }

  private VirtualDentition setUpOcclusion(List<PlacedTooth> lower) {
    OcclusionLine line =
        lowerLine.offsetBuccally((arcLength, forward) ->
            SdfMath.lerp(
                getBuccalOverjet(arcLength), overjet, SdfMath.smoothstep(0.3, 1.02, forward)));
    double torque =
        anatomy.torque() + 0.02 * Math.clamp(traits.overjet() - 5, -3, 5) - uprighting - 0.06;
    QuadrantSetup.ToothPlacer placer =
        (toothSpec, arcLength, crowding) ->
            toothSpec.placeOnLine(
                line,
                arcLength,
                getCurveOfSpeeHeight(arcLength) - getTargetOverlap(toothSpec, crowding),
                crowding,
                getRotationSd(),
                torque * getAnteriorWeight(toothSpec));
    List<PlacedTooth> antagonists = lower.stream().filter(this::isPresent).toList();
    List<PlacedTooth> upper = new ArrayList<>();
    for (int side : new int[] {-1, 1}) {
      var quadrant =
          new QuadrantSetup(
              getQuadrantTeeth(Jaw.UPPER, side), line, traits.midline() / 2 - midline, placer);
      List<PlacedTooth> row = setUpUpperQuadrant(quadrant, side, lower).teeth();
      upper.addAll(side < 0 ? row.reversed() : row);
    }
    List<PlacedTooth> allTeeth = new ArrayList<>(lower);
    allTeeth.addAll(seatUpperTeeth(upper, antagonists));
    return new VirtualDentition(
        allTeeth.stream().filter(this::isPresent).toList(),
        allTeeth.stream().filter(tooth -> !isPresent(tooth)).toList(),
        anatomy.textureSeed());
  }

  private QuadrantSetup.ToothRow setUpUpperQuadrant(
      QuadrantSetup quadrant, int side, List<PlacedTooth> lower) {
    Optional<Double> requested = side > 0 ? traits.molarRight() : traits.molarLeft();
    Optional<PlacedTooth> molar = findFirstMolar(lower, side > 0 ? 46 : 36);
    int fdi = side > 0 ? 16 : 26;
    if (requested.isEmpty() || molar.isEmpty() || traits.closed().contains(fdi)) {
      return quadrant.arrangeWithSpace(traits.upperSpace() / 2);
    }
    Vec3 groove = molar.get().getLandmark(Landmark.BUCCAL_GROOVE);
    Vec3 mesial = lowerLine.getTangent(35 * side).times(-side);
    double targetOffset = requested.get() + molarCorrections[(side + 1) / 2];
    return quadrant.solveByBisection(row -> {
      Vec3 cusp = findFirstMolar(row.teeth(), fdi).orElseThrow().getLandmark(Landmark.BUCCAL_CUSP);
      return targetOffset - cusp.minus(groove).dot(mesial);
    });
  }

  private static Optional<PlacedTooth> findFirstMolar(List<PlacedTooth> teeth, int fdi) {
    return teeth.stream().filter(tooth -> tooth.getFdi() == fdi).findFirst();
  }

  /** The target depth of an upper tooth's tip past the lower line of occlusion. */
  private double getTargetOverlap(ToothSetupSpec toothSpec, double crowding) {
    return switch (toothSpec.getToothType()) {
      case 1 -> overbite;
      case 2 -> overbite - 0.6;
      case 3 -> 0.55 * overbite + 0.9 - 2.2 * crowding;
      case 4 -> Math.min(1.5, 1.5 + 0.5 * overbite);
      default -> 1.5;
    };
  }

  /** Lowers the upper teeth, given in order along the arch, into contact with their antagonists. */
  private static List<PlacedTooth> seatUpperTeeth(
      List<PlacedTooth> upper, List<PlacedTooth> lower) {
    double[] lifts = new double[upper.size()];
    for (int i = 0; i < lifts.length; i++) {
      PlacedTooth tooth = upper.get(i);
      lifts[i] =
          findContactLift(tooth, lower, Fdi.isAnterior(tooth.getFdi()) ? 0 : 1.5 - INTERCUSPATION);
    }
    List<PlacedTooth> seatedTeeth = new ArrayList<>();
    for (int i = 0; i < lifts.length; i++) {
      // Adjacent teeth limit a tooth's overeruption.
      boolean isIncisor = Fdi.type(upper.get(i).getFdi()) <= 2;
      double lift = lifts[i];
      for (int other = Math.max(0, i - 1); other <= Math.min(lifts.length - 1, i + 1); other++) {
        if (isIncisor == Fdi.type(upper.get(other).getFdi()) <= 2) {
          lift = Math.max(lift, lifts[other] - getMaxOvereruption(upper.get(i), upper.get(other)));
        }
      }
      seatedTeeth.add(upper.get(i).translateBy(Vec3.Z.times(lift)));
    }
    return seatedTeeth;
  }

  /** The maximum overeruption of a tooth relative to a neighbour. */
  private static double getMaxOvereruption(PlacedTooth tooth, PlacedTooth neighbour) {
    boolean bothCentralIncisors =
        Fdi.type(tooth.getFdi()) == 1 && Fdi.type(neighbour.getFdi()) == 1;
    return bothCentralIncisors ? 0.4 : Fdi.isAnterior(neighbour.getFdi()) ? 1.5 : 0.8;
  }

  /**
   * The vertical offset at which a descending tooth first makes contact; at least {@code minLift}.
   */
  private static double findContactLift(
      PlacedTooth tooth, List<PlacedTooth> lower, double minLift) {
    double collisionFreeLift = 9;
    double lift = collisionFreeLift;
    for (int step = 0; step < 40; step++) {
      PlacedTooth lifted = tooth.translateBy(Vec3.Z.times(lift));
      double gap = PlacedTooth.MAX_CLEARANCE_MM;
      for (PlacedTooth other : lower) {
        gap =
            Math.min(gap, Math.min(lifted.computeClearance(other), other.computeClearance(lifted)));
      }
      if (gap < 0) {
        lift = (lift + collisionFreeLift) / 2;
      } else if (gap < CONTACT_TOLERANCE_MM || lift <= minLift) {
        return lift;
      } else {
        collisionFreeLift = lift;
        lift = Math.max(minLift, lift - gap);
      }
    }
    return collisionFreeLift;
  }

  private double getBuccalOverjet(double arcLength) {
    boolean right = arcLength > 0;
    return switch (traits.crossbite()) {
      case NONE -> NORMAL_BUCCAL_OVERJET;
      case BOTH -> CROSSBITE_BUCCAL_OVERJET;
      case RIGHT -> right ? CROSSBITE_BUCCAL_OVERJET : NORMAL_BUCCAL_OVERJET;
      case LEFT -> right ? NORMAL_BUCCAL_OVERJET : CROSSBITE_BUCCAL_OVERJET;
      case SCISSOR_RIGHT -> right ? getScissorBiteOverjet(arcLength) : NORMAL_BUCCAL_OVERJET;
      case SCISSOR_LEFT -> right ? NORMAL_BUCCAL_OVERJET : getScissorBiteOverjet(arcLength);
    };
  }

  private static double getScissorBiteOverjet(double arcLength) {
    return SdfMath.lerp(
        NORMAL_BUCCAL_OVERJET,
        SCISSOR_BITE_BUCCAL_OVERJET,
        SdfMath.smoothstep(4, 36, Math.abs(arcLength)));
  }

  private static double getAnteriorWeight(ToothSetupSpec toothSpec) {
    return toothSpec.getToothType() <= 2 ? 1 : toothSpec.getToothType() == 3 ? 0.4 : 0;
  }

  private double getRotationSd() {
    return Math.toRadians(traits.rotations());
  }

  private boolean isPresent(PlacedTooth tooth) {
    return !traits.missing().contains(tooth.getFdi());
  }

  private List<ToothSetupSpec> getQuadrantTeeth(Jaw jaw, int side) {
    return anatomy.toothSpecs().stream()
        .filter(
            toothSpec -> Fdi.jaw(toothSpec.geometry().fdi()) == jaw && toothSpec.getSide() == side)
        .filter(toothSpec -> !traits.closed().contains(toothSpec.geometry().fdi()))
        .toList();
  }
}
