package cuspid.ui.app;

import cuspid.engine.edit.ExperimentDocument;
import cuspid.ui.RunProgressTracker;
import cuspid.ui.Session;
import cuspid.ui.Theme;
import cuspid.ui.ViewerEditState;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.eclipse.core.runtime.Platform;
import org.eclipse.e4.core.contexts.IEclipseContext;
import org.eclipse.e4.core.services.events.IEventBroker;
import org.eclipse.e4.ui.css.swt.theme.IThemeEngine;
import org.eclipse.e4.ui.model.application.ui.advanced.MPerspective;
import org.eclipse.e4.ui.model.application.ui.basic.MPart;
import org.eclipse.e4.ui.model.application.ui.basic.MWindow;
import org.eclipse.e4.ui.workbench.UIEvents;
import org.eclipse.e4.ui.workbench.modeling.EModelService;
import org.eclipse.e4.ui.workbench.modeling.EPartService;
import org.eclipse.e4.ui.workbench.modeling.IWindowCloseHandler;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Shell;
import org.jspecify.annotations.Nullable;

/** Synchronises the window's title, perspective, theme and toolbar with the session. */
final class WindowController {
  private final DocumentManager documentManager;
  private final Session session;
  private final CrashRecovery recovery;
  private final MWindow window;
  private final IEclipseContext context;
  private @Nullable Theme appliedTheme;
  private @Nullable RunProgressTracker lastPlottedTracker;

  private boolean closed;

  WindowController(DocumentManager documentManager, MWindow window) {
    this.documentManager = documentManager;
    this.window = window;
    session = documentManager.getSession();
    recovery = new CrashRecovery(documentManager);
    context = window.getContext();
  }

  void initialiseWindow() {
    Shell shell = session.shell();
    context.set(IWindowCloseHandler.class, _ -> handleCloseRequest());
    shell.addListener(SWT.Activate, _ -> documentManager.reloadIfChangedOnDisk());
    FocusRestorer.installOn(shell);
    documentManager.installDropTarget(shell, (_, _) -> {});
    session.use(documentManager.getPreferences().isDarkTheme() ? Theme.DARK : Theme.LIGHT);
    applyTheme();
    shell
        .getDisplay()
        .asyncExec(() -> {
          recovery.offerRecovery();
          session.watch(shell, this::updateFromSession);
          documentManager.openPaths(
              Stream.of(Platform.getApplicationArgs())
                  .dropWhile(argument -> !argument.equals("-cuspid.open"))
                  .skip(1)
                  .limit(1)
                  .map(Path::of)
                  .toList());
          PluginsDialog.warnAboutSkippedPlugins(session);
        });
  }

  private boolean handleCloseRequest() {
    closed = documentManager.confirmClose();
    if (closed) {
      session.runs().resetRunState();
      documentManager.getPreferences().clearUnsavedExperiment();
    }
    return closed;
  }

  private void updateFromSession() {
    if (closed) {
      return;
    }
    ExperimentDocument document = session.document();
    boolean dirty =
        document.isDirty() || session.draft().filter(ViewerEditState::isDirty).isPresent();
    window.setLabel(
        documentManager.hasExperiment()
            ? (dirty ? "*" : "") + document.getName() + " – Cuspid"
            : "Cuspid");
    recovery.persistUnsavedState();
    EModelService modelService = context.get(EModelService.class);
    EPartService partService = context.get(EPartService.class);
    var perspective =
        (MPerspective)
            modelService.find(
                documentManager.isWelcomePageShown()
                    ? "page.welcome"
                    : PerspectiveLayout.PERSPECTIVE_ID,
                window);
    if (!perspective.equals(perspective.getParent().getSelectedElement())) {
      partService.switchPerspective(perspective);
    }
    RunProgressTracker progressTracker = session.runs().getProgressTracker();
    if (!progressTracker.equals(lastPlottedTracker)
        && !progressTracker.getNodesWithCurves().isEmpty()) {
      lastPlottedTracker = progressTracker;
      partService.bringToTop((MPart) modelService.find("part.training", window));
    }
    int errorCount = session.faults().size();
    ((MPart) modelService.find("part.problems", window))
        .setLabel(errorCount == 0 ? "Problems" : "Problems (" + errorCount + ")");
    applyTheme();
    context
        .get(IEventBroker.class)
        .send(UIEvents.REQUEST_ENABLEMENT_UPDATE_TOPIC, UIEvents.ALL_ELEMENT_ID);
  }

  private void applyTheme() {
    Theme sessionTheme = session.theme();
    if (!sessionTheme.equals(appliedTheme)) {
      if (appliedTheme != null) {
        documentManager.getPreferences().setDarkTheme(sessionTheme.dark());
      }
      appliedTheme = sessionTheme;
      session.shell().getDisplay().setDarkThemePreferred(sessionTheme.dark());
      context
          .get(IThemeEngine.class)
          .setTheme(sessionTheme.dark() ? "cuspid.dark" : "cuspid.light", true);
    }
  }
}
