package cuspid.dataset;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.LabelProvenance;
import cuspid.data.ToothLabels;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import cuspid.io.NamedColumnTable;
import cuspid.io.ZipArchive;
import cuspid.io.labels.CorrectionFiles;
import cuspid.io.labels.LabelScheme;
import cuspid.io.labels.ScanFile;
import cuspid.io.labels.ScanNameParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scans discovered in files and directories, with their label files and patients. No mesh is
 * loaded.
 *
 * @param notes warnings for the user, such as names that matched no scan
 */
public record ScanCohort(List<ScanEntry> entries, List<String> notes) {
  public static final ScanCohort EMPTY = new ScanCohort(List.of(), List.of());

  /** Name suffix of a directory with one STL file per tooth, which discovery skips. */
  public static final String TEETH_DIRECTORY_SUFFIX = ".teeth";

  private static final int MAX_NAMES_PER_NOTE = 5;

  /** One scan. Its labels, if any, are in {@code labelFile} or embedded in {@code meshFile}. */
  public record ScanEntry(
      Case subject, Path meshFile, @Nullable Path labelFile, @Nullable Path correctionFile) {
    public ScanEntry(Case subject, Path meshFile, @Nullable Path labelFile) {
      this(subject, meshFile, labelFile, null);
    }

    /**
     * Returns the labels of {@code file}, the result of {@link #readScanFile}, or their correction.
     */
    public ToothLabels readLabels(ScanFile file, LabelScheme scheme) {
      return correctionFile == null
          ? file.requireLabels(scheme)
          : file.readCorrection(correctionFile, scheme);
    }

    public ScanFile readScanFile() {
      return ScanFile.readScanFile(
          meshFile,
          labelFile,
          subject.isMarkedSimulated() ? LabelProvenance.SIMULATED : LabelProvenance.ofPerson(null));
    }

    public List<Path> getFiles() {
      return Stream.of(ZipArchive.getPhysicalFile(meshFile), labelFile, correctionFile)
          .filter(Objects::nonNull)
          .toList();
    }

    private ScanEntry withCase(Case other) {
      return new ScanEntry(other, meshFile, labelFile, correctionFile);
    }

    private ScanEntry withId(String id) {
      return withCase(subject.withId(id));
    }

    /** Returns 0 without readable labels, 1 for a prediction, and 2 for other labels. */
    private int rankLabels(LabelScheme scheme) {
      try {
        return readScanFile()
            .findLabels(scheme)
            .map(labels -> labels.provenance().isPrediction() ? 1 : 2)
            .orElse(0);
      } catch (CuspidException unreadable) {
        return 0;
      }
    }

    private Stream<String> getAliases() {
      return Stream.of(
              subject.id(), ScanNameParser.getScanStem(meshFile), InputFiles.getFileName(meshFile))
          .map(NamedColumnTable::foldCase);
    }
  }

  /**
   * Searches directories recursively, skipping hidden directories and nested output directories of
   * runs.
   */
  public static ScanCohort discover(List<Path> paths) {
    ScanDiscovery search = new ScanDiscovery();
    paths.forEach(search::addPath);
    List<Path> meshFiles = List.copyOf(search.rootsByScan.keySet());
    Map<Path, String> ids = CaseIdGenerator.assignIds(meshFiles);
    Map<String, List<Path>> meshesByStem = groupByStem(meshFiles);
    Map<String, List<Path>> labelsByStem = groupByStem(search.labelFiles);
    List<ScanEntry> entries = new ArrayList<>();
    search.rootsByScan.forEach((meshFile, root) -> {
      String stem = NamedColumnTable.foldCase(ScanNameParser.getScanStem(meshFile));
      boolean uniqueStem = meshesByStem.getOrDefault(stem, List.of()).size() == 1;
      Path labelFile =
          findLabelFile(meshFile, labelsByStem.getOrDefault(stem, List.of()), uniqueStem);
      entries.add(
          new ScanEntry(
              DatasetDetector.createCase(ids.getOrDefault(meshFile, stem), meshFile, root)
                  .withTimePoint(TimePoints.parse(meshFile)),
              meshFile,
              labelFile));
    });
    return new ScanCohort(entries, search.notes);
  }

  /**
   * Drops a file without readable labels if a sibling with the same stem has labels, because
   * annotation tools save X.vtp next to X.stl. The labelled file then needs no extension in its id.
   */
  public ScanCohort preferLabelledFiles(LabelScheme scheme) {
    Map<Path, List<ScanEntry>> entriesByStem =
        entries.stream()
            .collect(
                Collectors.groupingBy(entry ->
                    entry.meshFile.resolveSibling(ScanNameParser.getScanStem(entry.meshFile))));
    Set<ScanEntry> superseded = new HashSet<>();
    for (List<ScanEntry> sameStemEntries : entriesByStem.values()) {
      if (sameStemEntries.size() > 1) {
        TreeMap<Integer, List<ScanEntry>> entriesByRank =
            sameStemEntries.stream()
                .collect(
                    Collectors.groupingBy(
                        entry -> entry.rankLabels(scheme), TreeMap::new, Collectors.toList()));
        entriesByRank.headMap(entriesByRank.lastKey()).values().forEach(superseded::addAll);
      }
    }
    List<ScanEntry> retained =
        entries.stream().filter(entry -> !superseded.contains(entry)).toList();
    Map<Path, String> ids =
        CaseIdGenerator.assignIds(retained.stream().map(ScanEntry::meshFile).toList());
    List<String> skippedNames =
        entries.stream()
            .filter(superseded::contains)
            .map(entry -> InputFiles.getFileName(entry.meshFile))
            .toList();
    return new ScanCohort(
        retained.stream()
            .map(entry -> entry.withId(ids.getOrDefault(entry.meshFile, entry.subject.id())))
            .toList(),
        appendNote(skippedNames, "skipped in favour of a labelled file with the same stem"));
  }

  /** Retains only the scans listed in {@code splitFiles}, one name per line. */
  public ScanCohort filterBySplitFiles(List<Path> splitFiles) {
    List<String> splitNames =
        splitFiles.stream()
            .flatMap(file ->
                InputFiles.parseFile(file, InputLimit.TABLE_BYTES, InputFiles::readText).lines())
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .toList();
    ScanCohort retained = filterByNames(splitNames, true, "in the split but not found");
    if (retained.entries.isEmpty()) {
      throw new CuspidException("the split files match none of the scans" + formatExample());
    }
    return retained;
  }

  /** Removes the scans with the given {@code ids}. */
  public ScanCohort excludeIds(List<String> ids) {
    return filterByNames(ids, false, "excluded but not found");
  }

  /** Assigns patients and groups from a case table. */
  public ScanCohort withCaseTable(Path tableFile) {
    CaseTable table =
        CaseTable.readForCohort(tableFile, entries.stream().map(ScanEntry::subject).toList());
    List<ScanEntry> annotated = new ArrayList<>();
    List<String> unmatchedIds = new ArrayList<>();
    for (ScanEntry entry : entries) {
      Case subject =
          table
              .findCaseWithMetadata(entry.subject, InputFiles.getFileName(entry.meshFile))
              .orElse(null);
      annotated.add(subject == null ? entry : entry.withCase(subject));
      if (subject == null) {
        unmatchedIds.add(entry.subject.id());
      }
    }
    table.requireMatchingRows(entries.size() - unmatchedIds.size());
    return new ScanCohort(
        annotated,
        appendNote(unmatchedIds, "without a row in " + InputFiles.getFileName(tableFile)));
  }

  /**
   * Substitutes manually corrected labels if {@code useCorrections} is set; otherwise only notes
   * that they exist.
   */
  public ScanCohort withCorrections(boolean useCorrections) {
    List<ScanEntry> updated = new ArrayList<>();
    List<String> ids = new ArrayList<>();
    for (ScanEntry entry : entries) {
      Path file = CorrectionFiles.getPathForScan(entry.meshFile);
      boolean exists = Files.isRegularFile(file);
      updated.add(
          useCorrections && exists
              ? new ScanEntry(entry.subject, entry.meshFile, entry.labelFile, file)
              : entry);
      if (exists) {
        ids.add(entry.subject.id());
      }
    }
    return new ScanCohort(
        updated,
        appendNote(
            ids,
            useCorrections
                ? "with corrected labels"
                : "with unused corrected labels (set corrected: true)"));
  }

  /** Assigns all cases to the data set {@code name}. Simulated cases stay marked as simulated. */
  public ScanCohort withDataSet(String name) {
    List<ScanEntry> updated = new ArrayList<>();
    for (ScanEntry entry : entries) {
      Case original = entry.subject;

      Case renamed =
          original.withDataSet(original.isMarkedSimulated() ? "simulated-" + name : name);
      // A name is no evidence of simulation.
      String dataSet =
          (renamed.isSimulated() && !original.isSimulated() ? Case.UNVERIFIED_PREFIX : "")
              + renamed.dataSet();
      updated.add(entry.withCase(original.withDataSet(dataSet)));
    }
    return new ScanCohort(updated, notes);
  }

  private ScanCohort filterByNames(List<String> names, boolean include, String unmatchedMessage) {
    Set<String> requestedNames =
        names.stream().map(NamedColumnTable::foldCase).collect(Collectors.toSet());
    Set<String> knownNames =
        new HashSet<>(entries.stream().flatMap(ScanEntry::getAliases).toList());
    return new ScanCohort(
        entries.stream()
            .filter(entry -> entry.getAliases().anyMatch(requestedNames::contains) == include)
            .toList(),
        appendNote(
            names.stream()
                .filter(name -> !knownNames.contains(NamedColumnTable.foldCase(name)))
                .toList(),
            unmatchedMessage));
  }

  private List<String> appendNote(List<String> names, String description) {
    if (names.isEmpty()) {
      return notes;
    }
    String examples = names.stream().limit(MAX_NAMES_PER_NOTE).collect(Collectors.joining(", "));
    String note =
        names.size()
            + " "
            + description
            + ": "
            + examples
            + (names.size() > MAX_NAMES_PER_NOTE ? ", ..." : "");
    return Stream.concat(notes.stream(), Stream.of(note)).toList();
  }

  private String formatExample() {
    return entries.isEmpty() ? "" : ", such as " + entries.getFirst().subject.id();
  }

  /**
   * Returns the label file next to the mesh, or one in another directory tree if the stem is
   * unambiguous.
   */
  private static @Nullable Path findLabelFile(
      Path meshFile, List<Path> candidates, boolean uniqueStem) {
    return candidates.stream()
        .filter(file -> Objects.equals(file.getParent(), meshFile.getParent()))
        .findFirst()
        .orElse(uniqueStem && candidates.size() == 1 ? candidates.getFirst() : null);
  }

  private static Map<String, List<Path>> groupByStem(Collection<Path> files) {
    return files.stream()
        .distinct()
        .collect(
            Collectors.groupingBy(
                file -> NamedColumnTable.foldCase(ScanNameParser.getScanStem(file))));
  }
}
