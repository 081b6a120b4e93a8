package cuspid.cli;

import cuspid.engine.run.InvocationStatus;
import cuspid.engine.run.RunEvent;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Prints a run's progress, failures and notes: a progress bar on a terminal, periodic log lines
 * otherwise.
 */
final class ProgressPrinter implements Consumer<RunEvent>, AutoCloseable {
  private static final int BAR_WIDTH = 20;
  private static final int MAX_NOTE_REPEATS = 5;
  private static final double REDRAW_INTERVAL_SECONDS = 0.1;
  private static final double MIN_LOG_INTERVAL_SECONDS = 10;
  private static final double MAX_LOG_INTERVAL_SECONDS = 120;

  private final Map<String, Integer> noteCounts = new ConcurrentHashMap<>();
  private final CommandContext context;
  private final boolean debug;
  private final LongSupplier nanoClock;
  private final long startNanos;
  private double lastUpdateSeconds;
  private int drawnLength;
  private int caseCount;

  // The phase whose throughput gives the remaining-time estimate. A resumed phase starts at a
  // non-zero count.
  private String phaseKey = "";
  private double phaseStartSeconds;
  private long phaseStartCount;
  private long lastCompletedCount;

  ProgressPrinter(CommandContext context, boolean debug, LongSupplier nanoClock) {
    this.context = context;
    this.debug = debug;
    this.nanoClock = nanoClock;
    startNanos = nanoClock.getAsLong();
  }

  @Override
  public synchronized void accept(RunEvent event) {
    switch (event) {
      case RunEvent.CasesCompleted(var nodes, var completedCount, var totalCount) -> {
        caseCount = totalCount;
        updateProgress(
            nodes.toString(),
            completedCount,
            totalCount,
            completedCount + " of " + CommandContext.formatCount(totalCount, "case"));
      }
      case RunEvent.ProgressReported(
              var node,
              var caseId,
              var completedCount,
              var totalCount,
              var activity)
          when caseId.isEmpty() || caseCount == 1 ->
          updateProgress(node, completedCount, totalCount, node + ": " + activity);
      case RunEvent.InvocationFinished(var status, var error) -> {
        String prefix = (status.caseId().isEmpty() ? "" : status.caseId() + ": ") + status.node();
        for (String note : status.notes()) {
          int occurrenceCount = noteCounts.merge(status.node() + ": " + note, 1, Integer::sum);
          if (occurrenceCount <= MAX_NOTE_REPEATS) {
            printLine(prefix + ": " + note);
          } else if (occurrenceCount == MAX_NOTE_REPEATS + 1) {
            printLine(status.node() + ": further cases have this note in run.json: " + note);
          }
        }
        if (status.state() == InvocationStatus.InvocationState.FAILED) {
          printLine(prefix + " failed: " + status.failure());
        }
        if (debug && error != null) {
          error.printStackTrace(context.err());
        }
      }
      default -> {}
    }
  }

  @Override
  public synchronized void close() {
    clearBar();
  }

  private void updateProgress(String phase, long completedCount, long totalCount, String text) {
    double elapsedSeconds = (nanoClock.getAsLong() - startNanos) / 1e9;
    if (!phaseKey.equals(phase + totalCount) || completedCount < lastCompletedCount) {
      phaseKey = phase + totalCount;
      phaseStartSeconds = elapsedSeconds;
      phaseStartCount = completedCount;
    }
    lastCompletedCount = completedCount;
    double intervalSeconds =
        context.terminalWidth() > 0
            ? REDRAW_INTERVAL_SECONDS
            : Math.clamp(elapsedSeconds / 3, MIN_LOG_INTERVAL_SECONDS, MAX_LOG_INTERVAL_SECONDS);
    if (elapsedSeconds - lastUpdateSeconds < intervalSeconds
        && (context.terminalWidth() == 0 || drawnLength > 0)) {
      return;
    }
    lastUpdateSeconds = elapsedSeconds;
    double fraction = totalCount > 0 ? Math.clamp((double) completedCount / totalCount, 0, 1) : 0;
    String remainingTime =
        completedCount > phaseStartCount && completedCount < totalCount
            ? ", "
                + formatDuration(
                    (elapsedSeconds - phaseStartSeconds)
                        / (completedCount - phaseStartCount)
                        * (totalCount - completedCount))
                + " left"
            : "";
    String line = (int) (100 * fraction) + "%" + remainingTime + ": " + text;
    if (context.terminalWidth() > 0) {
      int filledWidth = (int) (BAR_WIDTH * fraction);
      drawBar("[" + "#".repeat(filledWidth) + "-".repeat(BAR_WIDTH - filledWidth) + "] " + line);
    } else if (completedCount < totalCount) {
      printLine(line);
    }
  }

  private void drawBar(String bar) {
    // Truncate to the terminal width: a carriage return cannot erase a wrapped line.
    String truncated =
        replaceControlCharacters(
            bar.substring(0, Math.min(bar.length(), context.terminalWidth() - 1)));
    context
        .err()
        .print("\r" + truncated + " ".repeat(Math.max(0, drawnLength - truncated.length())));
    context.err().flush();
    drawnLength = truncated.length();
  }

  private void clearBar() {
    if (drawnLength > 0) {
      drawBar("");
      context.err().print("\r");
      context.err().flush();
    }
  }

  synchronized void printLine(String text) {
    clearBar();
    context.err().println(replaceControlCharacters(text));
  }

  /** Prevents terminal escape injection through file names and external programs' messages. */
  static String replaceControlCharacters(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
  }

  private static String formatDuration(double seconds) {
    if (seconds < 90) {
      return Math.max(1, Math.round(seconds)) + " s";
    }
    return seconds < 5400
        ? Math.round(seconds / 60) + " min"
        : String.format(Locale.ROOT, "%.1f h", seconds / 3600);
  }
}
