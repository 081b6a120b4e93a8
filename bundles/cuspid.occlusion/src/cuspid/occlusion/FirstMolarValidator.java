package cuspid.occlusion;

import cuspid.data.Fdi;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Detects when the crown numbered as a first molar may be the second molar, after loss of the
 * first. The two are too similar in size to distinguish, so the adjacent teeth are used.
 *
 * @param landmarks those of all the jaw's crowns, including excluded ones
 */
record FirstMolarValidator(ToothLabels labels, Landmarks landmarks) {
  /** A larger gap is not ordinary interdental spacing. */
  private static final double MAX_SPACING_MM = 4;

  private static final String EXCLUSION_FORMAT =
      "tooth %s is left out, as it may be the second molar: %s (if it is the first, set trust_molars)";

  /** The reason why a crown numbered as a first molar may be misnumbered; empty for other teeth. */
  Optional<String> findExclusionReason(int fdi) {
    if (Fdi.type(fdi) != 6) {
      return Optional.empty();
    }
    return checkMesialNeighbour(fdi)
        .or(() -> checkSolitaryMolar(fdi))
        .map(reason -> EXCLUSION_FORMAT.formatted(Integer.toString(fdi), reason));
  }

  private Optional<String> checkMesialNeighbour(int molar) {
    // A primary second molar, such as 55 mesial to 16, occupies the premolar's position.
    if (labels.tooth(molar + 39).isPresent()) {
      return Optional.empty();
    }
    double missingTeethWidth = 0;
    for (int fdi = molar - 1; Fdi.type(fdi) >= 3; fdi--) {
      Optional<Vec3> neighbourDistalContact = landmarks.find(fdi, Landmark.DISTAL_CONTACT);
      if (neighbourDistalContact.isPresent()) {
        return Fdi.type(fdi) >= 4 && CrownValidator.isTooWide(landmarks, fdi)
            ? Optional.of("the crown in front of it, " + fdi + ", has a molar's width")
            : checkMesialGap(molar, neighbourDistalContact.get(), missingTeethWidth);
      }
      missingTeethWidth += ArchCurve.getMeanToothWidth(Fdi.jaw(fdi), Fdi.position(fdi));
    }
    return Optional.empty();
  }

  /** Missing premolars explain a gap only if a second molar shows that no molar is missing. */
  private Optional<String> checkMesialGap(
      int molar, Vec3 neighbourDistalContact, double missingTeethWidth) {
    double maxGap = MAX_SPACING_MM + (countMolars(molar) > 1 ? missingTeethWidth : 0);
    return landmarks
        .find(molar, Landmark.MESIAL_CONTACT)
        .flatMap(mesialContact ->
            landmarks
                .find(molar, Landmark.DISTAL_CONTACT)
                .map(distalContact ->
                    neighbourDistalContact
                        .minus(mesialContact)
                        .dot(mesialContact.minus(distalContact).unit())))
        .filter(gap -> gap > maxGap)
        .map(gap -> String.format(Locale.ROOT, "a gap of %.1f mm lies in front of it", gap));
  }

  private Optional<String> checkSolitaryMolar(int molar) {
    return countMolars(molar) == 1 && countMolars(Fdi.getContralateral(molar)) > 1
        ? Optional.of("it is the only molar on its side, and the other side has more")
        : Optional.empty();
  }

  private long countMolars(int firstMolar) {
    return IntStream.rangeClosed(firstMolar, firstMolar + 2)
        .filter(f -> labels.tooth(f).isPresent())
        .count();
  }
}
