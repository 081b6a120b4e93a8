package cuspid.ui.app;

import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.engine.catalogue.PluginDescriptor;
import cuspid.engine.catalogue.PluginManager;
import cuspid.ui.CoalescingExecutor;
import cuspid.ui.Session;
import cuspid.ui.SortableTable;
import cuspid.ui.WidgetFactory;
import cuspid.ui.WorkbenchDialogs;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.eclipse.jface.dialogs.Dialog;
import org.eclipse.jface.dialogs.IDialogConstants;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Text;

/** Lists, installs and removes the user's plug-ins, as {@code cuspid plugin} does. */
final class PluginsDialog extends Dialog {
  private final DocumentManager documentManager;
  private final Session session;
  private boolean busy;

  PluginsDialog(DocumentManager documentManager) {
    super(documentManager.getSession().shell());
    this.documentManager = documentManager;
    session = documentManager.getSession();
  }

  /** Lists the skipped plug-ins in the status bar. */
  static void warnAboutSkippedPlugins(Session session) {
    List<String> skipped =
        PluginManager.listSkippedPlugins().stream().map(PluginDescriptor::id).toList();
    if (!skipped.isEmpty()) {
      session.say(
          "Skipped: " + String.join(", ", skipped) + ". See File > Plug-ins for the reasons.");
    }
  }

  @Override
  protected Control createDialogArea(Composite parent) {
    getShell().setText("Plug-ins");
    var area = (Composite) super.createDialogArea(parent);
    GridDataFactory.fillDefaults().grab(true, true).hint(720, 400).applyTo(area);
    new DialogContent(area).refreshList("");
    return area;
  }

  @Override
  protected void createButtonsForButtonBar(Composite parent) {
    createButton(parent, IDialogConstants.OK_ID, IDialogConstants.CLOSE_LABEL, true);
  }

  @Override
  protected boolean isResizable() {
    return true;
  }

  /** Stays open while busy, so that no run starts while bundles are installed or uninstalled. */
  @Override
  public boolean close() {
    return !busy && super.close();
  }

  /** The dialog's widgets. */
  private final class DialogContent {
    private final SortableTable pluginTable;
    private final Composite buttons;
    private final Button removeButton;
    private final Text message;
    private final CoalescingExecutor taskExecutor;

    DialogContent(Composite area) {
      WidgetFactory.createParagraph(
          area,
          "A plug-in adds nodes to the palette and to the command line. It runs with your permissions and can read your patient data, so install only plug-ins that you trust.",
          WidgetFactory.MUTED);
      pluginTable = new SortableTable(area);
      buttons = WidgetFactory.createWrappingRow(area);
      WidgetFactory.createButton(buttons, SWT.PUSH, "Install a jar…", this::chooseJar);
      WidgetFactory.createButton(
          buttons, SWT.PUSH, "Install a source directory…", this::chooseSourceDirectory);
      removeButton =
          WidgetFactory.createButton(buttons, SWT.PUSH, "Remove", this::removeSelectedPlugin);
      // A Text rather than a Label, since compiler errors span many lines and must be copyable.
      message = new Text(area, SWT.MULTI | SWT.READ_ONLY | SWT.WRAP | SWT.V_SCROLL | SWT.BORDER);
      ((GridData) WidgetFactory.fillHorizontally(message).getLayoutData()).heightHint = 90;
      taskExecutor = new CoalescingExecutor(area);
      pluginTable.addRowListener(
          SWT.Selection,
          row -> {
            removeButton.setEnabled(true);
            message.setText(row.getFirst() + ": " + row.getLast());
          });
    }

    void refreshList(String resultMessage) {
      List<List<String>> rows =
          PluginManager.listPlugins().stream().map(DialogContent::toRow).toList();
      pluginTable.setContent(List.of("Plug-in", "Version", "Nodes", "State"), rows);
      removeButton.setEnabled(pluginTable.getSelectedRow().isPresent());
      message.setText(
          resultMessage.isEmpty() && rows.isEmpty()
              ? "No plug-ins are installed. To create one, run: cuspid plugin new ID DIR"
              : resultMessage);
    }

    private static List<String> toRow(PluginDescriptor plugin) {
      return List.of(
          plugin.id(),
          plugin.version(),
          String.join(", ", plugin.nodeIds()),
          plugin.error().map(reason -> "Skipped: " + reason).orElse("Active"));
    }

    private void chooseJar() {
      WorkbenchDialogs.chooseFiles(
              getShell(),
              "Install a plug-in",
              documentManager.getInitialDirectory(),
              List.of("jar"),
              SWT.SINGLE)
          .forEach(this::installPlugin);
    }

    private void chooseSourceDirectory() {
      WorkbenchDialogs.chooseDirectory(
              getShell(), "Install a plug-in", documentManager.getInitialDirectory())
          .ifPresent(this::installPlugin);
    }

    private void installPlugin(Path source) {
      runPluginTask(
          "Installing " + source + "…",
          () -> "Installed " + PluginManager.installPlugin(source).id() + ".");
    }

    private void removeSelectedPlugin() {
      pluginTable
          .getSelectedRow()
          .map(List::getFirst)
          .filter(id ->
              WorkbenchDialogs.askQuestion(getShell(), "Remove " + id + "?", "Remove", "Cancel")
                  == 0)
          .ifPresent(id ->
              runPluginTask(
                  "Removing " + id + "…",
                  () -> {
                    PluginManager.removePlugin(id);
                    return "Removed " + id + ". Experiments that use its nodes keep them.";
                  }));
    }

    private void runPluginTask(String progressMessage, Callable<String> task) {
      busy = true;
      buttons.setEnabled(false);
      message.setText(progressMessage);
      taskExecutor.submitTask(task, this::handleTaskFinished, this::handleTaskFinished);
    }

    private void handleTaskFinished(String resultMessage) {
      busy = false;
      buttons.setEnabled(true);
      session.use(InstalledExtensions.createCatalogue());
      refreshList(resultMessage);
    }
  }
}
