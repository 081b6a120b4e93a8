import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.ModelCard;
import cuspid.data.Scan;
import cuspid.dataset.BiteClassParser;
import cuspid.dataset.CaseTable;
import cuspid.dataset.PhotoLabels;
import cuspid.io.ModelFiles;
import cuspid.io.NamedColumnTable;
import cuspid.io.TableFiles;
import cuspid.io.labels.LabelJson;
import cuspid.io.labels.LabelScheme;
import cuspid.io.labels.ScanFile;
import cuspid.io.mesh.MeshArchives;
import cuspid.io.photo.PhotoFile;
import cuspid.io.volume.DatasetJson;
import cuspid.io.volume.VolumeFile;
import cuspid.io.volume.VoxelNumbering;
import cuspid.model.ExperimentFile;
import cuspid.nn.Safetensors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Jazzer fuzz target: the input's first line selects a file format, and the remainder is parsed in
 * that format. Any exception other than CuspidException is a finding.
 */
public final class Readers {
  private static final List<String> FORMATS = List.of(System.getProperty("fuzz.kinds").split(" "));
  private static final Case TEST_CASE = new Case("1", "1", "", Map.of());
  private static final Scan TETRAHEDRON =
      Scan.ofNamedJaw(
          new Mesh(
              new float[] {0, 0, 0, 9, 0, 0, 0, 9, 0, 0, 0, 9},
              new int[] {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3}),
          null);

  private Readers() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    String header = new String(input, 0, Math.min(input.length, 16), StandardCharsets.ISO_8859_1);
    String format = header.substring(0, Math.max(0, header.indexOf('\n')));
    if (!FORMATS.contains(format)) {
      return;
    }
    byte[] bytes = Arrays.copyOfRange(input, format.length() + 1, input.length);
    Path file = Path.of("input." + format);
    // Some file systems flush to disk when a file is overwritten.
    Files.deleteIfExists(file);
    Files.write(file, bytes);
    try {
      readInput(format, file, bytes);
    } catch (CuspidException rejection) {
      String message = rejection.getMessage();
      if (message == null || message.endsWith(": null")) {
        throw new AssertionError("the exception message has no cause", rejection);
      }
    }
  }

  private static void readInput(String format, Path file, byte[] bytes) throws IOException {
    switch (format) {
      case "stl", "obj", "ply", "vtp", "vtk", "glb", "3mf", "off", "stl.gz" ->
          ScanFile.readScanFile(file, null).findLabels(LabelScheme.AUTO);
      case "nii", "nrrd", "seg.nrrd", "mha", "dcm" -> exerciseVolume(VolumeFile.open(file));
      case "zip" -> exerciseArchive(file);
      case "dataset" -> DatasetJson.readSchema(file);
      case "jpg", "png", "tif" -> PhotoFile.readPhoto(file);
      case "csv", "xlsx" -> exerciseTable(file);
      case "json" -> LabelJson.readLabels(file, TETRAHEDRON);
      case "safetensors" -> Safetensors.read(bytes);
      case "card" ->
          exerciseModelCard(
              ModelFiles.readModel("fuzzed", _ -> new ByteArrayInputStream(bytes)).card());
      case "yaml" -> assertRoundTrip(ExperimentFile.readFile(file));
      default -> throw new IllegalArgumentException("no reader is known for " + file);
    }
  }

  private static void exerciseArchive(Path file) {
    if (VolumeFile.isVolume(file)) {
      exerciseVolume(VolumeFile.open(file));
    }
    for (Path mesh : MeshArchives.listMeshes(file)) {
      if (!mesh.normalize().startsWith(file)) {
        throw new AssertionError("the entry " + mesh + " is outside its archive");
      }
      ScanFile.readScanFile(mesh, null).findLabels(LabelScheme.AUTO);
    }
  }

  private static void exerciseVolume(VolumeFile file) {
    file.getOrientationCode();
    file.computeMeanIntensity();
    // Blank slices compress so well that a small valid file may exceed the fuzzer's heap.
    if (file.getGrid().getVoxelCount() < 1 << 22) {
      file.readVolume();
      file.readLabelMap(VoxelNumbering.AUTO);
    }
  }

  private static void exerciseTable(Path file) {
    for (NamedColumnTable.NamedRow row :
        new NamedColumnTable(file, TableFiles.readTable(file, "case")).getRows()) {
      row.cells().forEach(NamedColumnTable::normalizeKey);
      PhotoLabels.parseOverjet(row);
      PhotoLabels.parseGrade(row, PhotoLabels.getGradeColumnNames());
    }
    CaseTable.readForCohort(file, List.of(TEST_CASE))
        .findCaseWithMetadata(TEST_CASE, "1.stl")
        .ifPresent(row -> BiteClassParser.parseClasses(row.groups()));
  }

  private static void exerciseModelCard(ModelCard card) {
    card.includesCase(TEST_CASE, "hash");
    List.copyOf(card.excludes());
    Map.copyOf(card.scores());
    Map.copyOf(card.parameters());
    ModelFiles.toCardJson(card);
  }

  /** A parsed experiment must serialise to YAML that parses again. */
  private static void assertRoundTrip(ExperimentFile file) {
    String savedYaml = file.toYaml();
    try {
      ExperimentFile.parseYaml("saved", savedYaml, file.getDirectory());
    } catch (CuspidException e) {
      throw new AssertionError("saved as:\n" + savedYaml, e);
    }
  }
}
