package cuspid.external;

import java.io.IOException;
import java.util.List;

/** A user's program that segments one scan or volume. */
sealed interface ExternalTool permits CommandTool, DockerTool, ApptainerTool {
  /** Returns a human-readable description of the command or image. */
  String getDescription();

  /**
   * Computes a value that changes whenever the program does. Throws a CuspidException if the tool
   * cannot run on this machine.
   */
  String computeFingerprint() throws IOException;

  LaunchSpec createLaunchSpec(ExchangeDirectory exchange) throws IOException;

  /**
   * The commands for one invocation of a tool.
   *
   * @param stopCommand terminates what would outlive the killed process; may be empty
   */
  record LaunchSpec(ProcessBuilder processBuilder, List<String> stopCommand) {}
}
