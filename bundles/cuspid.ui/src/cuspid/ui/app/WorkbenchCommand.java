package cuspid.ui.app;

import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.model.UndoHistory;
import cuspid.ui.Theme;
import cuspid.ui.graph.NodeActions;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.eclipse.jface.dialogs.MessageDialog;

/**
 * A user command with its menu position.
 *
 * @param icon the name of its toolbar icon; empty for a menu-only command
 * @param keySequence in Eclipse's key binding syntax; may be empty
 */
record WorkbenchCommand(
    String menu,
    String label,
    String icon,
    String keySequence,
    Predicate<DocumentManager> enablement,
    Consumer<DocumentManager> action) {
  /** The label that marks a menu separator. */
  static final String SEPARATOR_LABEL = "";

  static List<WorkbenchCommand> createAll(Runnable closeAction, PerspectiveLayout layout) {
    Predicate<DocumentManager> always = _ -> true;
    Predicate<DocumentManager> isExperimentShown =
        documentManager -> !documentManager.isWelcomePageShown();
    Predicate<DocumentManager> isIdle =
        isExperimentShown.and(documentManager -> !documentManager.getSession().runs().isRunning());
    Predicate<DocumentManager> hasSelection =
        isExperimentShown.and(
            documentManager -> !documentManager.getSession().selection().isEmpty());
    return List.of(
        new WorkbenchCommand(
            "&File",
            "&New from template",
            "home",
            "M1+N",
            always,
            documentManager -> documentManager.setWelcomePageShown(true)),
        new WorkbenchCommand(
            "&File",
            "&Open experiment…",
            "open",
            "M1+O",
            always,
            DocumentManager::chooseExperiment),
        new WorkbenchCommand(
            "&File", "Open s&can…", "tooth", "M1+M2+O", always, DocumentManager::chooseScans),
        new WorkbenchCommand(
            "&File", "Open earlier &run…", "", "", always, DocumentManager::chooseRun),
        createSeparator("&File"),
        new WorkbenchCommand(
            "&File", "&Save", "save", "M1+S", isExperimentShown, DocumentManager::saveAll),
        new WorkbenchCommand(
            "&File", "Save &as…", "", "M1+M2+S", isExperimentShown, DocumentManager::saveAs),
        createSeparator("&File"),
        new WorkbenchCommand(
            "&File",
            "&Plug-ins…",
            "",
            "",
            documentManager -> !documentManager.getSession().runs().isRunning(),
            documentManager -> new PluginsDialog(documentManager).open()),
        createSeparator("&File"),
        new WorkbenchCommand("&File", "&Quit", "", "M1+Q", always, _ -> closeAction.run()),
        new WorkbenchCommand(
            "&Edit",
            "&Undo",
            "undo",
            "M1+Z",
            isExperimentShown.and(
                documentManager -> documentManager.getSession().history().canUndo()),
            documentManager -> applyHistoryOperation(documentManager, UndoHistory::undo)),
        new WorkbenchCommand(
            "&Edit",
            "&Redo",
            "redo",
            "M1+M2+Z",
            isExperimentShown.and(
                documentManager -> documentManager.getSession().history().canRedo()),
            documentManager -> applyHistoryOperation(documentManager, UndoHistory::redo)),
        createSeparator("&Edit"),
        // The graph canvas handles these commands' keys itself, since text fields use the same
        // keys.
        new WorkbenchCommand(
            "&Edit",
            "&Copy nodes",
            "",
            "",
            hasSelection,
            documentManager -> new NodeActions(documentManager.getSession()).copySelection()),
        new WorkbenchCommand(
            "&Edit",
            "&Paste nodes",
            "",
            "",
            isExperimentShown,
            documentManager -> new NodeActions(documentManager.getSession()).pasteNodes()),
        new WorkbenchCommand(
            "&Edit",
            "&Delete nodes",
            "",
            "",
            hasSelection,
            documentManager -> new NodeActions(documentManager.getSession()).deleteSelection()),
        new WorkbenchCommand("&Run", "&Run", "run", "F5", isIdle, DocumentManager::runExperiment),
        new WorkbenchCommand(
            "&Run",
            "Run to &here",
            "run-to",
            "F6",
            isIdle.and(hasSelection),
            documentManager ->
                documentManager
                    .getSession()
                    .runs()
                    .startRun(documentManager.getSession().selection())),
        new WorkbenchCommand(
            "&Run",
            "&Cancel",
            "cancel",
            "M2+F5",
            documentManager -> documentManager.getSession().runs().isRunning(),
            documentManager -> documentManager.getSession().runs().cancelRun()),
        new WorkbenchCommand(
            "&View",
            "&Light or dark",
            "theme",
            "",
            always,
            documentManager ->
                documentManager
                    .getSession()
                    .use(documentManager.getSession().theme().dark() ? Theme.LIGHT : Theme.DARK)),
        new WorkbenchCommand("&View", "&Reset layout", "", "", always, layout::resetLayout),
        new WorkbenchCommand(
            "&Help",
            "&Mouse and keys",
            "",
            "F1",
            always,
            documentManager -> showInformation(documentManager, "Mouse and keys", HELP_TEXT)),
        new WorkbenchCommand(
            "&Help",
            "&About Cuspid",
            "",
            "",
            always,
            documentManager ->
                showInformation(
                    documentManager,
                    "About Cuspid",
                    "Cuspid "
                        + InstalledExtensions.getVersion()
                        + "\nFor research and teaching. Not a medical device.")));
  }

  private static final String HELP_TEXT =
      """
      Graph
      Drag a node in from the palette, or double-click it there. Drag from a port to connect it, \
      or into empty space to add a node that fits. Drag the background to pan, turn the wheel to \
      zoom, and double-click to fit. Shift-click selects several nodes; Ctrl+C, Ctrl+V and Delete \
      work on them. Right-click a node to replace it or to compare it with another.

      3D
      Drag to orbit (with the right button while correcting), Shift-drag or drag with the middle \
      button to pan, and turn the wheel to zoom. Keys 1 to 6 give the standard views. Click a tooth \
      to read its number.

      Correcting
      In the 3D view, C starts. B, F and R choose the brush, the fill and renumbering, and + and - \
      size the brush. Ctrl-click takes a label from the scan.\
      """;

  private static WorkbenchCommand createSeparator(String menu) {
    return new WorkbenchCommand(menu, SEPARATOR_LABEL, "", "", _ -> false, _ -> {});
  }

  private static void applyHistoryOperation(
      DocumentManager documentManager, Consumer<UndoHistory<?>> operation) {
    operation.accept(documentManager.getSession().history());
    documentManager.getSession().reread();
  }

  private static void showInformation(DocumentManager documentManager, String title, String text) {
    MessageDialog.openInformation(documentManager.getSession().shell(), title, text);
  }

  String getPlainLabel() {
    return label.replace("&", "");
  }
}
