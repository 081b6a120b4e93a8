package cuspid.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * While open, cancels the run on Ctrl-C and briefly delays JVM shutdown so that the run record is
 * written.
 */
final class InterruptHandler implements AutoCloseable {
  private static final int SHUTDOWN_TIMEOUT_SECONDS = 10;

  private final CountDownLatch closedLatch = new CountDownLatch(1);
  private final Thread shutdownHook = new Thread(this::cancelAndAwaitClose, "cuspid-interrupt");
  private volatile Runnable cancelAction = () -> {};

  InterruptHandler() {
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  /** Sets the action that cancels the running work. */
  void setCancelAction(Runnable action) {
    cancelAction = action;
  }

  /**
   * Whether the shutdown was caused by SIGINT rather than SIGHUP or SIGTERM. The JVM exposes this
   * only through the name of the signal handler thread.
   */
  static boolean isCtrlC() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("SIGINT handler"));
  }

  @Override
  public void close() {
    closedLatch.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException _) {
      // Shutdown is in progress: the hook is already running and now returns.
    }
  }

  private void cancelAndAwaitClose() {
    cancelAction.run();
    try {
      closedLatch.await(SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
