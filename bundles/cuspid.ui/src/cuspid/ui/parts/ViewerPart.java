package cuspid.ui.parts;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.run.RunResults;
import cuspid.model.ExperimentFile;
import cuspid.ui.CoalescingExecutor;
import cuspid.ui.Session;
import cuspid.ui.Viewer;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.core.runtime.ContributorFactoryOSGi;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.core.runtime.Platform;
import org.eclipse.e4.core.contexts.ContextInjectionFactory;
import org.eclipse.e4.core.contexts.IEclipseContext;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StackLayout;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.jspecify.annotations.Nullable;

/**
 * Displays the selected node's output for the selected case, in a viewer contributed for its type.
 */
public final class ViewerPart {
  private static final String FILES_OUTPUT = "files";

  /** How long the previous output may remain visible under the next output's title. */
  private static final int LOADING_INDICATOR_DELAY_MILLIS = 250;

  private final Session session;
  private final IEclipseContext context;
  private final Composite header;
  private final Label titleLabel;
  private final Combo variantCombo;
  private final Combo portCombo;
  private final Combo viewerCombo;
  private final Composite body;
  private final StackLayout stackLayout = new StackLayout();
  private final Label messageLabel;
  private final CoalescingExecutor outputLoader;
  private final Runnable showLoadingMessage = () -> showMessage("Loading…");
  private final Map<IConfigurationElement, ViewerPage> viewerPages = new HashMap<>();

  /** The user's selections: the port for each node, and the viewer for each list of viewers. */
  private final Map<String, String> selectedPorts = new HashMap<>();

  private final Map<List<String>, String> selectedViewers = new HashMap<>();

  /** The displayed result, to which any active edit belongs. */
  private RunResults.@Nullable TaskRecord displayedResults;

  private String displayedCaseId = "";
  private boolean promptPending;

  private record ViewerPage(Composite control, Viewer viewer) {}

  @Inject
  public ViewerPart(Composite parent, Session session, IEclipseContext context) {
    this.session = session;
    this.context = context;
    header = WidgetFactory.createGrid(WidgetFactory.applyVerticalLayout(parent), 4, 4);
    titleLabel = WidgetFactory.createParagraph(header, "", WidgetFactory.STRONG);
    ((GridData) titleLabel.getLayoutData()).horizontalIndent = 4;
    viewerCombo = WidgetFactory.createCombo(header, "Viewer", this::handleViewerSelected);
    variantCombo = WidgetFactory.createCombo(header, "Sweep variant", this::handleVariantSelected);
    portCombo = WidgetFactory.createCombo(header, "Output port", this::handlePortSelected);

    body = WidgetFactory.fillBothAxes(new Composite(parent, SWT.NONE));
    body.setLayout(stackLayout);
    messageLabel =
        WidgetFactory.createLabel(WidgetFactory.createGrid(body, 1, 40), "", WidgetFactory.MUTED);
    messageLabel.setAlignment(SWT.CENTER);
    GridDataFactory.fillDefaults()
        .align(SWT.FILL, SWT.CENTER)
        .grab(true, true)
        .hint(40, SWT.DEFAULT)
        .applyTo(messageLabel);
    outputLoader = new CoalescingExecutor(parent);
    session.watch(parent, this::updateFromSession);
  }

  private void handleViewerSelected() {
    selectedViewers.put(List.of(viewerCombo.getItems()), viewerCombo.getText());
    updateFromSession();
  }

  private void handlePortSelected() {
    session.node().ifPresent(graphNode -> selectedPorts.put(graphNode.name(), portCombo.getText()));
    updateFromSession();
  }

  private void handleVariantSelected() {
    session
        .runs()
        .getResults()
        .flatMap(results -> results.findTask(variantCombo.getText()))
        .ifPresent(session::select);
  }

  private void updateFromSession() {
    boolean isEditing = session.draft().isPresent();
    Stream.of(variantCombo, portCombo, viewerCombo).forEach(combo -> combo.setEnabled(!isEditing));
    if (isEditing) {
      body.getDisplay().timerExec(-1, showLoadingMessage);
      endEditOnSelectionChange();
      return;
    }
    ExperimentGraph.GraphNode graphNode = session.node().orElse(null);
    RunResults.TaskRecord part =
        graphNode == null ? null : session.partOf(graphNode.name()).orElse(null);
    RunResults.InvocationRecord invocation =
        part == null ? null : part.findInvocation(session.caseId()).orElse(null);
    if (part == null || invocation == null || invocation.isFailed()) {
      outputLoader.updateKey();
      outputLoader.cancelPending(false);
      updateCombo(
          variantCombo,
          part == null ? List.of() : getVariantNames(part),
          part == null ? "" : part.name());
      WidgetFactory.setVisible(header, part != null);
      Stream.of(portCombo, viewerCombo).forEach(combo -> WidgetFactory.setVisible(combo, false));
      WidgetFactory.setText(titleLabel, invocation == null ? "" : invocation.status().caseId());
      showMessage(
          invocation != null ? invocation.status().failure() : describeMissingResult(graphNode));
    } else {
      showResult(
          session.runs().getResults().orElseThrow().filterSteps(session.runs().getUpToDateSteps()),
          part,
          invocation);
    }
  }

  /**
   * A selection change ends the active edit. If the user cancels, the previous selection is
   * restored.
   */
  private void endEditOnSelectionChange() {
    RunResults.TaskRecord part = displayedResults;
    if (part == null
        || promptPending
        || session.selection().equals(List.of(getTopLevelName(part)))
            && session.caseId().equals(displayedCaseId)) {
      return;
    }
    promptPending = true;
    body.getDisplay()
        .asyncExec(() -> {
          if (!session.endDraft()) {
            session.select(part);
            session.selectCase(displayedCaseId);
          }
          promptPending = false;
        });
  }

  private String describeMissingResult(ExperimentGraph.@Nullable GraphNode graphNode) {
    if (graphNode == null) {
      return "Select a node to see its output.";
    }
    if (session.runs().isRunning()) {
      return "Waiting for " + graphNode.name() + "…";
    }
    if (session
        .partOf(graphNode.name())
        .filter(part -> !part.invocations().isEmpty())
        .isPresent()) {
      return graphNode.name() + " has no result for " + session.caseId() + ".";
    }
    return graphNode.name()
        + (session.runs().isOutdated(graphNode.name())
            ? " or an upstream node has changed since the run."
            : " has no result yet.")
        + "\nRun to here (F6) to see it.";
  }

  private List<String> getVariantNames(RunResults.TaskRecord part) {
    return session.runs().getNodeResults(getTopLevelName(part)).stream()
        .map(RunResults.TaskRecord::name)
        .toList();
  }

  private String getTopLevelName(RunResults.TaskRecord part) {
    return session.getExpansion().getTopLevelName(part.step());
  }

  private void showResult(
      RunResults results, RunResults.TaskRecord part, RunResults.InvocationRecord invocation) {
    Map<String, Class<?>> outputs = new LinkedHashMap<>();
    results.getOutputPorts(part).forEach(output -> outputs.put(output.name(), output.type()));
    if (outputs.isEmpty() || !invocation.status().files().isEmpty()) {
      outputs.putIfAbsent(FILES_OUTPUT, Viewer.Written.class);
    }
    String port =
        updateCombo(
            portCombo,
            List.copyOf(outputs.keySet()),
            selectedPorts.getOrDefault(getTopLevelName(part), ""));
    Class<?> type = outputs.getOrDefault(port, Object.class);
    Map<String, IConfigurationElement> viewers = findViewers(type);
    List<String> names = List.copyOf(viewers.keySet());
    IConfigurationElement viewer =
        viewers.get(updateCombo(viewerCombo, names, selectedViewers.getOrDefault(names, "")));
    updateCombo(variantCombo, getVariantNames(part), part.name());
    String caseId = invocation.status().caseId();
    WidgetFactory.setVisible(header, true);
    WidgetFactory.setText(titleLabel, (caseId.isEmpty() ? "" : caseId + "  ·  ") + part.name());
    // The key includes the run state: after the run, a viewer may add other nodes' results.
    if (!outputLoader.updateKey(
        results.directory(),
        part.name(),
        port,
        invocation.key(),
        viewer,
        session.runs().isRunning())) {
      return;
    }
    if (viewer == null) {
      outputLoader.cancelPending(false);
      showMessage("No installed plug-in has a viewer for " + type.getSimpleName() + ".");
      return;
    }
    try {
      ViewerPage page = viewerPages.computeIfAbsent(viewer, this::createViewerPage);
      ExperimentFile experiment = session.document().createSnapshot();
      body.getDisplay().timerExec(LOADING_INDICATOR_DELAY_MILLIS, showLoadingMessage);
      outputLoader.submitTask(
          () -> {
            Object value =
                type == Viewer.Written.class
                    ? new Viewer.Written(
                        invocation.status().files().stream()
                            .sorted()
                            .map(results.directory()::resolve)
                            .toList())
                    : results.loadValue(part, port, caseId);
            return page.viewer()
                .load(new Viewer.Shown(experiment, results, part, port, caseId, value));
          },
          uiAction -> {
            body.getDisplay().timerExec(-1, showLoadingMessage);
            if (session.draft().isPresent()) {
              outputLoader.updateKey();
            } else {
              displayedResults = part;
              displayedCaseId = caseId;
              showPage(page.control());
              uiAction.run();
            }
          },
          this::showMessage);
    } catch (RuntimeException | LinkageError e) {
      showMessage(ErrorMessages.formatError(e));
    }
  }

  /** Shows {@code combo} only if it has several items, and returns the selected item. */
  private static String updateCombo(Combo combo, List<String> items, String preferredItem) {
    int selectedIndex = Math.max(0, items.indexOf(preferredItem));
    WidgetFactory.setComboItems(combo, items, selectedIndex);
    WidgetFactory.setVisible(combo, items.size() > 1);
    return items.isEmpty() ? "" : items.get(selectedIndex);
  }

  private static Map<String, IConfigurationElement> findViewers(Class<?> type) {
    Map<String, IConfigurationElement> viewersByName = new LinkedHashMap<>();
    for (IConfigurationElement viewer :
        Platform.getExtensionRegistry().getConfigurationElementsFor("cuspid.ui.viewers")) {
      if (List.of(viewer.getAttribute("types").split("\\s+")).contains(type.getName())) {
        viewersByName.putIfAbsent(viewer.getAttribute("name"), viewer);
      }
    }
    return viewersByName.isEmpty() && type != Object.class
        ? findViewers(Object.class)
        : viewersByName;
  }

  private ViewerPage createViewerPage(IConfigurationElement viewer) {
    Composite control = WidgetFactory.applyVerticalLayout(new Composite(body, SWT.NONE));
    IEclipseContext childContext = context.createChild();
    childContext.set(Composite.class, control);
    try {
      Class<?> type =
          ContributorFactoryOSGi.resolve(viewer.getContributor())
              .loadClass(viewer.getAttribute("class"));
      return new ViewerPage(control, (Viewer) ContextInjectionFactory.make(type, childContext));
    } catch (ClassNotFoundException e) {
      throw new CuspidException(
          "the viewer " + viewer.getAttribute("name") + " cannot be loaded", e);
    }
  }

  private void showMessage(String text) {
    if (body.isDisposed()) {
      return;
    }
    body.getDisplay().timerExec(-1, showLoadingMessage);
    WidgetFactory.setText(messageLabel, text);
    showPage(messageLabel.getParent());
  }

  private void showPage(Composite page) {
    if (!page.equals(stackLayout.topControl)) {
      stackLayout.topControl = page;
      body.layout(true, true);
    }
  }
}
