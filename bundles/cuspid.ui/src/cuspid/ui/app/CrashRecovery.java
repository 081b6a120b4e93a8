package cuspid.ui.app;

import cuspid.data.CuspidException;
import cuspid.engine.edit.ExperimentDocument;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.ui.Session;
import cuspid.ui.ViewerEditState;
import cuspid.ui.WorkbenchDialogs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Persists unsaved changes as they occur, and offers to restore them at the next start after a
 * crash.
 */
final class CrashRecovery {
  private final DocumentManager documentManager;
  private final Session session;
  private final WorkbenchPreferences preferences;
  private String persistedYaml = "";
  private @Nullable ViewerEditState persistedEdit;

  CrashRecovery(DocumentManager documentManager) {
    this.documentManager = documentManager;
    session = documentManager.getSession();
    preferences = documentManager.getPreferences();
  }

  void persistUnsavedState() {
    ExperimentDocument document = session.document();
    String unsavedYaml = document.isDirty() ? document.getYaml() : "";
    if (!unsavedYaml.equals(persistedYaml)
        || unsavedYaml.isEmpty() && preferences.findUnsavedExperiment().isPresent()) {
      persistedYaml = unsavedYaml;
      preferences.saveUnsavedExperiment(document);
    }
    ViewerEditState editState = session.draft().orElse(null);
    if (editState != null && !editState.equals(persistedEdit)) {
      String node = session.node().map(ExperimentGraph.GraphNode::name).orElse("");
      preferences.saveInterruptedEdit(
          new WorkbenchPreferences.InterruptedEdit(
              editState.getName(), documentManager.getOpenedPaths(), node, session.caseId()),
          editState.getRecoveryFile());
    }
    persistedEdit = editState;
  }

  void offerRecovery() {
    session.runs().resetRunState(); // Deletes any temporary results.
    preferences.findUnsavedExperiment().ifPresent(this::offerRecovery);
    preferences.findInterruptedEdit().ifPresent(this::offerRecovery);
    preferences.clearInterruptedEdit();
  }

  private void offerRecovery(WorkbenchPreferences.UnsavedExperiment recovered) {
    String question =
        "Cuspid terminated with unsaved changes to " + recovered.name() + ". Restore them?";
    if (WorkbenchDialogs.askQuestion(session.shell(), question, "Restore", "Discard") != 1) {
      WorkbenchDialogs.runOrShowError(session.shell(), () -> restoreExperiment(recovered));
    }
  }

  private void offerRecovery(WorkbenchPreferences.InterruptedEdit recovered) {
    String question =
        "Cuspid terminated before " + recovered.name() + " were saved. Reopen that scan?";
    if (WorkbenchDialogs.askQuestion(session.shell(), question, "Reopen", "Later") == 0) {
      if (!documentManager.hasExperiment()) {
        documentManager.openPaths(recovered.openedPaths());
      }
      session.select(
          session.graph().findNode(recovered.node()).map(ExperimentGraph.GraphNode::name).stream()
              .toList());
      session.selectCase(recovered.caseId());
    }
  }

  private void restoreExperiment(WorkbenchPreferences.UnsavedExperiment recovered) {
    try {
      documentManager.openExperiment(recovered.file().orElseThrow());
    } catch (IOException | CuspidException | NoSuchElementException _) {
      Path directory = recovered.file().map(file -> file.resolveSibling("")).orElse(Path.of(""));
      documentManager.showDocument(
          ExperimentDocument.createUntitled(
              recovered.name(), "nodes:\n", directory, session.catalogue()));
    }
    session.document().getHistory().addState(recovered.yaml(), "");
    session.reread();
  }
}
