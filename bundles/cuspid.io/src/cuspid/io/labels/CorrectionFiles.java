package cuspid.io.labels;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.LabelProvenance;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.io.AtomicFiles;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Files of manually corrected labels. They are stored next to their scan and overwrite no other
 * file.
 */
public final class CorrectionFiles {
  private static final String SUFFIX = ".corrected.json";

  private static final String NOTE_SUFFIX = " labels were corrected in the workbench";

  /** The tolerance of a saved tooth centre, relative to the square root of the tooth's area. */
  private static final double CENTRE_TOLERANCE = 0.05;

  private CorrectionFiles() {}

  /** Returns the corrections directory of a run: study-corrections for study-results or study. */
  public static Path getDirectoryForRun(Path outputDirectory) {
    Path directory = outputDirectory.toAbsolutePath().normalize();
    return directory.resolveSibling(
        InputFiles.getFileName(directory).replaceFirst("(-results)?$", "-corrections"));
  }

  /** Returns the note that discloses a correction in the results that depend on it. */
  public static String formatNote(Jaw jaw) {
    return "the " + jaw.label() + NOTE_SUFFIX;
  }

  public static boolean isNote(String note) {
    return note.endsWith(NOTE_SUFFIX);
  }

  /** Reads a correction, and rejects one that was saved for another mesh of the same face count. */
  public static ToothLabels readLabels(Path file, Scan scan) {
    ToothLabels labels = LabelJson.readLabels(file, scan);
    List<Vec3> savedCentres =
        InputFiles.parseFile(file, InputLimit.LABEL_BYTES, CorrectionFiles::readCentres);
    if (!savedCentres.isEmpty()
        && !labels.teeth().isEmpty()
        && labels.teeth().stream()
            .noneMatch(tooth ->
                savedCentres.stream()
                    .anyMatch(centre ->
                        centre.distance(tooth.centre())
                            <= CENTRE_TOLERANCE * Math.sqrt(tooth.area())))) {
      throw new CuspidException(
          file
              + ": the correction was saved for another scan; delete it, or correct this scan again");
    }
    // A file without the field provenance looks like a prediction, but here it is a correction.
    LabelProvenance stated = labels.provenance();
    return stated.isPrediction()
        ? labels.withProvenance(
            stated.model() == null ? LabelProvenance.UNKNOWN : stated.withCorrectionBy(null))
        : labels;
  }

  /** Empty for a file without Cuspid's field {@code teeth}. */
  private static List<Vec3> readCentres(Path file) throws IOException {
    List<Vec3> centres = new ArrayList<>();
    try (JsonReader json = new JsonReader(Files.newBufferedReader(file))) {
      json.beginObject();
      while (json.hasNext()) {
        if (!json.nextName().equals("teeth")) {
          json.skipValue();
          continue;
        }
        for (JsonElement tooth : JsonParser.parseReader(json).getAsJsonArray()) {
          if (tooth.getAsJsonObject().get("centre") instanceof JsonArray centre
              && centre.size() == 3) {
            centres.add(
                new Vec3(
                    centre.get(0).getAsDouble(),
                    centre.get(1).getAsDouble(),
                    centre.get(2).getAsDouble()));
          }
        }
      }
    } catch (IllegalStateException | UnsupportedOperationException | NumberFormatException _) {
      // Other programs use the key with other structures.
      return List.of();
    }
    return centres;
  }

  /** The name includes the scan's extension, because two scans may share a stem. */
  public static Path getPathForScan(Path scanFile) {
    return scanFile.resolveSibling(InputFiles.getFileName(scanFile) + SUFFIX);
  }

  /**
   * Returns the path in a corrections directory, for a case that is not a single scan file and may
   * have both jaws.
   */
  public static Path getPathForCase(Path directory, String caseId, Jaw jaw) {
    String jawSuffix = "_" + jaw.label();
    return directory.resolve(caseId + (caseId.endsWith(jawSuffix) ? "" : jawSuffix) + ".json");
  }

  /** Returns the crash recovery file for unsaved edits. Label discovery ignores it. */
  public static Path getAutosavePath(Path scanFile) {
    return scanFile.resolveSibling("." + InputFiles.getFileName(scanFile) + ".unsaved.json");
  }

  static boolean isCorrectionFile(Path file) {
    return InputFiles.getFileName(file).endsWith(SUFFIX);
  }

  public static void writeLabels(ToothLabels labels, Path scanFile, Path file) throws IOException {
    String patient =
        Objects.requireNonNullElse(
            ScanNameParser.inferPatient(scanFile), ScanNameParser.getScanStem(scanFile));
    AtomicFiles.writeAtomically(file, out -> LabelJson.writeLabels(labels, patient, out));
  }
}
