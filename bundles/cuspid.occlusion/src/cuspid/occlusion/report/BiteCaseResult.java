package cuspid.occlusion.report;

import cuspid.api.Result;
import cuspid.data.Case;
import cuspid.occlusion.BiteAnalysis;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A case's analysis, if it succeeded.
 *
 * @param notes start with the failure reason if there is no analysis
 */
record BiteCaseResult(Case subject, Optional<BiteAnalysis> analysis, List<String> notes) {
  /**
   * Includes the notes of all upstream stages, since a warning about a scan also applies to its
   * measurements.
   */
  static BiteCaseResult of(Case subject, Result<BiteAnalysis> result) {
    return new BiteCaseResult(
        subject,
        result.failure().isEmpty() ? Optional.of(result.value()) : Optional.empty(),
        Stream.concat(
                result.failure().stream(),
                result.stages().stream().flatMap(stage -> stage.notes().stream()))
            .distinct()
            .toList());
  }
}
