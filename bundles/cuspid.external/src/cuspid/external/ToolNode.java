package cuspid.external;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Problem;
import cuspid.data.CuspidException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** A node that runs a registered command or image on each case. */
abstract class ToolNode<S extends Record & ToolNode.ToolSettings> implements CaseNode<S> {
  private final ToolRegistry registry;

  /** The settings that select the tool and its timeout. */
  interface ToolSettings {
    String tool();

    double timeLimit();
  }

  ToolNode(ToolRegistry registry) {
    this.registry = registry;
  }

  @Override
  public List<Problem> check(S settings) {
    try {
      registry.computeFingerprint(settings.tool());
      return List.of();
    } catch (CuspidException | IOException e) {
      String remedy =
          registry.contains(settings.tool())
              ? "Fix that, or register the tool again with cuspid tools add --replace"
              : "Register a program that you trust under this name: see cuspid tools add --help";
      return List.of(new Problem("tool", String.valueOf(e.getMessage()), remedy));
    }
  }

  @Override
  public String fingerprint(S settings) throws IOException {
    return registry.computeFingerprint(settings.tool());
  }

  /** Returns the tool's command line, or the name of its image. */
  String getToolDescription(S settings) throws IOException {
    return registry.readEntry(settings.tool()).getTool().getDescription();
  }

  /** Runs the tool, saves its log, and reads its result file. */
  <T> T runTool(
      S settings, CaseContext context, ExchangeDirectory exchange, Function<Path, T> reader)
      throws IOException {
    ToolRegistry.ToolEntry entry = registry.readEntry(settings.tool());
    ExternalTool.LaunchSpec launch = entry.getTool().createLaunchSpec(exchange);
    String logName = "logs/" + context.subject().id() + ".log";
    T result;
    try {
      ProcessRunner.run(launch, exchange.getLogFile(), settings.timeLimit(), context.progress());
      result = readResult(exchange.findResultFile(), reader);
    } catch (CuspidException e) {
      Path log =
          context.write(
              logName, out -> out.write(ProcessRunner.readLogTail(exchange.getLogFile())));
      throw new CuspidException(settings.tool() + " " + e.getMessage() + "; its log is " + log, e);
    }
    if (Files.size(exchange.getLogFile()) > 0) {
      context.write(logName, out -> out.write(ProcessRunner.readLogTail(exchange.getLogFile())));
    }
    if (!entry.version().isEmpty()) {
      context.note(settings.tool() + ", version " + entry.version());
    }
    return result;
  }

  private static <T> T readResult(Path result, Function<Path, T> reader) {
    if (!Files.isRegularFile(result, LinkOption.NOFOLLOW_LINKS)) {
      throw new CuspidException("exited without writing its result file");
    }
    try {
      return reader.apply(result);
    } catch (CuspidException e) {
      String cause = String.valueOf(e.getMessage()).replace(result + ": ", "");
      throw new CuspidException("wrote a malformed result: " + cause, e);
    }
  }
}
