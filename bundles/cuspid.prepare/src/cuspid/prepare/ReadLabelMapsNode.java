package cuspid.prepare;

import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.dataset.DatasetDetector;
import cuspid.dataset.TimePoints;
import cuspid.dataset.VolumeCohort;
import cuspid.io.volume.VolumeFile;
import cuspid.io.volume.VoxelNumbering;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads label maps that need no grey values beside them. */
public final class ReadLabelMapsNode implements SourceNode<ReadLabelMapsNode.Settings> {
  static final Output<LabelMap> LABELS = Output.of("labels", LabelMap.class);

  record Settings(
      @Setting(help = "A directory of label maps; subdirectories are not searched") Path folder,
      @Setting(
              help =
                  "A CSV table with the columns case and patient; other columns are grouping variables")
          Optional<Path> cases,
      NumberingSettings numbering) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "read.label_maps", Settings.class, "Reads CBCT label maps without their volumes")
        .out(LABELS);
  }

  @Override
  public List<Problem> check(Settings settings) {
    return Problem.fromValidation(
        () -> createItems(settings, _ -> {}), "", "See docs/cbct-training.md.");
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    return createItems(settings, context::note);
  }

  private static List<Item> createItems(Settings settings, Consumer<String> notes) {
    VoxelNumbering numbering = settings.numbering.createNumbering();
    List<VolumeCohort.VolumeEntry> entries =
        VolumeCohort.indexLabelMaps(settings.folder).values().stream()
            .sorted()
            .map(
                file -> new VolumeCohort.VolumeEntry(createCase(file, settings.folder), file, file))
            .toList();
    if (entries.isEmpty()) {
      throw new CuspidException("no label map found in " + settings.folder);
    }
    return ReadVolumesNode.joinCaseTable(
        entries,
        settings.cases,
        notes,
        (entry, subject) ->
            new Item(
                subject,
                VolumeFile.getSourceFiles(entry.volume()),
                context ->
                    context.put(
                        LABELS, VolumePaths.readLabels(entry.volume(), numbering, subject))));
  }

  private static Case createCase(Path file, Path directory) {
    String id = VolumeFile.getStem(file).replaceFirst("(?i)\\.labels$", "");
    String patient = VolumeCohort.parsePatientId(id);
    return new Case(
        id,
        patient.equals(id) ? null : patient,
        DatasetDetector.createDatasetName(file, directory.toAbsolutePath().normalize()),
        Map.of(),
        TimePoints.parse(file));
  }
}
