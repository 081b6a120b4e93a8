package cuspid.engine.run;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ErrorMessages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The threads that invoke nodes. Cancellation interrupts only these, so the run's own thread can
 * always write the run record.
 */
final class WorkerPool {
  private final Set<Thread> activeThreads = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Throwable> fatalError = new AtomicReference<>();
  private volatile boolean cancelled;

  /** Processes one item. Any exception aborts the run. */
  interface ItemProcessor<T> {
    void processItem(T item) throws IOException;
  }

  /** Processes {@code items} in order, and returns when all are done or the run is cancelled. */
  <T> void forEach(List<T> items, int threadCount, ItemProcessor<T> processor) {
    var nextIndex = new AtomicInteger();
    Runnable loop =
        () -> {
          try {
            for (int i = nextIndex.getAndIncrement();
                i < items.size() && !cancelled;
                i = nextIndex.getAndIncrement()) {
              processor.processItem(items.get(i));
            }
          } catch (Throwable e) {
            abortRun(e);
          }
        };
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < Math.min(threadCount, items.size()); i++) {
      Thread thread = Thread.ofPlatform().name("cuspid-", i).daemon().unstarted(loop);
      activeThreads.add(thread);
      threads.add(thread);
      thread.start();
    }
    threads.forEach(this::joinThread);
  }

  /** Ends the run with {@code error}, even if the node that encountered it catches it. */
  void abortRun(Throwable error) {
    if (!cancelled) {
      fatalError.compareAndSet(null, error);
      cancel();
    }
  }

  void throwIfAborted() {
    Throwable error = fatalError.get();
    if (error != null) {
      throw new CuspidException(ErrorMessages.formatError(error), error);
    }
  }

  void cancel() {
    cancelled = true;
    activeThreads.forEach(Thread::interrupt);
  }

  boolean isCancelled() {
    return cancelled;
  }

  /** An interrupt of the calling thread cancels the run. */
  private void joinThread(Thread thread) {
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException _) {
        cancel();
      }
    }
    activeThreads.remove(thread);
  }
}
