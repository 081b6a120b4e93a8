package cuspid.external;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.dental.labels.LabelTransfer;
import cuspid.geometry.MeshOperations;
import cuspid.io.labels.LabelScheme;
import cuspid.io.labels.ScanFile;
import cuspid.io.mesh.MeshFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** {@code external.results}: imports another program's results onto the faces of the scan. */
public final class ResultImportNode implements CaseNode<ResultImportNode.Settings> {
  static final Input<Scan> SCAN = Input.of("scan", Scan.class);
  static final Output<ToothLabels> LABELS = Output.of("labels", ToothLabels.class);

  /** The node's settings. */
  public record Settings(
      @Setting(
              help =
                  "Directory with a label file, a labelled mesh or a subdirectory of tooth meshes for each scan",
              fingerprinted = true)
          Path folder,
      @Setting(help = "Tooth numbering scheme of the results", value = "auto") LabelScheme scheme,
      @Setting(
              help = "Maximum distance between a remeshed result and the scan",
              value = "" + LabelTransfer.DEFAULT_TOLERANCE_MM,
              unit = "mm",
              min = 0.05,
              max = 2)
          double tolerance) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "external.results", Settings.class, "Imports precomputed results of another program")
        .in(SCAN)
        .out(LABELS);
  }

  @Override
  public List<Problem> check(Settings settings) {
    return Files.isRegularFile(settings.folder)
        ? List.of(
            new Problem(
                "folder", settings.folder + " is a file", "Set folder to its parent directory"))
        : List.of();
  }

  @Override
  public String fingerprint(Settings settings, Case subject) throws IOException {
    return FileFingerprints.of(ResultFiles.find(settings.folder, subject.id()).getAllFiles());
  }

  @Override
  public void run(Settings settings, CaseContext context) throws IOException {
    context.put(
        LABELS, readLabels(settings, context.subject().id(), context.get(SCAN), context::note));
  }

  static ToothLabels readLabels(Settings settings, String caseId, Scan scan, Consumer<String> notes)
      throws IOException {
    ResultFiles files = ResultFiles.find(settings.folder, caseId);
    if (!files.labelFiles().isEmpty()) {
      Path labelFile = files.requireSingleFile(files.labelFiles());
      try {
        return CheckedLabelReader.read(labelFile, scan, settings.scheme);
      } catch (CuspidException e) {
        if (files.meshes().size() != 1) {
          throw e;
        }
        // A program that remeshes writes labels for its own mesh, in the same directory.
        ScanFile siblingMesh = ScanFile.readScanFile(files.meshes().getFirst(), null);
        ToothLabels sourceLabels =
            CheckedLabelReader.read(labelFile, siblingMesh.getScan(), settings.scheme);
        return transferLabels(sourceLabels, labelFile, scan, settings, notes);
      }
    }
    // Next to a directory of tooth meshes, a full-arch mesh may be the vendor's copy of the ground
    // truth.
    Map<Path, Integer> teeth = ToothFileNames.parseNumbers(files.toothMeshes(), files.caseId());
    if (teeth.isEmpty() && !files.meshes().isEmpty()) {
      Path mesh = files.requireSingleFile(files.meshes());
      ScanFile file = ScanFile.readScanFile(mesh, null);
      // If p1.ply has labels, p1_2.ply is another case rather than a tooth.
      if (files.suffixedToothMeshes().isEmpty() || file.findLabels(settings.scheme).isPresent()) {
        return transferLabels(file.requireLabels(settings.scheme), mesh, scan, settings, notes);
      }
    }
    teeth =
        teeth.isEmpty()
            ? ToothFileNames.parseNumbers(files.suffixedToothMeshes(), files.caseId())
            : teeth;
    if (teeth.isEmpty()) {
      throw new CuspidException(
          settings.folder
              + " has no result for this case: no "
              + caseId
              + ".json, no labelled mesh of that name, and no subdirectory with numbered tooth meshes");
    }
    Path directory = teeth.keySet().iterator().next().resolveSibling("");
    return transferLabels(
        mergeToothMeshes(teeth, scan, settings), directory, scan, settings, notes);
  }

  private static ToothLabels mergeToothMeshes(
      Map<Path, Integer> teeth, Scan scan, Settings settings) {
    Mesh merged = new Mesh(new float[0], new int[0]);
    byte[] numbers = {};
    Map<Integer, Path> fileOfTooth = new HashMap<>();
    for (Map.Entry<Path, Integer> tooth : teeth.entrySet()) {
      Path duplicate = fileOfTooth.put(tooth.getValue(), tooth.getKey());
      if (duplicate != null) {
        throw new CuspidException(
            duplicate + " and " + tooth.getKey() + " both name tooth " + tooth.getValue());
      }
      int start = merged.faceCount();
      merged = MeshOperations.concatenate(merged, MeshFiles.readMesh(tooth.getKey()).mesh());
      numbers = Arrays.copyOf(numbers, merged.faceCount());
      Arrays.fill(numbers, start, numbers.length, tooth.getValue().byteValue());
    }
    try {
      return settings.scheme.toToothLabels(Scan.ofNamedJaw(merged, scan.namedJaw()), numbers);
    } catch (CuspidException e) {
      Path firstFile = teeth.keySet().iterator().next();
      throw new CuspidException(firstFile + " and the other tooth meshes: " + e.getMessage(), e);
    }
  }

  private static ToothLabels transferLabels(
      ToothLabels sourceLabels, Path source, Scan scan, Settings settings, Consumer<String> notes) {
    LabelTransfer transferred;
    try {
      transferred =
          LabelTransfer.transferLabels(
              scan.mesh(), sourceLabels.scan().mesh(), sourceLabels.faces(), settings.tolerance);
    } catch (CuspidException e) {
      throw new CuspidException(source + ": " + e.getMessage(), e);
    }
    if (transferred.medianDistance() >= 0.001) {
      String offset = String.format(Locale.ROOT, "%.3f", transferred.medianDistance());
      notes.accept("remeshed; its labels were carried over a median of " + offset + " mm");
    }
    if (!transferred.unmatchedTeeth().isEmpty()) {
      notes.accept(
          "teeth that do not lie on this scan were left out: " + transferred.unmatchedTeeth());
    }
    // If both jaws were exported together, only the teeth on the scan determine its jaw.
    Scan scanWithJaw = Scan.ofNamedJaw(scan.mesh(), sourceLabels.jaw());
    ToothLabels scanLabels = LabelScheme.FDI.toToothLabels(scanWithJaw, transferred.faceLabels());
    return new ToothLabels(
        scan, scanLabels.jaw(), scanLabels.faces(), scanLabels.teeth(), scanLabels.certainty());
  }
}
