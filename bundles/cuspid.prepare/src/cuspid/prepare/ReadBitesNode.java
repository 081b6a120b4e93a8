package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.BiteClasses;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.dataset.BiteClassParser;
import cuspid.dataset.CaseTable;
import cuspid.dataset.ScanCohort;
import cuspid.dataset.ScanPairMatcher;
import cuspid.io.InputFiles;
import cuspid.io.NamedColumnTable;
import cuspid.io.labels.LabelScheme;
import cuspid.io.labels.ScanFile;
import cuspid.io.labels.ScanNameParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads pairs of scans, with their occlusion classes if a table provides them. */
public final class ReadBitesNode implements SourceNode<ReadBitesNode.Settings> {
  static final Output<Scan> UPPER = Output.of("upper", Scan.class);
  static final Output<Scan> LOWER = Output.of("lower", Scan.class);
  static final Output<ToothLabels> UPPER_LABELS = Output.of("upper_labels", ToothLabels.class);
  static final Output<ToothLabels> LOWER_LABELS = Output.of("lower_labels", ToothLabels.class);
  static final Output<BiteClasses> CLASSES = Output.of("classes", BiteClasses.class);

  /** The table names of Bits2Bites and of virtual patients. */
  private static final Set<String> DEFAULT_TABLE_NAMES = Set.of("annotations.csv", "patients.csv");

  record Settings(
      @Setting(
              help =
                  "A directory of pairs, such as 7/upper.stl and 7/lower.stl, or 7_upper.stl and 7_lower.stl")
          Optional<Path> folder,
      @Setting(help = "The upper scan of a single pair") Optional<Path> upper,
      @Setting(help = "The lower scan of a single pair") Optional<Path> lower,
      @Setting(
              help =
                  "A table of classes by case or patient; by default Annotations.csv or patients.csv in the directory")
          Optional<Path> table,
      @Setting(help = "The tooth numbering scheme of any labels", value = "auto")
          LabelScheme scheme) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "read.bites",
            Settings.class,
            "Reads pairs of scans in occlusion, with any classes and tooth labels")
        .out(UPPER, LOWER, UPPER_LABELS, LOWER_LABELS, CLASSES);
  }

  @Override
  public List<Problem> check(Settings settings) {
    if (settings.upper().isPresent() != settings.lower().isPresent()
        || settings.upper().isPresent() == settings.folder().isPresent()) {
      return List.of(
          new Problem(
              "folder",
              "the input scans are missing or specified ambiguously",
              "Set either `folder`, or both `upper` and `lower`."));
    }
    return Problem.fromValidation(
        () -> createItems(settings, _ -> {}),
        "",
        "See docs/malocclusion-cnn.md for the layouts and the table.");
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    return createItems(settings, context::note);
  }

  private static List<Item> createItems(Settings settings, Consumer<String> notes) {
    List<ScanPairMatcher.ScanPair> pairs =
        settings
            .folder()
            .map(directory -> discoverPairs(directory, notes))
            .orElseGet(() ->
                List.of(
                    ScanPairMatcher.createPair(
                        settings.upper().orElseThrow(), settings.lower().orElseThrow())));
    Optional<Path> file =
        settings
            .table()
            .or(() ->
                settings
                    .folder()
                    .filter(Files::isDirectory)
                    .flatMap(ReadBitesNode::findDefaultTable));
    Optional<CaseTable> table =
        file.map(path ->
            CaseTable.readForCohort(
                path, pairs.stream().map(ScanPairMatcher.ScanPair::subject).toList()));
    List<Item> items = new ArrayList<>();
    int matchCount = 0;
    for (ScanPairMatcher.ScanPair pair : pairs) {
      Optional<Case> row =
          table.flatMap(
              caseTable -> caseTable.findCaseWithMetadata(pair.subject(), pair.subject().id()));
      matchCount += row.isPresent() ? 1 : 0;
      List<Path> files =
          Stream.concat(
                  pair.getEntries().stream().flatMap(scan -> scan.getFiles().stream()),
                  file.stream())
              .distinct()
              .toList();
      Reader reader =
          context -> {
            readScan(pair.getScan(Jaw.UPPER), settings.scheme(), UPPER, UPPER_LABELS, context);
            readScan(pair.getScan(Jaw.LOWER), settings.scheme(), LOWER, LOWER_LABELS, context);
            OptionalOutputs.putOrWithhold(CLASSES, () -> parseClasses(file, row), context);
          };
      items.add(
          new Item(
              row.map(ReadBitesNode::removeClassColumns).orElse(pair.subject()), files, reader));
    }
    if (settings.table().isPresent()) {
      table.orElseThrow().requireMatchingRows(matchCount);
    }
    return items;
  }

  private static List<ScanPairMatcher.ScanPair> discoverPairs(
      Path directory, Consumer<String> notes) {
    ScanCohort cohort = ScanCohort.discover(List.of(directory));
    cohort.notes().forEach(notes);
    List<ScanPairMatcher.ScanPair> pairs = ScanPairMatcher.matchPairs(cohort);
    if (pairs.isEmpty()) {
      throw new CuspidException("no scan in " + directory + " has upper or lower in its name");
    }
    List<ScanCohort.ScanEntry> scansWithoutJaw =
        cohort.entries().stream()
            .filter(scan -> ScanNameParser.inferJaw(scan.meshFile()) == null)
            .toList();
    if (!scansWithoutJaw.isEmpty()) {
      notes.accept(
          scansWithoutJaw.size()
              + " scans have no jaw in their name and are skipped, such as "
              + scansWithoutJaw.getFirst().meshFile());
    }
    return pairs;
  }

  private static Optional<Path> findDefaultTable(Path directory) {
    return InputFiles.listVisibleEntries(directory).stream()
        .filter(file ->
            DEFAULT_TABLE_NAMES.contains(NamedColumnTable.foldCase(InputFiles.getFileName(file))))
        .findFirst();
  }

  private static Case removeClassColumns(Case row) {
    Map<String, String> groups = new LinkedHashMap<>(row.groups());
    groups.keySet().removeIf(column -> BiteClassParser.findTrait(column).isPresent());
    return row.withGroups(groups);
  }

  static BiteClasses parseClasses(Optional<Path> file, Optional<Case> row) {
    Path table = file.orElseThrow(() -> new CuspidException("no class table found: set `table`"));
    try {
      Map<String, String> cells =
          row.orElseThrow(() -> new CuspidException("no row matches the pair")).groups();
      if (cells.keySet().stream()
          .noneMatch(column -> BiteClassParser.findTrait(column).isPresent())) {
        throw new CuspidException(
            "the pair has no value in the columns right, left, anterior, transverse or midline");
      }
      return BiteClassParser.parseClasses(cells);
    } catch (CuspidException e) {
      throw new CuspidException(table + ": " + e.getMessage(), e);
    }
  }

  private static void readScan(
      ScanCohort.ScanEntry entry,
      LabelScheme scheme,
      Output<Scan> scanPort,
      Output<ToothLabels> labelPort,
      CaseContext context) {
    ScanFile file = entry.readScanFile();
    context.put(scanPort, file.getScan());
    OptionalOutputs.putOrWithhold(labelPort, () -> file.requireLabels(scheme), context);
  }
}
