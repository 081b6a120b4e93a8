package cuspid.external;

import cuspid.data.CuspidException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An Apptainer image file.
 *
 * @param engine the absolute path of {@code apptainer}
 * @param image an absolute path, so that Apptainer never interprets it as a URI to pull
 * @param pwd the working directory in the container; null for the image's {@code WORKDIR}
 */
record ApptainerTool(String engine, String image, boolean gpu, @Nullable String pwd)
    implements ExternalTool {
  @Override
  public String getDescription() {
    return "Apptainer image " + Path.of(image).getFileName();
  }

  @Override
  public String computeFingerprint() throws IOException {
    ProcessRunner.requireExecutable(engine);
    if (!new File(image).isAbsolute() || !new File(image).isFile()) {
      throw new CuspidException(
          "the image " + image + " is not a file, and Cuspid never pulls images");
    }
    if ("root".equals(System.getProperty("user.name"))) {
      throw new CuspidException(
          "Apptainer would run the image as root: use an unprivileged account");
    }
    return FileFingerprints.of(List.of(Path.of(image)));
  }

  @Override
  public LaunchSpec createLaunchSpec(ExchangeDirectory exchange) {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(engine, "run", "--containall", "--no-eval"));
    command.addAll(List.of("--net", "--network", "none"));
    command.addAll(
        List.of("--mount", exchange.getInputMount(), "--mount", exchange.getOutputMount()));
    // Unlike Docker, Apptainer ignores WORKDIR.
    Optional.ofNullable(pwd)
        .or(() -> SifImages.findWorkingDirectory(image))
        .ifPresent(directory -> command.addAll(List.of("--pwd", directory)));
    if (gpu) {
      command.add("--nv");
    }
    command.add(image);
    return new LaunchSpec(new ProcessBuilder(command), List.of());
  }
}
