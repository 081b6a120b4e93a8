package cuspid.io.labels;

import cuspid.data.LabelProvenance;
import cuspid.data.Sha256;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import cuspid.io.RecordedNode;
import cuspid.io.SimulationEvidence;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises the label files of Cuspid 0.1, which do not state their provenance. */
public final class UntaggedOutputs {
  private static final Pattern LABELLED_MESH_HEADER =
      Pattern.compile(
          "\\Aply\n.*\ncomment Written by Cuspid\n|\n<PolyData>\n<Piece .*\n<CellData Scalars=\"label\">\n");
  private static final Pattern VIRTUAL_SCAN_STEM =
      Pattern.compile("virtual--?\\d+-\\d+_(upper|lower)");

  /** A run with only these nodes converts labels and predicts none. */
  private static final Pattern CONVERSION_NODE_ID =
      Pattern.compile("(read|write|simulate)\\..*|scan\\.orient");

  private UntaggedOutputs() {}

  /** Whether {@code write.labels} wrote the mesh {@code file}, which starts with {@code header}. */
  static boolean isLabelledMesh(Path file, String header) {
    return ScanNameParser.isLabelledOutput(file)
        || LABELLED_MESH_HEADER.matcher(header).find()
            && !VIRTUAL_SCAN_STEM.matcher(InputFiles.getStem(file)).matches()
            && SimulationEvidence.getStatus(file) != SimulationEvidence.Status.VERIFIED;
  }

  /**
   * An output of {@code write.labels} is a prediction, unless its run record shows a conversion.
   */
  static LabelProvenance inferProvenance(Path file) {
    List<RecordedNode> nodes = readRunNodes(file);
    boolean isConversion =
        nodes.stream().allMatch(node -> CONVERSION_NODE_ID.matcher(node.id()).matches())
            && findOriginalName(file, nodes).isPresent();
    return isConversion ? LabelProvenance.UNKNOWN : LabelProvenance.ofModel(null);
  }

  /** Returns the name under which the run in its directory wrote the content of {@code file}. */
  public static Optional<String> findOriginalName(Path file) {
    return findOriginalName(file, readRunNodes(file));
  }

  private static Optional<String> findOriginalName(Path file, List<RecordedNode> nodes) {
    if (nodes.isEmpty()) {
      return Optional.empty();
    }
    String hash =
        InputFiles.parseFile(
            file, InputLimit.VOLUME_BYTES, _ -> Sha256.of(Files.readAllBytes(file)));
    return nodes.stream()
        .flatMap(node -> node.hashesByFile().entrySet().stream())
        .filter(written -> hash.equals(written.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static List<RecordedNode> readRunNodes(Path file) {
    return RecordedNode.readAll(file.resolveSibling("run.json"));
  }
}
