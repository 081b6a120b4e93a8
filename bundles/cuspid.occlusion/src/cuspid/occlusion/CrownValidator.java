package cuspid.occlusion;

import cuspid.data.Fdi;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Tooth;
import cuspid.dental.arch.ArchCurve;
import java.util.Locale;
import java.util.Optional;

/** Excludes from measurement any crown that is implausible for its FDI number. */
final class CrownValidator {
  /**
   * The minimum and maximum ratio to the mean width, by tooth type. Lateral incisors may be
   * peg-shaped.
   */
  private static final double[] MIN_WIDTH_RATIOS = {0.65, 0.5, 0.65, 0.65, 0.65, 0.78, 0.65, 0.6};

  private static final double[] MAX_WIDTH_RATIOS = {1.5, 1.5, 1.4, 1.35, 1.35, 1.4, 1.45, 1.55};

  private CrownValidator() {}

  /** The reason to exclude a crown, given its landmarks in millimetres. */
  static Optional<String> findExclusionReason(
      Landmarks landmarks, Tooth tooth, double minConfidence) {
    int fdi = tooth.fdi();
    if (tooth.confidence() < minConfidence) {
      return formatReason(fdi, "its number is unsure (confidence %.2f)", tooth.confidence());
    }
    double width = measureWidth(landmarks, fdi);
    if (width < MIN_WIDTH_RATIOS[Fdi.type(fdi) - 1] * getMeanWidth(fdi)) {
      return formatReason(
          fdi, "at %.1f mm it is too narrow: part of a crown, or another tooth", width);
    }
    if (isTooWide(landmarks, fdi)) {
      return formatReason(
          fdi, "at %.1f mm it is too wide: a primary molar, another tooth, or two", width);
    }
    return Optional.empty();
  }

  static boolean isTooWide(Landmarks landmarks, int fdi) {
    return measureWidth(landmarks, fdi) > MAX_WIDTH_RATIOS[Fdi.type(fdi) - 1] * getMeanWidth(fdi);
  }

  private static double measureWidth(Landmarks landmarks, int fdi) {
    return landmarks
        .find(fdi, Landmark.MESIAL_CONTACT)
        .flatMap(mesial -> landmarks.find(fdi, Landmark.DISTAL_CONTACT).map(mesial::distance))
        .orElse(0.0);
  }

  private static double getMeanWidth(int fdi) {
    return ArchCurve.getMeanToothWidth(Fdi.jaw(fdi), Fdi.position(fdi));
  }

  private static Optional<String> formatReason(int fdi, String reason, double value) {
    return Optional.of(
        "tooth " + fdi + " is left out, as " + String.format(Locale.ROOT, reason, value));
  }
}
