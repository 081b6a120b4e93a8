package cuspid.dataset;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Sha256;
import cuspid.io.InputFiles;
import cuspid.io.SimulationEvidence;
import cuspid.io.labels.ScanNameParser;
import cuspid.io.mesh.PlyHeader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Infers a scan's data set and patient from its path and header. */
public final class DatasetDetector {
  private static final Pattern TEETH3DS_FILE_NAME =
      Pattern.compile("([0-9A-Z]{8})_(upper|lower)\\.(?i:obj)");
  private static final Pattern IOSSEG_FILE_NAME =
      Pattern.compile("(?:.*[_-])?(\\d{3})_[UL]\\.(?i:ply)");

  /**
   * The data set was decimated to this face count; the file name and face colours alone do not
   * identify it.
   */
  private static final int IOSSEG_FACE_COUNT = 16_000;

  /** Patients that occur twice in 3D-IOSSeg; splits must keep both ids together. */
  private static final Map<String, String> IOSSEG_DUPLICATE_PATIENTS =
      Map.of("045", "036", "095", "071");

  private DatasetDetector() {}

  /** Creates the case for a file discovered under the directory {@code root}. */
  static Case createCase(String id, Path file, Path root) {
    String name = InputFiles.getFileName(file);
    Matcher teeth3ds = TEETH3DS_FILE_NAME.matcher(name);
    if (teeth3ds.matches() && teeth3ds.group(1).equals(ScanNameParser.getParentName(file))) {
      return new Case(id, teeth3ds.group(1), "teeth3ds", Map.of());
    }
    Matcher iosseg = IOSSEG_FILE_NAME.matcher(name);
    if (iosseg.matches() && hasIosSegHeader(file)) {
      String patient = iosseg.group(1);
      return new Case(
          id, IOSSEG_DUPLICATE_PATIENTS.getOrDefault(patient, patient), "3d-iosseg", Map.of());
    }
    return new Case(id, ScanNameParser.inferPatient(file), createDatasetName(file, root), Map.of());
  }

  /**
   * Returns the data set name for a file in no known layout, discovered under the directory {@code
   * root}.
   */
  public static String createDatasetName(Path file, Path root) {
    // Hashed, because model cards record the data set and a path may contain a patient's name.
    String directoryHash =
        Sha256.of(root.toString().getBytes(StandardCharsets.UTF_8)).substring(0, 12);
    return switch (SimulationEvidence.getStatus(file)) {
      case VERIFIED -> "simulated-" + directoryHash;
      case UNVERIFIED -> Case.UNVERIFIED_PREFIX + "simulated-" + directoryHash;
      case UNMARKED -> "folder-" + directoryHash;
    };
  }

  private static boolean hasIosSegHeader(Path file) {
    try {
      PlyHeader header = PlyHeader.readHeader(file);
      return header.getFaceCount() == IOSSEG_FACE_COUNT
          && header.hasFaceProperty("red")
          && !header.hasFaceProperty("label");
    } catch (CuspidException reportedWhenRead) {
      return false;
    }
  }
}
