package cuspid.data;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The landmarks of the teeth of one jaw, or of both jaws in one frame, in millimetres. */
public record Landmarks(List<Crown> teeth) {
  /**
   * One tooth's landmarks, sorted. Any may be absent.
   *
   * @param confidences from 0 to 1, for those points whose detector gives one
   */
  public record Crown(int fdi, Map<Landmark, Vec3> points, Map<Landmark, Double> confidences) {
    public Crown {
      for (var entry : confidences.entrySet()) {
        if (!points.containsKey(entry.getKey())) {
          throw new CuspidException(
              "landmark '%s' of tooth %d has a confidence but no point"
                  .formatted(entry.getKey(), fdi));
        }
        if (!(entry.getValue() >= 0 && entry.getValue() <= 1)) {
          throw new CuspidException(
              "landmark '%s' of tooth %d has confidence %s, expected 0 to 1"
                  .formatted(entry.getKey(), fdi, entry.getValue()));
        }
      }
      points = Collections.unmodifiableNavigableMap(new TreeMap<>(points));
      confidences = Collections.unmodifiableNavigableMap(new TreeMap<>(confidences));
    }

    /** Points without confidences, such as ground truth. */
    public Crown(int fdi, Map<Landmark, Vec3> points) {
      this(fdi, points, Map.of());
    }
  }

  public Landmarks {
    teeth = List.copyOf(teeth);
  }

  public Optional<Vec3> find(int fdi, Landmark landmark) {
    return teeth.stream()
        .filter(tooth -> tooth.fdi() == fdi)
        .findFirst()
        .map(tooth -> tooth.points().get(landmark));
  }
}
