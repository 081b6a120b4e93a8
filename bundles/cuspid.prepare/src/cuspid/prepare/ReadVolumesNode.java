package cuspid.prepare;

import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.dataset.CaseTable;
import cuspid.dataset.VolumeCohort;
import cuspid.dataset.VolumeInputs;
import cuspid.io.InputFiles;
import cuspid.io.volume.VoxelNumbering;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads CBCT volumes, and their label maps if present. */
public final class ReadVolumesNode implements SourceNode<ReadVolumesNode.Settings> {
  static final Output<Volume> VOLUME = Output.of("volume", Volume.class);
  static final Output<LabelMap> LABELS = Output.of("labels", LabelMap.class);

  record Settings(
      @Setting(
              help =
                  "A directory of volumes or DICOM series, or an nnU-Net or ToothFairy2 data set")
          Optional<Path> folder,
      @Setting(help = "Additional volumes, DICOM series, or directories of them") List<Path> files,
      @Setting(
              help =
                  "A directory of label maps with the same names as the volumes; overrides those next to the volumes")
          Optional<Path> labels,
      @Setting(
              help =
                  "A CSV table with the columns case and patient; other columns are grouping variables")
          Optional<Path> cases,
      NumberingSettings numbering) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "read.volumes",
            Settings.class,
            "Reads CBCT volumes, with their label maps if they have any")
        .out(VOLUME, LABELS);
  }

  @Override
  public List<Problem> check(Settings settings) {
    if (settings.folder.isEmpty() && settings.files.isEmpty()) {
      return List.of(new Problem("folder", "no volumes are specified", "Set `folder` or `files`."));
    }
    return Problem.fromValidation(
        () -> createItems(settings, _ -> {}),
        "",
        "See docs/formats.md for the directory layouts of volumes.");
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    return createItems(settings, context::note);
  }

  private static List<Item> createItems(Settings settings, Consumer<String> notes) {
    VoxelNumbering numbering = settings.numbering.createNumbering();
    List<VolumeCohort.VolumeEntry> entries =
        VolumeInputs.discover(
            Stream.concat(settings.folder.stream(), settings.files.stream()).toList());
    Optional<Map<String, Path>> labels = settings.labels.map(VolumeCohort::indexLabelMaps);
    return joinCaseTable(
        entries,
        settings.cases,
        notes,
        (entry, subject) -> {
          VolumePaths source =
              new VolumePaths(entry.volume(), entry.labels()).withLabelsFrom(labels, subject.id());
          return new Item(
              subject,
              source.getSourceFiles(),
              caseContext -> source.readOutputs(caseContext, VOLUME, LABELS, numbering));
        });
  }

  /** Creates the item of each entry, with the patient and groups of its row in {@code cases}. */
  static List<Item> joinCaseTable(
      List<VolumeCohort.VolumeEntry> entries,
      Optional<Path> cases,
      Consumer<String> notes,
      BiFunction<VolumeCohort.VolumeEntry, Case, Item> itemFactory) {
    Optional<CaseTable> table =
        cases.map(file ->
            CaseTable.readForCohort(
                file, entries.stream().map(VolumeCohort.VolumeEntry::subject).toList()));
    List<Item> items = new ArrayList<>();
    int matchCount = 0;
    for (VolumeCohort.VolumeEntry entry : entries) {
      Optional<Case> row =
          table.flatMap(caseTable ->
              caseTable.findCaseWithMetadata(
                  entry.subject(), InputFiles.getFileName(entry.volume())));
      matchCount += row.isPresent() ? 1 : 0;
      items.add(itemFactory.apply(entry, row.orElse(entry.subject())));
    }
    if (table.isPresent() && matchCount < entries.size()) {
      table.get().requireMatchingRows(matchCount);
      notes.accept(entries.size() - matchCount + " of the volumes have no row in " + cases.get());
    }
    return items;
  }
}
