package cuspid.multihead;

import cuspid.data.BiteClasses;
import cuspid.data.BiteMeasures;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One bite, rendered for training.
 *
 * @param hash the bite's content hash
 * @param syntheticLabels whether no class came from a reference, so that the labels count as
 *     simulated
 * @param occlusions the original occlusion, followed by any synthetic jaw relations
 */
record RenderedBite(
    String hash,
    boolean syntheticLabels,
    MultiViewRenderer renderer,
    List<RenderedOcclusion> occlusions) {
  /** The views of one jaw relation, with its ground truth. */
  record RenderedOcclusion(
      Map<CameraView, int[]> views, BiteClasses classes, @Nullable BiteMeasures measures) {}

  long getSizeInBytes() {
    return occlusions.stream()
        .flatMap(occlusion -> occlusion.views.values().stream())
        .mapToLong(view -> 4L * view.length)
        .sum();
  }
}
