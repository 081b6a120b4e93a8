package cuspid.data;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/**
 * Both jaws in occlusion. Their files share one coordinate system, and both scans are oriented.
 *
 * @param frame from the files' coordinates to millimetres: x to the patient's right, y anterior and
 *     z superior, with the origin at the centroid of the crowns
 * @param labels of each segmented jaw
 */
public record Bite(Scan upper, Scan lower, Pose frame, List<ToothLabels> labels) {
  public Scan getScan(Jaw jaw) {
    return jaw == Jaw.UPPER ? upper : lower;
  }

  public Optional<ToothLabels> findLabels(Jaw jaw) {
    return labels.stream().filter(jawLabels -> jawLabels.jaw() == jaw).findFirst();
  }

  /** Returns a jaw's mesh in {@code frame}, with outward normals. */
  public Mesh getMesh(Jaw jaw) {
    Mesh mesh = getScan(jaw).mesh().transformTo(frame);
    return getScan(jaw).insideOut() ? mesh.flipWinding() : mesh;
  }

  /** Hashes the {@link Mesh#contentHash} of both jaws. */
  public String contentHash() {
    String concatenatedHashes = upper.mesh().contentHash() + lower.mesh().contentHash();
    return Sha256.of(concatenatedHashes.getBytes(StandardCharsets.UTF_8));
  }
}
