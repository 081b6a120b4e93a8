package cuspid.ui.app;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.catalogue.ExperimentTemplate;
import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.engine.catalogue.ShortcutSpec;
import cuspid.engine.edit.ExperimentDocument;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.run.RunResults;
import cuspid.io.InputFiles;
import cuspid.io.mesh.MeshFiles;
import cuspid.model.ExperimentFile;
import cuspid.ui.Session;
import cuspid.ui.WorkbenchDialogs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.eclipse.core.runtime.Platform;
import org.eclipse.jface.window.Window;
import org.eclipse.swt.SWT;
import org.eclipse.swt.dnd.DND;
import org.eclipse.swt.dnd.DropTarget;
import org.eclipse.swt.dnd.FileTransfer;
import org.eclipse.swt.dnd.TextTransfer;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Listener;
import org.eclipse.swt.widgets.Shell;

/**
 * Opens and saves experiments, scans and previous runs, and prompts before discarding unsaved
 * changes.
 */
public final class DocumentManager {
  private static final List<String> YAML_EXTENSIONS = List.of("yaml", "yml");

  private final Session session;
  private final Shell shell;
  private final WorkbenchPreferences preferences = new WorkbenchPreferences();
  private List<Path> openedPaths = List.of();
  private boolean welcomePageShown = true;

  DocumentManager(Session session) {
    this.session = session;
    shell = session.shell();
  }

  public Session getSession() {
    return session;
  }

  public WorkbenchPreferences getPreferences() {
    return preferences;
  }

  /** Whether the welcome page is shown instead of the experiment. */
  boolean isWelcomePageShown() {
    return welcomePageShown;
  }

  public boolean hasExperiment() {
    return !session.document().getName().isEmpty();
  }

  public void setWelcomePageShown(boolean shown) {
    welcomePageShown = shown;
    session.changed();
  }

  /**
   * Opens an experiment or an output directory; any other files and directories are segmented as
   * scans.
   */
  public void openPaths(List<Path> paths) {
    if (paths.isEmpty() || !confirmClose()) {
      return;
    }
    Path first = paths.getFirst().toAbsolutePath().normalize();
    WorkbenchDialogs.runOrShowError(
        shell,
        () -> {
          if (YAML_EXTENSIONS.contains(InputFiles.getExtension(first))) {
            openExperiment(first);
          } else if (Files.exists(first.resolve(RunResults.RECORD_FILE))) {
            openRun(first);
          } else {
            segmentScans(paths);
          }
        });
  }

  /**
   * Opens files dropped on {@code control}, and passes dropped text with its screen position to
   * {@code textDropHandler}.
   */
  public void installDropTarget(Control control, BiConsumer<String, Point> textDropHandler) {
    var target = new DropTarget(control, DND.DROP_COPY | DND.DROP_DEFAULT);
    target.setTransfer(FileTransfer.getInstance(), TextTransfer.getInstance());
    Listener copyOperationListener = event -> event.detail = DND.DROP_COPY;
    target.addListener(DND.DragEnter, copyOperationListener);
    target.addListener(DND.DragOperationChanged, copyOperationListener);
    target.addListener(
        DND.Drop,
        event -> {
          if (event.data instanceof String[] files) {
            // Asynchronously, or the drag source would block until any dialog is closed.
            shell.getDisplay().asyncExec(() -> openPaths(Stream.of(files).map(Path::of).toList()));
          } else if (event.data instanceof String droppedText) {
            textDropHandler.accept(droppedText, new Point(event.x, event.y));
          }
        });
  }

  public void chooseExperiment() {
    openPaths(
        WorkbenchDialogs.chooseFiles(
            shell, "Open an experiment", getInitialDirectory(), YAML_EXTENSIONS, SWT.SINGLE));
  }

  public void chooseScans() {
    openPaths(
        WorkbenchDialogs.chooseFiles(
            shell,
            "Open scans",
            getInitialDirectory(),
            MeshFiles.getSupportedExtensions(),
            SWT.MULTI));
  }

  public void chooseRun() {
    Optional<Path> directory =
        WorkbenchDialogs.chooseDirectory(
            shell, "Open the output directory of a run", getInitialDirectory());
    if (directory.isPresent() && confirmClose()) {
      WorkbenchDialogs.runOrShowError(shell, () -> openRun(directory.get()));
    }
  }

  public void createFromTemplate(ExperimentTemplate template) {
    var dialog = new NewExperimentDialog(shell, template, getInitialDirectory());
    if (dialog.open() == Window.OK && confirmClose()) {
      WorkbenchDialogs.runOrShowError(
          shell,
          () -> {
            ExperimentDocument.createUntitled(
                    template.name(),
                    template.yaml().get(),
                    dialog.getFile().resolveSibling(""),
                    session.catalogue())
                .saveAs(dialog.getFile());
            openExperiment(dialog.getFile());
          });
    }
  }

  /** Saves any active viewer edit, and the experiment if it is modified or new. */
  void saveAll() {
    session.draft().ifPresent(editState -> WorkbenchDialogs.runOrShowError(shell, editState::save));
    if (session.draft().isEmpty() || session.document().isDirty()) {
      saveDocument();
    }
  }

  boolean saveAs() {
    ExperimentDocument document = session.document();
    Path suggestedFile =
        document
            .getFile()
            .orElse(
                getInitialDirectory()
                    .resolve(InputFiles.getStem(Path.of(document.getName())) + ".yaml"));
    return WorkbenchDialogs.chooseSaveFile(shell, "Save the experiment", suggestedFile)
        .filter(this::writeDocument)
        .isPresent();
  }

  private boolean saveDocument() {
    ExperimentDocument document = session.document();
    if (document.isChangedOnDisk()
        && WorkbenchDialogs.askQuestion(
                shell,
                "Another program has changed "
                    + document.getName()
                    + ". Replace its changes with yours?",
                "Cancel",
                "Replace")
            != 1) {
      return false;
    }
    return document.getFile().map(this::writeDocument).orElseGet(this::saveAs);
  }

  private boolean writeDocument(Path file) {
    return WorkbenchDialogs.runOrShowError(
        shell,
        () -> {
          session.document().saveAs(file);
          preferences.addRecentPath(file);
          session.reread();
          session.say("Saved " + file);
        });
  }

  /** Reloads a file that was modified externally, unless the document has unsaved changes. */
  void reloadIfChangedOnDisk() {
    ExperimentDocument document = session.document();
    if (!document.isDirty() && document.isChangedOnDisk()) {
      try {
        document.reloadFile();
        session.reread();
      } catch (IOException | CuspidException e) {
        session.say(ErrorMessages.formatError(e));
      }
    }
  }

  /** Prompts about an active run and unsaved changes, and returns whether to proceed. */
  boolean confirmClose() {
    ExperimentDocument document = session.document();
    return (!session.runs().isRunning()
            || WorkbenchDialogs.askQuestion(
                    shell,
                    "Stop the run of "
                        + document.getName()
                        + "? Completed results remain in the cache.",
                    "Stop",
                    "Keep running")
                == 0)
        && session.endDraft()
        && (!document.isDirty()
            || WorkbenchDialogs.confirmSaveOrDiscard(
                shell, "the changes to " + document.getName(), this::saveDocument));
  }

  /** Returns the paths that reopen the current experiment. */
  List<Path> getOpenedPaths() {
    return session.document().getFile().map(List::of).orElse(openedPaths);
  }

  void openExperiment(Path file) throws IOException {
    showDocument(ExperimentDocument.openFile(file, session.catalogue()));
    if (session.runs().loadLastRun(RunResults.getDefaultDirectory(file))) {
      selectResultNode();
    }
    preferences.addRecentPath(file);
  }

  /**
   * Opens the experiment file if it is unchanged since the run, and otherwise the recorded
   * experiment.
   */
  private void openRun(Path directory) throws IOException {
    RunResults run = RunResults.read(directory, session.catalogue());
    Path file =
        directory.resolveSibling(
            InputFiles.getFileName(directory).replaceFirst("-results$", "") + ".yaml");
    if (RunResults.getDefaultDirectory(file).equals(directory)
        && Files.isRegularFile(file)
        && Files.readString(file).equals(run.getYaml())) {
      openExperiment(file);
    } else {
      showDocument(
          ExperimentDocument.createUntitled(
              InputFiles.getFileName(directory),
              run.toPortableYaml(),
              Path.of(""),
              session.catalogue()));
      session.runs().showPreviousRun(run);
      selectResultNode();
      preferences.addRecentPath(directory);
      openedPaths = List.of(directory);
    }
  }

  private void segmentScans(List<Path> scans) {
    ShortcutSpec shortcut =
        InstalledExtensions.getShortcuts().stream()
            .filter(candidate -> candidate.name().equals("segment"))
            .findFirst()
            .orElseThrow(() -> new CuspidException("no installed plug-in has the command segment"));
    List<String> names = scans.stream().map(scan -> scan.toAbsolutePath().toString()).toList();
    ExperimentFile experimentFile =
        shortcut.instantiateTemplate(
            session.catalogue(), Map.of(shortcut.parameters().getFirst(), names));
    showDocument(
        ExperimentDocument.createUntitled(
            InputFiles.getFileName(scans.getFirst()),
            experimentFile.toYaml(),
            Path.of(""),
            session.catalogue()));
    openedPaths = names.stream().map(Path::of).toList();
    selectResultNode();
    session.runs().startRun(List.of());
  }

  /**
   * Runs the whole experiment. If a source node is selected, the result node is selected instead.
   */
  void runExperiment() {
    if (session.faults().isEmpty()
        && session.draft().isEmpty()
        && session.node().filter(graphNode -> !graphNode.inputs().isEmpty()).isEmpty()) {
      selectResultNode();
    }
    session.runs().startRun(List.of());
  }

  private void selectResultNode() {
    session
        .getExpansion()
        .findResultNode(session.graph())
        .ifPresent(graphNode -> session.select(List.of(graphNode.name())));
  }

  /** Selects the first node, which holds a template's input paths. */
  void showDocument(ExperimentDocument document) {
    session.open(document);
    session.select(
        session.graph().nodes().stream().limit(1).map(ExperimentGraph.GraphNode::name).toList());
    setWelcomePageShown(false);
  }

  /**
   * After a launch by double click, the working directory is the installation directory, which is
   * unsuitable for user files.
   */
  Path getInitialDirectory() {
    Path workingDirectory = Path.of("").toAbsolutePath();
    boolean isUsable =
        Files.isWritable(workingDirectory)
            && !workingDirectory.startsWith(
                new File(Platform.getInstallLocation().getURL().getPath()).toPath());
    return preferences.getRecentPaths().stream()
        .findFirst()
        .map(path -> path.resolveSibling(""))
        .orElse(isUsable ? workingDirectory : Path.of(System.getProperty("user.home")));
  }
}
