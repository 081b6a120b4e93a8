package cuspid.data;

import java.util.List;
import java.util.Optional;

/**
 * The teeth that were detected in a volume, sorted by FDI number.
 *
 * @param headDown whether the anatomy contradicts the header's superior direction
 * @param backToFront whether the anatomy contradicts the header's anterior direction
 */
public record DetectedTeeth(List<DetectedTooth> teeth, boolean headDown, boolean backToFront) {
  public static final DetectedTeeth NONE = new DetectedTeeth(List.of(), false, false);

  public Optional<DetectedTooth> findTooth(int fdi) {
    return teeth.stream().filter(tooth -> tooth.fdi() == fdi).findFirst();
  }

  /**
   * Whether the header was contradicted. Left and right may then be swapped, because the anatomy
   * cannot distinguish a rotated volume from a mirrored one.
   */
  public boolean isReoriented() {
    return headDown || backToFront;
  }
}
