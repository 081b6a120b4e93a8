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
import cuspid.data.Volume;
import cuspid.dataset.DatasetDetector;
import cuspid.dataset.VolumeCohort;
import cuspid.io.NamedColumnTable;
import cuspid.io.volume.VolumeFile;
import cuspid.io.volume.VoxelNumbering;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads each patient's pre-treatment and post-treatment CBCT or label map. */
public final class ReadPairsNode implements SourceNode<ReadPairsNode.Settings> {
  static final Output<Volume> T0 = Output.of("t0", Volume.class);
  static final Output<Volume> T1 = Output.of("t1", Volume.class);
  static final Output<LabelMap> T0_LABELS = Output.of("t0_labels", LabelMap.class);
  static final Output<LabelMap> T1_LABELS = Output.of("t1_labels", LabelMap.class);

  record Settings(
      @Setting(help = "One patient's pre-treatment volume, DICOM directory or label map")
          Optional<Path> t0,
      @Setting(help = "The same patient's post-treatment volume, DICOM directory or label map")
          Optional<Path> t1,
      @Setting(
              help =
                  "Alternatively, a table with the columns patient, t0 and t1, and optionally t0_labels and t1_labels")
          Optional<Path> table,
      @Setting(help = "Alternatively, a directory of volumes named PATIENT_T0 and PATIENT_T1")
          Optional<Path> folder,
      @Setting(help = "A directory of label maps named PATIENT_T0 and PATIENT_T1")
          Optional<Path> labels,
      NumberingSettings numbering) {}

  private record VolumePair(Case subject, VolumePaths before, VolumePaths after) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "read.pairs", Settings.class, "Reads each patient's CBCT or label map at T0 and at T1")
        .out(T0, T1, T0_LABELS, T1_LABELS);
  }

  @Override
  public List<Problem> check(Settings settings) {
    return Problem.fromValidation(
        () -> createItems(settings),
        "",
        "Set t0 and t1, or table, or folder: see docs/resorption.md.");
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    return createItems(settings);
  }

  private static List<Item> createItems(Settings settings) {
    VoxelNumbering numbering = settings.numbering.createNumbering();
    Optional<Map<String, Path>> labels = settings.labels.map(VolumeCohort::indexLabelMaps);
    List<Item> items = new ArrayList<>();
    for (VolumePair pair : resolvePairs(settings)) {
      VolumePaths before = pair.before.withLabelsFrom(labels, pair.subject.id() + "_T0");
      VolumePaths after = pair.after.withLabelsFrom(labels, pair.subject.id() + "_T1");
      items.add(
          new Item(
              pair.subject,
              Stream.concat(before.getSourceFiles().stream(), after.getSourceFiles().stream())
                  .toList(),
              caseContext -> {
                before.readOutputs(caseContext, T0, T0_LABELS, numbering);
                after.readOutputs(caseContext, T1, T1_LABELS, numbering);
              }));
    }
    return items;
  }

  private static List<VolumePair> resolvePairs(Settings settings) {
    if (Stream.of(settings.t0, settings.table, settings.folder).filter(Optional::isPresent).count()
            != 1
        || settings.t0.isPresent() != settings.t1.isPresent()) {
      throw new CuspidException("the input pairs must be specified in exactly one way");
    }
    if (settings.t0.isPresent()) {
      Path before = settings.t0.get();
      Path after = settings.t1.orElseThrow();
      String name =
          VolumeCohort.parsePatientId(
              VolumeFile.getStem(before).replace(VolumeCohort.LABELS_SUFFIX, ""));
      return List.of(
          new VolumePair(
              createCase(name, before, after, before),
              new VolumePaths(before, before),
              new VolumePaths(after, after)));
    }
    return settings
        .table
        .map(ReadPairsNode::readPairTable)
        .orElseGet(() -> discoverPairs(settings.folder.orElseThrow()));
  }

  /** A pair counts as simulated only if both of its files are. */
  private static Case createCase(String patient, Path before, Path after, Path definingFile) {
    Path root = definingFile.toAbsolutePath().normalize().resolve("..").normalize();
    Case firstCase =
        new Case(
            patient.replaceAll("[\\p{Cntrl}/\\\\:]|^\\.|^$", "_"),
            patient,
            DatasetDetector.createDatasetName(before, root),
            Map.of());
    return firstCase.isSimulated()
        ? new Case(
            firstCase.id(), patient, DatasetDetector.createDatasetName(after, root), Map.of())
        : firstCase;
  }

  private static List<VolumePair> readPairTable(Path table) {
    Map<String, VolumePair> pairs = new LinkedHashMap<>();
    for (NamedColumnTable.NamedRow row :
        NamedColumnTable.readTable(table, "patient", "t0").getRows()) {
      String patient = row.getNonEmptyString("patient", "case", "patient id", "subject", "id");
      VolumePaths before = parseSource(row, "t0");
      VolumePaths after = parseSource(row, "t1");
      Case subject = createCase(patient, before.volume(), after.volume(), table);
      if (pairs.put(
              NamedColumnTable.normalizeKey(subject.id()), new VolumePair(subject, before, after))
          != null) {
        throw row.createException("duplicate patient");
      }
    }
    if (pairs.isEmpty()) {
      throw new CuspidException(table + " lists no patient");
    }
    return List.copyOf(pairs.values());
  }

  /** Without a label map column, the volume files themselves may be label maps. */
  private static VolumePaths parseSource(NamedColumnTable.NamedRow row, String timePoint) {
    String volume = row.getNonEmptyString(timePoint);
    try {
      Function<String, Path> resolvePath =
          cell -> row.owner().file().resolveSibling(cell.replace('\\', '/'));
      String labels = row.getStringOrEmpty(timePoint + "_labels");
      return new VolumePaths(
          resolvePath.apply(volume), resolvePath.apply(labels.isEmpty() ? volume : labels));
    } catch (InvalidPathException e) {
      throw row.createException(timePoint + " is not a valid path");
    }
  }

  private static List<VolumePair> discoverPairs(Path directory) {
    Map<String, List<VolumeCohort.VolumeEntry>> entriesByPatient = new TreeMap<>();
    for (VolumeCohort.VolumeEntry entry : VolumeCohort.discover(directory)) {
      if (entry.getTimePoint() >= 0) {
        entriesByPatient
            .computeIfAbsent(entry.subject().getPatientOrId(), _ -> new ArrayList<>())
            .add(entry);
      }
    }
    if (entriesByPatient.isEmpty()) {
      throw new CuspidException(
          "no volume in " + directory + " has a name that ends in _T0 or _T1");
    }
    List<VolumePair> pairs = new ArrayList<>();
    entriesByPatient.forEach((patient, entries) ->
        pairs.add(
            new VolumePair(
                new Case(patient, patient, getPairDataSet(entries), Map.of()),
                findTimePoint(entries, 0, directory.resolve(patient + "_T0")),
                findTimePoint(entries, 1, directory.resolve(patient + "_T1")))));
    return pairs;
  }

  /** A missing time point is reported as a missing file, and fails only that patient. */
  private static VolumePaths findTimePoint(
      List<VolumeCohort.VolumeEntry> entries, int timePoint, Path fallbackPath) {
    return entries.stream()
        .filter(entry -> entry.getTimePoint() == timePoint)
        .findFirst()
        .map(entry -> new VolumePaths(entry.volume(), entry.labels()))
        .orElse(new VolumePaths(fallbackPath, fallbackPath));
  }

  /** One real volume makes the pair real. */
  private static String getPairDataSet(List<VolumeCohort.VolumeEntry> entries) {
    return entries.stream()
        .filter(entry -> !entry.subject().isSimulated())
        .findFirst()
        .orElse(entries.getFirst())
        .subject()
        .dataSet();
  }
}
