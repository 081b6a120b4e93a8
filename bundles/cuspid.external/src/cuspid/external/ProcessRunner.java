package cuspid.external;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Runs external programs without a shell, and terminates all of their descendant processes. */
final class ProcessRunner {
  private static final int COMMAND_TIMEOUT_SECONDS = 30;
  private static final int POLL_MILLISECONDS = 200;
  private static final int LOG_LIMIT_MB = 256;
  private static final int LOG_TAIL_BYTES = 1 << 20;

  private ProcessRunner() {}

  /**
   * Returns the absolute path of {@code program}, searching PATH if it has no directory. Symbolic
   * links are not resolved, because a Python environment is identified by the link's location.
   */
  static String findExecutable(String program, Path workingDirectory) {
    List<Path> searchDirectories = new ArrayList<>();
    if (new File(program).getParent() != null) {
      searchDirectories.add(workingDirectory);
    } else {
      String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
      for (String entry : path.split(File.pathSeparator, -1)) {
        searchDirectories.add(workingDirectory.resolve(entry.replace("\"", "")));
      }
    }
    for (Path directory : searchDirectories) {
      for (Path file : List.of(directory.resolve(program), directory.resolve(program + ".exe"))) {
        if (Files.isRegularFile(file) && Files.isExecutable(file)) {
          return requireExecutable(file.toString());
        }
      }
    }
    throw new CuspidException(
        "found no executable program \""
            + program
            + "\": pass the program and each argument separately, and start a script"
            + " through its interpreter");
  }

  static String requireExecutable(String program) {
    if (program.matches("(?i).*\\.(bat|cmd)")) {
      throw new CuspidException(program + " is a batch file, whose arguments pass through a shell");
    }
    if (!Files.isExecutable(Path.of(program))) {
      throw new CuspidException("the program " + program + " does not exist or is not executable");
    }
    return program;
  }

  /** Runs a short command and returns the last line of its standard output. */
  static String captureOutput(List<String> command) throws IOException {
    Path stdoutFile = Files.createTempFile("cuspid", ".out");
    Path stderrFile = Files.createTempFile("cuspid", ".err");
    try {
      ProcessBuilder builder = new ProcessBuilder(command);
      builder.redirectOutput(stdoutFile.toFile()).redirectError(stderrFile.toFile());
      runUntilExit(
          new ExternalTool.LaunchSpec(builder, List.of()),
          stdoutFile,
          COMMAND_TIMEOUT_SECONDS,
          Progress.NONE);
      return readLastLine(stdoutFile);
    } catch (CuspidException e) {
      throw new CuspidException(
          command.getFirst() + " " + e.getMessage() + formatLogSuffix(stderrFile), e);
    } finally {
      Files.delete(stdoutFile);
      Files.delete(stderrFile);
    }
  }

  /** Runs until exit status 0, or throws a CuspidException that describes the failure. */
  static void run(
      ExternalTool.LaunchSpec launch, Path log, double timeoutSeconds, Progress progress)
      throws IOException {
    launch.processBuilder().redirectErrorStream(true).redirectOutput(Redirect.to(log.toFile()));
    try {
      runUntilExit(launch, log, timeoutSeconds, progress);
    } catch (CuspidException e) {
      throw new CuspidException(e.getMessage() + formatLogSuffix(log), e);
    }
  }

  /** Reads the end of {@code log}, which holds the cause of a failure. */
  static byte[] readLogTail(Path log) throws IOException {
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(Math.max(0, Files.size(log) - LOG_TAIL_BYTES));
      return in.readNBytes(LOG_TAIL_BYTES);
    }
  }

  private static String formatLogSuffix(Path log) throws IOException {
    String line = readLastLine(log);
    return line.isEmpty() ? "" : " (" + line + ")";
  }

  private static String readLastLine(Path log) throws IOException {
    String text = new String(readLogTail(log), StandardCharsets.UTF_8).strip();
    int start = Math.max(text.lastIndexOf('\n') + 1, text.length() - 300);
    return text.substring(start).replaceAll("\\e\\[[\\d;]*m|\\p{Cntrl}", "");
  }

  private static void runUntilExit(
      ExternalTool.LaunchSpec launch, Path log, double timeoutSeconds, Progress progress)
      throws IOException {
    long start = System.nanoTime();
    try (ProcessTree processTree = new ProcessTree(launch)) {
      processTree.process.getOutputStream().close();
      while (!processTree.process.waitFor(POLL_MILLISECONDS, TimeUnit.MILLISECONDS)) {
        processTree.recordDescendants();
        progress.checkCancelled();
        if (System.nanoTime() - start > timeoutSeconds * 1e9) {
          throw new CuspidException("was killed at its time limit of " + timeoutSeconds + " s");
        }
        if (Files.size(log) >> 20 >= LOG_LIMIT_MB) {
          throw new CuspidException("was killed after its log reached " + LOG_LIMIT_MB + " MB");
        }
      }
      if (processTree.process.exitValue() != 0) {
        throw new CuspidException("exited with status " + processTree.process.exitValue());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw (CancellationException) new CancellationException().initCause(e);
    }
  }

  /** A process tree that is killed on close, or on JVM shutdown. */
  private static final class ProcessTree implements AutoCloseable {
    private final Process process;
    private final List<String> stopCommand;
    private final Thread shutdownHook = new Thread(this::kill);

    /** Recorded while they run, because an orphaned process cannot be traced to its parent. */
    private final Set<ProcessHandle> descendants = ConcurrentHashMap.newKeySet();

    ProcessTree(ExternalTool.LaunchSpec launch) throws IOException {
      process = launch.processBuilder().start();
      stopCommand = launch.stopCommand();
      Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    void recordDescendants() {
      descendants.removeIf(handle -> !handle.isAlive());
      process.descendants().forEach(descendants::add);
    }

    private synchronized void kill() {
      boolean alive = process.isAlive();
      if (alive) {
        recordDescendants();
        process.destroyForcibly();
      }
      descendants.forEach(ProcessHandle::destroyForcibly);
      process.onExit().completeOnTimeout(process, COMMAND_TIMEOUT_SECONDS, TimeUnit.SECONDS).join();
      if (process.isAlive() || process.exitValue() != 0) {
        runStopCommand();
      }
    }

    private void runStopCommand() {
      if (stopCommand.isEmpty()) {
        return;
      }
      try {
        ProcessBuilder builder = new ProcessBuilder(stopCommand).redirectErrorStream(true);
        Process stopProcess = builder.redirectOutput(Redirect.DISCARD).start();
        stopProcess
            .onExit()
            .completeOnTimeout(stopProcess, COMMAND_TIMEOUT_SECONDS, TimeUnit.SECONDS)
            .join();
        stopProcess.destroyForcibly();
      } catch (IOException e) {
        throw new CuspidException("could not be stopped by " + String.join(" ", stopCommand), e);
      }
    }

    @Override
    public void close() {
      try {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
      } catch (IllegalStateException _) {
        return; // The JVM is shutting down, and the hook is running.
      }
      kill();
    }
  }
}
