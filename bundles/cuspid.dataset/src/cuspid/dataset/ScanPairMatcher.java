package cuspid.dataset;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.io.InputFiles;
import cuspid.io.NamedColumnTable;
import cuspid.io.ZipArchive;
import cuspid.io.labels.ScanNameParser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Matches upper with lower scans: two files form a pair if their paths differ only in the jaw. */
public final class ScanPairMatcher {
  /** The candidate scans of one bite. A valid pair has exactly one scan per jaw. */
  public record ScanPair(
      Case subject, List<ScanCohort.ScanEntry> upper, List<ScanCohort.ScanEntry> lower) {
    public ScanCohort.ScanEntry getScan(Jaw jaw) {
      List<ScanCohort.ScanEntry> candidates = jaw == Jaw.UPPER ? upper : lower;
      if (candidates.isEmpty()) {
        throw new CuspidException(
            "there is no " + jaw.label() + " scan matching " + getEntries().getFirst().meshFile());
      }
      if (candidates.size() > 1) {
        throw new CuspidException(
            candidates.getFirst().meshFile()
                + " and "
                + candidates.getLast().meshFile()
                + " both match the "
                + jaw.label()
                + " scan of this pair; keep one");
      }
      return candidates.getFirst();
    }

    public List<ScanCohort.ScanEntry> getEntries() {
      return Stream.concat(upper.stream(), lower.stream()).toList();
    }
  }

  private ScanPairMatcher() {}

  /** Pairs two explicitly specified files, regardless of their names. */
  public static ScanPair createPair(Path upper, Path lower) {
    List<ScanCohort.ScanEntry> upperScans = discoverScans(upper, Jaw.UPPER);
    List<ScanCohort.ScanEntry> lowerScans = discoverScans(lower, Jaw.LOWER);
    if (upperScans.isEmpty() || lowerScans.isEmpty()) {
      throw new CuspidException((upperScans.isEmpty() ? upper : lower) + " is not a scan file");
    }
    String id =
        CaseIdGenerator.assignIds(List.of(toPairKey(upper))).getOrDefault(toPairKey(upper), "bite");
    Case firstCase = upperScans.getFirst().subject();
    // A pair with one real scan counts as real, so that no simulated model classifies it.
    String dataSet =
        (firstCase.isSimulated() ? lowerScans.getFirst().subject() : firstCase).dataSet();
    return new ScanPair(
        new Case(id, firstCase.patient(), dataSet, Map.of(), firstCase.timePoint()),
        upperScans,
        lowerScans);
  }

  /** An archive of several scans contributes those whose names specify {@code jaw}. */
  private static List<ScanCohort.ScanEntry> discoverScans(Path file, Jaw jaw) {
    List<ScanCohort.ScanEntry> scans = ScanCohort.discover(List.of(file)).entries();
    if (!ZipArchive.isArchive(file) || scans.size() < 2) {
      return scans;
    }
    List<ScanCohort.ScanEntry> scansOfJaw = filterByJaw(scans, jaw);
    if (scansOfJaw.isEmpty()) {
      throw new CuspidException(
          file + " contains several scans, and none has " + jaw.label() + " in its name");
    }
    return scansOfJaw;
  }

  /** Returns the pairs among the scans whose file or directory name specifies a jaw. */
  public static List<ScanPair> matchPairs(ScanCohort cohort) {
    Map<String, List<ScanCohort.ScanEntry>> entriesByKey = new LinkedHashMap<>();
    for (ScanCohort.ScanEntry entry : cohort.entries()) {
      if (ScanNameParser.inferJaw(entry.meshFile()) != null) {
        String pairKey = NamedColumnTable.foldCase(toPairKey(entry.meshFile()).toString());
        entriesByKey.computeIfAbsent(pairKey, _ -> new ArrayList<>()).add(entry);
      }
    }
    Map<Path, String> ids =
        CaseIdGenerator.assignIds(
            entriesByKey.values().stream()
                .map(pairEntries -> toPairKey(pairEntries.getFirst().meshFile()))
                .toList());
    List<ScanPair> pairs = new ArrayList<>();
    for (List<ScanCohort.ScanEntry> pairEntries : entriesByKey.values()) {
      Case firstCase = pairEntries.getFirst().subject();
      Path pairKey = toPairKey(pairEntries.getFirst().meshFile());
      String id = ids.getOrDefault(pairKey, firstCase.id());
      // In A/before and B/before, the parent directory name is not a patient id.
      String patient = id.equals(InputFiles.getStem(pairKey)) ? firstCase.patient() : null;
      pairs.add(
          new ScanPair(
              new Case(id, patient, firstCase.dataSet(), Map.of(), firstCase.timePoint()),
              filterByJaw(pairEntries, Jaw.UPPER),
              filterByJaw(pairEntries, Jaw.LOWER)));
    }
    return pairs;
  }

  private static List<ScanCohort.ScanEntry> filterByJaw(
      List<ScanCohort.ScanEntry> entries, Jaw jaw) {
    return entries.stream()
        .filter(entry -> ScanNameParser.inferJaw(entry.meshFile()) == jaw)
        .toList();
  }

  /** Returns the path without jaw tokens, and with the same extension for all formats. */
  private static Path toPairKey(Path file) {
    Path absolutePath = file.toAbsolutePath().normalize();
    Path pairKey = Objects.requireNonNull(absolutePath.getRoot());
    for (int i = 0; i < absolutePath.getNameCount() - 1; i++) {
      String directoryName = ZipArchive.toDirectoryName(absolutePath.getName(i).toString());
      pairKey =
          pairKey.resolve(
              ScanNameParser.parseJaw(directoryName) == null
                  ? directoryName
                  : ScanNameParser.removeJawTokens(directoryName));
    }
    pairKey =
        pairKey.resolve(ScanNameParser.removeJawTokens(ScanNameParser.getScanStem(absolutePath)));
    return pairKey.resolveSibling(
        Objects.requireNonNullElse(pairKey.getFileName(), "bite") + ".pair");
  }
}
