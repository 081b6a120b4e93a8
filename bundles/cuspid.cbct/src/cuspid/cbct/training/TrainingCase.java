package cuspid.cbct.training;

import cuspid.data.Case;
import cuspid.synthesis.AnatomyMap;
import cuspid.synthesis.RealVolume;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A label map, with its grey values if it has any.
 *
 * @param hash of the volume if there is one, and otherwise of the label map
 */
record TrainingCase(Case subject, String hash, AnatomyMap anatomy, @Nullable Image image) {
  /**
   * The grey values of a case.
   *
   * @param predicted whether its labels are a model's, which no person has corrected
   * @param loader reads the case again at full resolution
   */
  record Image(RealVolume patches, boolean predicted, Supplier<LabelledVolume> loader) {}

  boolean hasRealAnatomy() {
    return !subject.isSimulated() && !subject.isSimulationUnverified();
  }

  /** Whether it has a real patient's grey values, with labels that can serve as a reference. */
  boolean isReference() {
    return hasRealAnatomy() && image != null && !image.predicted;
  }
}
