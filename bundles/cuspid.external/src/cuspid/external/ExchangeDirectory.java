package cuspid.external;

import cuspid.api.Context;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Volume;
import cuspid.io.mesh.MeshFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files exchanged between Cuspid and a tool. They contain neither the case id nor the patient
 * id.
 */
record ExchangeDirectory(Path directory, String inputName, String resultName, @Nullable Jaw jaw) {
  static final String SCAN_RESULT_NAME = "dental-labels.json";
  private static final String SCAN_INPUT_NAME = "3d-teeth-scan.obj";
  private static final String VOLUME_INPUT_STEM = "cbct_0000";
  private static final String VOLUME_RESULT_STEM = "cbct";

  /** Uses the file names of the 3DTeethSeg challenge. */
  static ExchangeDirectory ofScan(Path parent, Mesh mesh, @Nullable Jaw jaw) throws IOException {
    return new ExchangeDirectory(
            createPrivateDirectory(parent), SCAN_INPUT_NAME, SCAN_RESULT_NAME, jaw)
        .writeInput(
            SCAN_INPUT_NAME,
            out -> {
              // Challenge submissions parse the jaw from exactly this first line.
              String headerLine = "# " + (jaw == null ? "unknown" : jaw.label()) + "\n";
              out.write(headerLine.getBytes(StandardCharsets.US_ASCII));
              MeshFormat.OBJ.writeMesh(mesh, out);
            });
  }

  /**
   * Uses nnU-Net's file names for a case and its prediction. The volume is written in each of
   * {@code formats}, and the first names the input and the result.
   */
  static ExchangeDirectory ofVolume(Path parent, Volume volume, List<VolumeExchangeFormat> formats)
      throws IOException {
    String extension = formats.getFirst().getExtension();
    var exchange =
        new ExchangeDirectory(
            createPrivateDirectory(parent),
            VOLUME_INPUT_STEM + extension,
            VOLUME_RESULT_STEM + extension,
            null);
    for (VolumeExchangeFormat format : formats) {
      exchange.writeInput(
          VOLUME_INPUT_STEM + format.getExtension(), out -> format.writeVolume(volume, out));
    }
    return exchange;
  }

  /** Creates a directory that only its owner can access. */
  private static Path createPrivateDirectory(Path parent) throws IOException {
    return Files.createTempDirectory(parent, "").toAbsolutePath();
  }

  private ExchangeDirectory writeInput(String name, Context.Content content) throws IOException {
    Path file = Files.createDirectories(getInputDirectory()).resolve(name);
    Files.createDirectories(getOutputDirectory());
    try (OutputStream out = Files.newOutputStream(file)) {
      content.writeTo(out);
    }
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      // A container runs as another user, and accesses these through bind mounts below the private
      // directory.
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
      Files.setPosixFilePermissions(
          getInputDirectory(), PosixFilePermissions.fromString("rwxr-xr-x"));
      Files.setPosixFilePermissions(
          getOutputDirectory(), PosixFilePermissions.fromString("rwxrwxrwx"));
    }
    return this;
  }

  Path getInputDirectory() {
    return directory.resolve("input");
  }

  Path getOutputDirectory() {
    return directory.resolve("output");
  }

  Path getInputFile() {
    return getInputDirectory().resolve(inputName);
  }

  Path getResultFile() {
    return getOutputDirectory().resolve(resultName);
  }

  /** Returns the result that the tool wrote. A label map can be in any exchange format. */
  Path findResultFile() {
    return Stream.concat(
            Stream.of(getResultFile()),
            Stream.of(VolumeExchangeFormat.values())
                .map(format ->
                    getOutputDirectory().resolve(VOLUME_RESULT_STEM + format.getExtension())))
        .filter(Files::exists)
        .findFirst()
        .orElse(getResultFile());
  }

  Path getLogFile() {
    return directory.resolve("log");
  }

  /** Returns the value of {@code --mount} in the CSV syntax that Docker and Apptainer share. */
  String getInputMount() {
    return formatMount(getInputDirectory(), "/input") + ",readonly";
  }

  String getOutputMount() {
    return formatMount(getOutputDirectory(), "/output");
  }

  private static String formatMount(Path source, String destination) {
    String quoted = source.toString().replace("\"", "\"\"");
    return "type=bind,\"source=" + quoted + "\",destination=" + destination;
  }
}
