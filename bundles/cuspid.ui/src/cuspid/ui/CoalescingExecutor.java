package cuspid.ui;

import cuspid.engine.catalogue.ErrorMessages;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Widget;
import org.jspecify.annotations.Nullable;

/**
 * Runs one kind of task off the UI thread. A new request supersedes pending ones, and only the
 * latest result is delivered.
 */
public final class CoalescingExecutor {
  private final Widget owner;
  private final Display display;

  /** Two threads, so that a superseded task does not block the next one. */
  private final ThreadPoolExecutor threadPool =
      new ThreadPoolExecutor(
          2,
          2,
          10,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().name("cuspid-window").daemon().factory());

  private Future<?> pendingTask = CompletableFuture.completedFuture(null);
  private Object currentKey = new Object();
  private int generation;

  /** No result is delivered after {@code owner} is disposed. */
  public CoalescingExecutor(Widget owner) {
    this.owner = owner;
    display = owner.getDisplay();
    threadPool.allowCoreThreadTimeOut(true);
  }

  /**
   * Stores {@code key} and returns whether it differs from the previous key, meaning that a new
   * task is needed.
   */
  public boolean updateKey(@Nullable Object... key) {
    Object previousKey = currentKey;
    currentKey = Arrays.asList(key);
    return !currentKey.equals(previousKey);
  }

  /** Both {@code onSuccess} and {@code onFailure} are called on the UI thread. */
  public <T> void submitTask(Callable<T> task, Consumer<T> onSuccess, Consumer<String> onFailure) {
    cancelPending(false);
    int taskGeneration = generation;
    pendingTask =
        threadPool.submit(() -> {
          try {
            T result = task.call();
            deliverIfCurrent(taskGeneration, () -> onSuccess.accept(result));
          } catch (Exception | LinkageError | VirtualMachineError e) {
            deliverIfCurrent(taskGeneration, () -> onFailure.accept(ErrorMessages.formatError(e)));
          }
        });
  }

  public void cancelPending(boolean interrupt) {
    generation++;
    pendingTask.cancel(interrupt);
  }

  private void deliverIfCurrent(int taskGeneration, Runnable callback) {
    if (!display.isDisposed()) {
      display.asyncExec(() -> {
        if (taskGeneration == generation && !owner.isDisposed()) {
          callback.run();
        }
      });
    }
  }
}
