package cuspid.external;

import cuspid.data.CuspidException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A Docker image that is already on this machine.
 *
 * @param engine the absolute path of {@code docker}, or of a compatible program
 */
record DockerTool(String engine, String image, boolean gpu) implements ExternalTool {
  private static final String NOBODY_USER = "65534:65534";

  DockerTool {
    if (!image.matches("[A-Za-z0-9][\\w.:/@-]*")) {
      throw new CuspidException("\"" + image + "\" is not a valid Docker image name");
    }
  }

  @Override
  public String getDescription() {
    return "Docker image " + image;
  }

  /** Returns the image id, because a tag can be moved to another image. */
  @Override
  public String computeFingerprint() throws IOException {
    return inspectImage("{{.Id}}");
  }

  @Override
  public LaunchSpec createLaunchSpec(ExchangeDirectory exchange) throws IOException {
    String containerName = "cuspid-" + UUID.randomUUID();
    List<String> command = new ArrayList<>();
    command.addAll(List.of(engine, "run", "--rm", "--name", containerName, "--pull", "never"));
    command.addAll(List.of("--network", "none", "--cap-drop", "ALL"));
    command.addAll(List.of("--security-opt", "no-new-privileges", "--shm-size", "128m"));
    // Keep the image's user unless it is root: packages are often installed in that user's home
    // directory.
    String user = inspectImage("{{.Config.User}}");
    command.addAll(List.of("--user", user.matches("(root|0*)(:.*)?") ? NOBODY_USER : user));
    command.addAll(
        List.of("--mount", exchange.getInputMount(), "--mount", exchange.getOutputMount()));
    if (gpu) {
      command.addAll(List.of("--gpus", "all"));
    }
    command.add(image);
    // The container is a child of the daemon, so it outlives a killed client.
    return new LaunchSpec(
        new ProcessBuilder(command), List.of(engine, "rm", "--force", containerName));
  }

  private String inspectImage(String formatTemplate) throws IOException {
    ProcessRunner.requireExecutable(engine);
    try {
      return ProcessRunner.captureOutput(
          List.of(engine, "image", "inspect", "--format", formatTemplate, image));
    } catch (CuspidException e) {
      throw new CuspidException(
          "the image "
              + image
              + " is not available, and Cuspid never pulls images: "
              + e.getMessage(),
          e);
    }
  }
}
