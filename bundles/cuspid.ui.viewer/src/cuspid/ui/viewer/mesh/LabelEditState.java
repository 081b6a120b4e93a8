package cuspid.ui.viewer.mesh;

import cuspid.engine.catalogue.ErrorMessages;
import cuspid.model.UndoHistory;
import cuspid.ui.Session;
import cuspid.ui.ViewerEditState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The in-progress label corrections of one scan. */
final class LabelEditState implements ViewerEditState {
  private final Session session;
  private final CorrectionTarget target;
  private final UndoHistory<byte[]> history;
  private final ExecutorService autosaveExecutor =
      Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());
  private byte[] savedLabels;
  private byte[] autosavedLabels;
  private boolean hasBeenSaved;

  /**
   * {@code initialLabels} count as saved. Editing starts from {@code currentLabels}, and undo can
   * return to {@code initialLabels}.
   */
  LabelEditState(
      Session session, CorrectionTarget target, byte[] initialLabels, byte[] currentLabels) {
    this.session = session;
    this.target = target;
    history = new UndoHistory<>(initialLabels);
    if (!Arrays.equals(initialLabels, currentLabels)) {
      history.addState(currentLabels, "");
    }
    savedLabels = initialLabels;
    autosavedLabels = currentLabels;
  }

  @Override
  public String getName() {
    return "the corrections of " + target.getName();
  }

  @Override
  public Path getRecoveryFile() {
    return target.getRecoveryFile();
  }

  @Override
  public UndoHistory<byte[]> getHistory() {
    return history;
  }

  @Override
  public boolean isDirty() {
    return !Arrays.equals(savedLabels, history.getCurrentState());
  }

  /** Returns the last saved labels; empty if nothing was saved. */
  Optional<byte[]> getSavedLabels() {
    return hasBeenSaved ? Optional.of(savedLabels) : Optional.empty();
  }

  @Override
  public void save() throws IOException {
    // Autosave first, so that a crash never leaves a recovery file that is older than the saved
    // labels.
    autosaveAsync();
    CompletableFuture.runAsync(() -> {}, autosaveExecutor).join();
    target.writeLabels(history.getCurrentState(), target.correctionFile());
    Files.deleteIfExists(getRecoveryFile());
    savedLabels = history.getCurrentState();
    hasBeenSaved = true;
    session.say(
        "Saved "
            + target.correctionFile()
            + (target.isBesideScan()
                ? ". The next run uses it. To make it a reference, set corrected on the node that reads the scans."
                : ". The next run uses it."));
  }

  /** Writes the recovery file in the background. */
  void autosaveAsync() {
    byte[] labels = history.getCurrentState();
    if (!autosaveExecutor.isShutdown() && !Arrays.equals(labels, autosavedLabels)) {
      autosavedLabels = labels;
      autosaveExecutor.execute(() -> {
        try {
          target.writeLabels(labels, getRecoveryFile());
        } catch (IOException e) {
          session
              .shell()
              .getDisplay()
              .asyncExec(() ->
                  session.say(
                      "Autosave of the corrections failed: " + ErrorMessages.formatError(e)));
        }
      });
    }
  }

  @Override
  public void close() throws IOException {
    autosaveExecutor.close();
    Files.deleteIfExists(getRecoveryFile());
  }
}
