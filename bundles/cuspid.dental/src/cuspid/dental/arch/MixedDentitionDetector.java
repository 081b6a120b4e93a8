package cuspid.dental.arch;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Tooth;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Detects arches that are not the permanent dentition on which the networks were trained. */
public final class MixedDentitionDetector {
  /**
   * Median projected areas in square millimetres in 3D-IOSSeg's training split, from the central
   * incisor to the third molar.
   */
  private static final double[] UPPER_MEDIAN_AREAS = {53, 42, 50, 60, 58, 104, 94, 73};

  private static final double[] LOWER_MEDIAN_AREAS = {27, 31, 41, 50, 54, 107, 99, 72};

  /** Linear crown size relative to the median. It ranges from 0.93 to 1.16 in that split. */
  private static final double MIN_RELATIVE_SIZE = 0.8;

  private static final double MAX_RELATIVE_SIZE = 1.3;

  /**
   * An upper second primary molar has 0.8 of the next molar's area, and a permanent one 0.95 or
   * more.
   */
  private static final double MAX_PRIMARY_MOLAR_RATIO = 0.87;

  /** The maximum centre distance between a molar and its mesial neighbour when in contact. */
  private static final double MAX_CONTACT_DISTANCE_MM = 11;

  /** With fewer crowns, those truncated by the scan boundary would dominate the median. */
  private static final int MIN_TOOTH_COUNT = 5;

  private MixedDentitionDetector() {}

  /** The reason why the arch's tooth numbering is unreliable, if the crown sizes indicate one. */
  public static Optional<String> findUnreliabilityReason(LabelledArch arch) {
    List<Tooth> teeth = arch.getTeeth();
    double[] projectedAreas = new double[Fdi.LIMIT];
    teeth.forEach(tooth -> projectedAreas[tooth.fdi()] = arch.computeProjectedArea(tooth.fdi()));
    if (isMixedDentition(
            projectedAreas,
            teeth.reversed().stream().filter(t -> Fdi.position(t.fdi()) < 8).toList())
        || isMixedDentition(
            projectedAreas, teeth.stream().filter(t -> Fdi.position(t.fdi()) >= 8).toList())) {
      return Optional.of("the crowns behind its incisors look like a child's primary teeth");
    }
    double[] medianAreas = arch.jaw() == Jaw.UPPER ? UPPER_MEDIAN_AREAS : LOWER_MEDIAN_AREAS;
    double[] areaRatios =
        teeth.stream()
            .mapToInt(Tooth::fdi)
            .mapToDouble(fdi -> projectedAreas[fdi] / medianAreas[Fdi.type(fdi) - 1])
            .toArray();
    Arrays.sort(areaRatios);
    double relativeSize =
        areaRatios.length < MIN_TOOTH_COUNT ? 1 : Math.sqrt(areaRatios[areaRatios.length / 2]);
    return relativeSize >= MIN_RELATIVE_SIZE && relativeSize <= MAX_RELATIVE_SIZE
        ? Optional.empty()
        : Optional.of(
            "the crowns have %d%% of the usual size, %s"
                .formatted(
                    Math.round(100 * relativeSize),
                    relativeSize < 1
                        ? "as primary teeth or a scaled mesh would"
                        : "as a scaled mesh would"));
  }

  /**
   * A mixed dentition has one crown between the canine and the first molariform crown, as has a
   * permanent one after an extraction. But its canine is smaller than the lateral incisor, or that
   * molar is smaller than the next.
   *
   * @param projectedAreas indexed by FDI number
   * @param quadrant the quadrant's teeth, from mesial to distal
   */
  private static boolean isMixedDentition(double[] projectedAreas, List<Tooth> quadrant) {
    int[] types = quadrant.stream().mapToInt(tooth -> Fdi.type(tooth.fdi())).toArray();
    double[] areas = quadrant.stream().mapToDouble(tooth -> projectedAreas[tooth.fdi()]).toArray();
    int molarIndex = 0;
    while (molarIndex < types.length
        && types[molarIndex] < 6
        && areas[molarIndex] < LabelledArch.MAX_PREMOLAR_AREA) {
      molarIndex++;
    }
    if (molarIndex < 2
        || molarIndex == types.length
        || types[molarIndex - 2] > 3
        || quadrant.get(molarIndex).centre().distance(quadrant.get(molarIndex - 1).centre())
            > MAX_CONTACT_DISTANCE_MM) {
      return false;
    }
    return molarIndex > 2
            && types[molarIndex - 2] == 3
            && types[molarIndex - 3] == 2
            && areas[molarIndex - 2] < areas[molarIndex - 3]
        || molarIndex + 1 < types.length
            && areas[molarIndex] < MAX_PRIMARY_MOLAR_RATIO * areas[molarIndex + 1];
  }
}
