package cuspid.api;

/**
 * Receives the progress of a long operation. Every method throws CancellationException once the run
 * is cancelled.
 */
public interface Progress {
  /** Discards all reports and is never cancelled. */
  Progress NONE = (_, _, _) -> {};

  /** Reports progress. The remaining time is estimated from the rate since the first call. */
  void step(long completedCount, long totalCount, String activity);

  /** Adds a point to a live curve, such as the loss by epoch. */
  default void plot(String curve, double x, double y) {}

  default void checkCancelled() {}
}
