package cuspid.findings;

import cuspid.data.Case;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Finds cases with the same content under several names. Statistics count the first of them, and
 * take the patients that they name for one patient. Not thread-safe.
 */
public final class DistinctCases {
  private static final int MAX_LISTED_COPIES = 5;

  private final Map<String, Case> originalsByContent = new HashMap<>();
  private final Map<String, String> originalIdsByCopyId = new LinkedHashMap<>();
  private final Map<String, String> parentKeys = new HashMap<>();

  /** Registers a case, and returns false if an earlier one has the same {@code contentKey}. */
  public boolean addCase(Case subject, String contentKey) {
    Case original =
        contentKey.isEmpty() ? null : originalsByContent.putIfAbsent(contentKey, subject);
    if (original == null) {
      return true;
    }
    originalIdsByCopyId.put(subject.id(), original.id());
    String copyKey = getPatientKey(subject);
    String originalKey = getPatientKey(original);
    if (!copyKey.equals(originalKey)) {
      parentKeys.put(copyKey, originalKey);
    }
    return false;
  }

  /** Returns the key of the patient of {@code subject}, which is final once all cases are added. */
  public String getPatientKey(Case subject) {
    // Patient ids are unique only within a data set.
    String key =
        subject.patient() == null
            ? "case " + subject.id()
            : "patient " + subject.dataSet() + "/" + subject.patient();
    for (String parent = parentKeys.get(key); parent != null; parent = parentKeys.get(key)) {
      key = parent;
    }
    return key;
  }

  /** Returns the id of the case that {@code subject} is a copy of; empty if there is none. */
  public String getOriginalId(Case subject) {
    return originalIdsByCopyId.getOrDefault(subject.id(), "");
  }

  /** Returns the sentence that discloses the copies; empty if there are none. */
  public Optional<String> describeCopies() {
    int copyCount = originalIdsByCopyId.size();
    if (copyCount == 0) {
      return Optional.empty();
    }
    String examples =
        originalIdsByCopyId.entrySet().stream()
            .limit(MAX_LISTED_COPIES)
            .map(copy -> copy.getKey() + " of " + copy.getValue())
            .collect(Collectors.joining(", ", "", copyCount > MAX_LISTED_COPIES ? ", …" : ""));
    return Optional.of(
        ReportFormat.formatCount(
                copyCount, "further case is a duplicate", "further cases are duplicates")
            + " ("
            + examples
            + "). Identical cases count once in the statistics, and as one patient.");
  }
}
