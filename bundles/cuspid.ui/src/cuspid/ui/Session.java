package cuspid.ui;

import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.edit.ExperimentDocument;
import cuspid.engine.edit.ExperimentEditor;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.edit.SubgraphExpansion;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.RunResults;
import cuspid.model.ExperimentFile;
import cuspid.model.InvalidExperimentException;
import cuspid.model.UndoHistory;
import cuspid.model.ValidationError;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Widget;
import org.jspecify.annotations.Nullable;

/**
 * The workbench's state: the experiment, its run, and the selected node and case. Confined to the
 * UI thread. Parts observe it and update themselves from it.
 */
public final class Session {
  private static final int VALIDATION_DEBOUNCE_MILLIS = 300;

  private final Shell shell;

  private final RunController runs;
  private final CoalescingExecutor validationExecutor;
  private final Runnable validationTask = this::validateExperiment;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private ExtensionCatalogue catalogue;
  private ExperimentDocument document;
  private ExperimentGraph graph = new ExperimentGraph(List.of(), List.of());
  private @Nullable SubgraphExpansion expansion;
  private List<ValidationError> validationErrors = List.of();
  private List<String> selection = List.of();
  private String variant = "";
  private String caseId = "";
  private String status = "";
  private Theme theme = Theme.LIGHT;
  private @Nullable ViewerEditState editState;
  private boolean notificationPending;

  public Session(Shell shell, ExtensionCatalogue catalogue) {
    this.shell = shell;
    this.catalogue = catalogue;
    validationExecutor = new CoalescingExecutor(shell);
    document = ExperimentDocument.createUntitled("", "nodes:\n", Path.of(""), catalogue);

    runs = new RunController(this, shell);
  }

  /**
   * Calls {@code listener} asynchronously now and after every change, until {@code widget} is
   * disposed.
   */
  public void watch(Widget widget, Runnable listener) {
    Runnable guardedListener =
        () -> {
          if (!widget.isDisposed()) {
            listener.run();
          }
        };
    listeners.add(guardedListener);
    widget.addListener(SWT.Dispose, _ -> listeners.remove(guardedListener));
    changed();
  }

  /** Notifies the listeners asynchronously, coalescing all changes made by one event. */
  public void changed() {
    if (!notificationPending && !shell.isDisposed()) {
      notificationPending = true;
      shell
          .getDisplay()
          .asyncExec(() -> {
            notificationPending = false;
            listeners.forEach(Runnable::run);
          });
    }
  }

  public Shell shell() {
    return shell;
  }

  public ExtensionCatalogue catalogue() {
    return catalogue;
  }

  /** Replaces the catalogue after a plug-in was installed or removed. */
  public void use(ExtensionCatalogue newCatalogue) {
    catalogue = newCatalogue;
    document.setCatalogue(newCatalogue);
    runs.getResults().ifPresent(results -> runs.loadLastRun(results.directory()));
    reread();
  }

  public ExperimentDocument document() {
    return document;
  }

  public ExperimentGraph graph() {
    return graph;
  }

  /** Maps the graph's nodes to the leaf nodes of a run. */
  public SubgraphExpansion getExpansion() {
    // Lazy, so that the welcome page loads no YAML parser.
    if (expansion == null) {
      expansion = new SubgraphExpansion(document.createSnapshot().getExperiment(), catalogue);
    }
    return expansion;
  }

  public RunController runs() {
    return runs;
  }

  public List<ValidationError> faults() {
    return validationErrors;
  }

  public List<ValidationError> faultsOf(String step) {
    return validationErrors.stream().filter(error -> error.step().equals(step)).toList();
  }

  public void open(ExperimentDocument newDocument) {
    document = newDocument;
    validationErrors = List.of();
    selection = List.of();
    caseId = "";
    status = "";
    runs.resetRunState();
    reread();
  }

  /**
   * Edits the experiment. Consecutive edits with the same {@code undoGroup} are undone together.
   */
  public void edit(String undoGroup, Consumer<ExperimentEditor> change) {
    document.applyEdit(undoGroup, change);
    reread();
  }

  /** Applies an edit that returns a node name, and selects that node. */
  public void editAndSelect(Function<ExperimentEditor, String> change) {
    edit("", editing -> selection = List.of(change.apply(editing)));
  }

  /** Returns an editor on a snapshot, for queries. Its changes are discarded. */
  public ExperimentEditor probe() {
    return new ExperimentEditor(document.createSnapshot().getExperiment(), catalogue);
  }

  /**
   * Returns the undo history of the viewer's active edit if there is one, and otherwise the
   * experiment's.
   */
  public UndoHistory<?> history() {
    return editState == null ? document.getHistory() : editState.getHistory();
  }

  /** Rebuilds the derived state after the document was changed externally. */
  public void reread() {
    graph = probe().createGraph();
    expansion = null;
    selection = selection.stream().filter(name -> graph.findNode(name).isPresent()).toList();
    runs.updateUpToDateSteps();
    validationExecutor.cancelPending(true);
    shell.getDisplay().timerExec(VALIDATION_DEBOUNCE_MILLIS, validationTask);
    changed();
  }

  private void validateExperiment() {
    ExperimentFile file = document.createSnapshot();
    validationExecutor.submitTask(
        () -> {
          try {
            ExecutionPlan.of(file, catalogue);
            return List.<ValidationError>of();
          } catch (InvalidExperimentException e) {
            return e.getErrors();
          }
        },
        errors -> {
          validationErrors = errors;
          changed();
        },
        this::say);
  }

  public List<String> selection() {
    return selection;
  }

  /** Returns the selected node if exactly one is selected. */
  public Optional<ExperimentGraph.GraphNode> node() {
    return selection.size() == 1 ? graph.findNode(selection.getFirst()) : Optional.empty();
  }

  public void select(List<String> steps) {
    selection = List.copyOf(steps);
    // Different source nodes may have different cases.
    node()
        .flatMap(graphNode -> partOf(graphNode.name()))
        .filter(part -> !runs.isRunning() && part.findInvocation(caseId).isEmpty())
        .flatMap(part -> part.invocations().keySet().stream().findFirst())
        .ifPresent(firstCaseId -> caseId = firstCaseId);
    changed();
  }

  /** Selects a node and one variant of its sweep. */
  public void select(RunResults.TaskRecord part) {
    variant = part.name();
    select(List.of(getExpansion().getTopLevelName(part.step())));
  }

  /** Returns the results of {@code step}, preferring the selected variant. */
  public Optional<RunResults.TaskRecord> partOf(String step) {
    return runs.getNodeResults(step).stream()
        .min(Comparator.comparing(part -> !part.name().equals(variant)));
  }

  /** Returns the selected case id, which defaults to the run's first case. */
  public String caseId() {
    return caseId;
  }

  public void selectCase(String id) {
    caseId = id;
    changed();
  }

  public Optional<ViewerEditState> draft() {
    return Optional.ofNullable(editState);
  }

  public void begin(ViewerEditState activeEdit) {
    editState = activeEdit;
    changed();
  }

  /**
   * Ends any active viewer edit unless the user cancels, and returns whether none remains active.
   */
  public boolean endDraft() {
    ViewerEditState activeEdit = editState;
    if (activeEdit != null) {
      if (activeEdit.isDirty()
          && !WorkbenchDialogs.confirmSaveOrDiscard(
              shell,
              activeEdit.getName(),
              () -> WorkbenchDialogs.runOrShowError(shell, activeEdit::save))) {
        return false;
      }
      editState = null;
      WorkbenchDialogs.runOrShowError(shell, activeEdit::close);
      changed();
    }
    return true;
  }

  public String status() {
    return status;
  }

  /** Sets the status bar message. */
  public void say(String text) {
    status = text;
    changed();
  }

  public Theme theme() {
    return theme;
  }

  public void use(Theme newTheme) {
    theme = newTheme;
    changed();
  }
}
