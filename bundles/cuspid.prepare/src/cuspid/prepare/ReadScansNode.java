package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.CuspidException;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.dataset.ScanCohort;
import cuspid.io.labels.LabelScheme;
import cuspid.io.labels.ScanFile;
import cuspid.io.mesh.MeshFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads scans, and their labels if present. */
public final class ReadScansNode implements SourceNode<ReadScansNode.Settings> {
  static final Output<Scan> SCAN = Output.of("scan", Scan.class);
  static final Output<ToothLabels> LABELS = Output.of("labels", ToothLabels.class);

  record Settings(
      @Setting(help = "A directory of scans, searched recursively") Optional<Path> folder,
      @Setting(help = "Additional scan files or directories") List<Path> files,
      @Setting(
              help = "The tooth numbering scheme of the labels; auto accepts only unambiguous FDI",
              value = "auto")
          LabelScheme scheme,
      @Setting(
              help =
                  "Whether a labelled file replaces an unlabelled file with the same stem in the same directory",
              value = "false")
          boolean preferLabelled,
      @Setting(help = "Text files that list the scans to include, one name per line")
          List<Path> split,
      @Setting(
              help =
                  "A CSV table with the columns case and patient; other columns are grouping variables")
          Optional<Path> cases,
      @Setting(help = "Ids of cases to exclude") List<String> exclude,
      @Setting(help = "A common data set name for directories that share patient ids")
          Optional<String> dataSet,
      @Setting(
              help = "Whether to use the labels corrected in the workbench, where they exist",
              value = "false")
          boolean corrected) {

    List<Path> getInputPaths() {
      return Stream.concat(folder.stream(), files.stream()).toList();
    }
  }

  /** The cohort transformation of one setting, with the remedy to report if it fails. */
  private record SelectionStep(String setting, String remedy, UnaryOperator<ScanCohort> operator) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "read.scans",
            Settings.class,
            "Reads intraoral scans, with their labels if they have any")
        .out(SCAN, LABELS);
  }

  @Override
  public List<Problem> check(Settings settings) {
    if (settings.getInputPaths().isEmpty()) {
      return List.of(new Problem("folder", "no scans are specified", "Set `folder` or `files`."));
    }
    ScanCohort cohort = ScanCohort.EMPTY;
    for (SelectionStep step : createSelectionSteps(settings)) {
      try {
        cohort = step.operator().apply(cohort);
      } catch (CuspidException e) {
        return List.of(new Problem(step.setting(), String.valueOf(e.getMessage()), step.remedy()));
      }
    }
    return List.of();
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    ScanCohort cohort = ScanCohort.EMPTY;
    for (SelectionStep step : createSelectionSteps(settings)) {
      cohort = step.operator().apply(cohort);
    }
    cohort.notes().forEach(context::note);
    return cohort.entries().stream()
        .map(entry ->
            new Item(
                entry.subject(),
                entry.getFiles(),
                caseContext -> readScan(entry, settings.scheme(), caseContext)))
        .toList();
  }

  private static List<SelectionStep> createSelectionSteps(Settings settings) {
    return List.of(
        new SelectionStep(
            settings.folder().isPresent() ? "folder" : "files",
            "Specify a directory that contains files with these extensions: "
                + String.join(", ", MeshFiles.getSupportedExtensions())
                + ".",
            _ -> discoverScans(settings)),
        new SelectionStep(
            "split",
            "List the scan names, one per line.",
            cohort ->
                settings.split().isEmpty() ? cohort : cohort.filterBySplitFiles(settings.split())),
        new SelectionStep(
            "exclude",
            "Exclude fewer cases.",
            cohort ->
                requireNonEmpty(cohort.excludeIds(settings.exclude()), "every scan is excluded")),
        new SelectionStep(
            "cases",
            "Add a header row, and a column 'case' with the scan names.",
            cohort -> settings.cases().map(cohort::withCaseTable).orElse(cohort)),
        new SelectionStep("corrected", "", cohort -> cohort.withCorrections(settings.corrected())),
        new SelectionStep(
            "data_set", "", cohort -> settings.dataSet().map(cohort::withDataSet).orElse(cohort)));
  }

  private static ScanCohort discoverScans(Settings settings) {
    // A missing entry of files fails as one case, but a missing directory could contain any number
    // of cases.
    if (settings.folder().filter(Files::notExists).isPresent()) {
      throw new CuspidException("no such directory: " + settings.folder().get());
    }
    String inputPaths =
        settings.getInputPaths().stream().map(Path::toString).collect(Collectors.joining(", "));
    ScanCohort discovered =
        requireNonEmpty(
            ScanCohort.discover(settings.getInputPaths()), "no scan found in " + inputPaths);
    return settings.preferLabelled()
        ? discovered.preferLabelledFiles(settings.scheme())
        : discovered;
  }

  private static ScanCohort requireNonEmpty(ScanCohort cohort, String message) {
    if (cohort.entries().isEmpty()) {
      throw new CuspidException(message);
    }
    return cohort;
  }

  private static void readScan(
      ScanCohort.ScanEntry entry, LabelScheme scheme, CaseContext context) {
    ScanFile file = entry.readScanFile();
    context.put(SCAN, file.getScan());
    OptionalOutputs.putOrWithhold(LABELS, () -> entry.readLabels(file, scheme), context);
  }
}
