package cuspid.engine.run;

import java.time.Duration;

/**
 * Keeps the heap near the size of its live data while it is open. Otherwise the JVM grows the heap
 * instead of collecting finished cases, by about 8 MB for each large scan.
 */
final class HeapMonitor implements AutoCloseable {
  /** Exceeds the launcher's young generation, which is collected without intervention. */
  private static final long HEADROOM_BYTES = 128L << 20;

  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  private final Thread thread =
      Thread.ofPlatform().daemon().name("heap").start(HeapMonitor::monitorHeap);

  private static void monitorHeap() {
    long liveBytes = getUsedBytes();
    try {
      while (true) {
        Thread.sleep(POLL_INTERVAL);
        // The threshold rises with the live data, so a large job is not collected repeatedly.
        if (getUsedBytes() > 2 * liveBytes + HEADROOM_BYTES) {
          System.gc();
          liveBytes = getUsedBytes();
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static long getUsedBytes() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
