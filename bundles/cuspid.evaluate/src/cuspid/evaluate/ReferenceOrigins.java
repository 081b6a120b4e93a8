package cuspid.evaluate;

import cuspid.data.Case;
import cuspid.data.LabelProvenance;
import cuspid.data.Segmentation;
import cuspid.data.ToothLabels;
import cuspid.findings.ReportFormat;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Counts the cases of a reference by who or what made its labels. */
final class ReferenceOrigins {
  private final Map<Origin, Set<String>> caseIdsByOrigin = new LinkedHashMap<>();

  /** The provenance of one set of labels, and whether they replaced the scan's own. */
  record Origin(LabelProvenance provenance, boolean isReplacement) {
    static Origin of(Segmentation labels) {
      return new Origin(
          labels.provenance(), labels instanceof ToothLabels teeth && teeth.replaced() != null);
    }

    private String getDescription() {
      return (provenance.isKnown() ? "" : "of ")
          + provenance.getDescription()
          + (isReplacement ? ", as a correction that replaced the original reference" : "");
    }
  }

  void addCase(Case subject, Origin origin) {
    caseIdsByOrigin.computeIfAbsent(origin, _ -> new HashSet<>()).add(subject.id());
  }

  /** Returns one sentence per origin; {@code noun} names a case, such as {@code scan}. */
  String describeAll(String noun) {
    return describeOrigins(noun, _ -> true);
  }

  /** Describes only the origins that bias the scores or that changed the reference. */
  String createCaveat(String noun) {
    return describeOrigins(
        noun, origin -> origin.isReplacement || origin.provenance.isDerivedFromPrediction());
  }

  private String describeOrigins(String noun, Predicate<Origin> filter) {
    return caseIdsByOrigin.entrySet().stream()
        .filter(entry -> filter.test(entry.getKey()))
        .map(entry ->
            "The reference of %s was %s%s."
                .formatted(
                    ReportFormat.formatCount(entry.getValue().size(), noun, noun + "s"),
                    entry.getKey().getDescription(),
                    entry.getKey().provenance.isDerivedFromPrediction()
                        ? ", which favours the algorithm that it came from"
                        : ""))
        .collect(Collectors.joining(" "));
  }
}
