package cuspid.dental.bite;

import cuspid.data.Landmark;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Measures the incisor relationship: overjet, overbite and midline deviation. */
final class IncisorRelationship {
  private static final List<Landmark> LABIAL_LINE =
      List.of(Landmark.BUCCAL_SHOULDER, Landmark.BUCCAL_CENTRE, Landmark.BUCCAL_MARGIN);

  /** The fraction of its width, to either side, over which an incisor's labial surface is flat. */
  private static final double FLAT_WIDTH_FRACTION = 0.35;

  private final OcclusalFrameLandmarks arches;

  /** Each lower incisor near either end of its edge, from the patient's left to the right. */
  private final List<LowerIncisor> lowerIncisors = new ArrayList<>();

  /** An incisal edge, and points along the midline of the labial surface. */
  private record LowerIncisor(Vec3 edge, List<Vec3> labialProfile) {
    /**
     * The y of the labial surface at height {@code z}; above the shoulder the surface is treated as
     * vertical.
     */
    double getLabialY(double z) {
      return interpolateLinearly(labialProfile.reversed(), Vec3::z, Vec3::y, z);
    }

    LowerIncisor translateBy(Vec3 offset) {
      return new LowerIncisor(edge.plus(offset), labialProfile.stream().map(offset::plus).toList());
    }

    double getCrownHeight() {
      return edge.distance(labialProfile.getLast());
    }
  }

  IncisorRelationship(OcclusalFrameLandmarks arches) {
    this.arches = arches;
    for (int fdi : List.of(32, 31, 41, 42)) {
      List<Vec3> labialProfile =
          LABIAL_LINE.stream()
              .flatMap(location -> arches.findLandmark(fdi, location).stream())
              .toList();
      if (labialProfile.size() == LABIAL_LINE.size()) {
        Vec3 lateralOffset = getMesiodistalVector(fdi).times(FLAT_WIDTH_FRACTION);
        arches
            .findLandmark(fdi, Landmark.INCISAL_EDGE)
            .map(edge -> new LowerIncisor(edge, labialProfile))
            .ifPresent(tooth ->
                lowerIncisors.addAll(
                    List.of(
                        tooth.translateBy(lateralOffset),
                        tooth.translateBy(lateralOffset.times(-1)))));
      }
    }
    lowerIncisors.sort(Comparator.comparingDouble(tooth -> tooth.edge().x()));
  }

  /**
   * The sagittal distance from the most prominent upper edge to the lower labial surface at its
   * height.
   */
  Optional<Double> computeOverjet() {
    return findMostProminentEdge().map(this::computePenalisedOverjet);
  }

  Optional<Vec3> findMostProminentEdge() {
    return getIncisalEdges(12, 11, 21, 22).stream()
        .max(Comparator.comparingDouble(this::computePenalisedOverjet));
  }

  /**
   * An edge's overjet, minus a multiple of its distance behind the most anterior edge. Of two
   * equally prominent edges the larger overjet is thus used, and the measurement is continuous in
   * the landmarks.
   */
  private double computePenalisedOverjet(Vec3 edge) {
    double maxY = getIncisalEdges(12, 11, 21, 22).stream().mapToDouble(Vec3::y).max().orElseThrow();
    return edge.y()
        - interpolateAntagonist(edge, tooth -> tooth.getLabialY(edge.z()))
        - 3 * (maxY - edge.y());
  }

  /** The vertical overlap, as the mean over the upper central incisors. */
  Optional<Double> computeOverbite() {
    return averageOverCentralIncisors(
        edge -> interpolateAntagonist(edge, tooth -> tooth.edge().z()) - edge.z());
  }

  /** The height of the lower crowns that the overbite covers. */
  Optional<Double> computeLowerCrownHeight() {
    return averageOverCentralIncisors(
        edge -> interpolateAntagonist(edge, LowerIncisor::getCrownHeight));
  }

  Optional<Double> computeMidlineDeviation() {
    return computeMidlineX(31, 41)
        .flatMap(lowerX -> computeMidlineX(11, 21).map(upperX -> lowerX - upperX));
  }

  private Vec3 getMesiodistalVector(int fdi) {
    return arches
        .findProjectedLandmark(fdi, Landmark.MESIAL_CONTACT)
        .flatMap(
            mesial -> arches.findProjectedLandmark(fdi, Landmark.DISTAL_CONTACT).map(mesial::minus))
        .orElse(Vec3.ZERO);
  }

  private Optional<Double> computeMidlineX(int firstFdi, int secondFdi) {
    return arches
        .findLandmark(firstFdi, Landmark.MESIAL_CONTACT)
        .flatMap(a ->
            arches.findLandmark(secondFdi, Landmark.MESIAL_CONTACT).map(b -> (a.x() + b.x()) / 2));
  }

  Optional<Double> averageOverCentralIncisors(ToDoubleFunction<Vec3> measure) {
    List<Vec3> edges = getIncisalEdges(11, 21);
    return edges.isEmpty()
        ? Optional.empty()
        : Optional.of(edges.stream().mapToDouble(measure).sum() / edges.size());
  }

  /** The edges of these upper incisors; empty if there is no lower incisor. */
  private List<Vec3> getIncisalEdges(Integer... teeth) {
    return lowerIncisors.isEmpty()
        ? List.of()
        : Stream.of(teeth)
            .flatMap(t -> arches.findLandmark(t, Landmark.INCISAL_EDGE).stream())
            .toList();
  }

  /**
   * Interpolates between adjacent lower incisors, so that measurements are continuous in the jaw
   * position.
   */
  private double interpolateAntagonist(Vec3 edge, ToDoubleFunction<LowerIncisor> measure) {
    return interpolateLinearly(lowerIncisors, tooth -> tooth.edge().x(), measure, edge.x());
  }

  private static <T> double interpolateLinearly(
      List<T> sortedItems,
      ToDoubleFunction<T> coordinate,
      ToDoubleFunction<T> value,
      double location) {
    T previous = sortedItems.getFirst();
    for (T item : sortedItems) {
      double from = coordinate.applyAsDouble(previous);
      double to = coordinate.applyAsDouble(item);
      if (location <= to) {
        double fraction = to > from ? (location - from) / (to - from) : 1;
        return value.applyAsDouble(previous) * (1 - fraction)
            + value.applyAsDouble(item) * fraction;
      }
      previous = item;
    }
    return value.applyAsDouble(previous);
  }
}
