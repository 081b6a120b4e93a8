package cuspid.ui.viewer.mesh;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.dental.labels.LabelEditOperations;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.model.UndoHistory;
import cuspid.ui.Session;
import cuspid.ui.WidgetFactory;
import cuspid.ui.WorkbenchDialogs;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Spinner;
import org.jspecify.annotations.Nullable;

/** The brush, fill and renumber tools, with their toolbar. */
final class CorrectionTools {
  /** The maximum delay before a stroke is written to the recovery file. */
  private static final int AUTOSAVE_DELAY_MILLIS = 1000;

  private static final String CORRECTED = "Corrected";

  private final MeshView view;
  private final Session session;
  private final Button beginButton;
  private final Combo toolCombo;
  private final Combo labelCombo;
  private final Spinner radiusSpinner;
  private final Button scoreButton;

  private @Nullable CorrectionTarget target;
  private @Nullable LabelEditState editState;
  private List<Integer> availableLabels = List.of();
  private byte[] displayedLabels = new byte[0];
  private Map<String, MeshViewModel> originalViewModels = Map.of();
  private int strokeCount;
  private boolean autosaveScheduled;

  private enum EditTool {
    BRUSH,
    FILL,
    RENUMBER
  }

  CorrectionTools(MeshView view, Session session) {
    this.view = view;
    this.session = session;
    beginButton =
        WidgetFactory.createButton(
            view.toolBar,
            SWT.PUSH,
            "Correct",
            () -> WorkbenchDialogs.runOrShowError(session.shell(), this::beginEditing));
    toolCombo =
        WidgetFactory.createCombo(
            view.editToolBar,
            "Brush (B) paints a disc. Fill (F) relabels a connected component. Renumber (R) relabels a whole tooth, swapping with any tooth that has the number.",
            session::changed);
    WidgetFactory.setComboItems(
        toolCombo,
        Stream.of(EditTool.values()).map(tool -> WidgetFactory.toCaption(tool.name())).toList(),
        0);
    labelCombo =
        WidgetFactory.createCombo(
            view.editToolBar, "Label to apply. Ctrl-click samples it from the scan.", () -> {});
    radiusSpinner = new Spinner(view.editToolBar, SWT.BORDER);
    radiusSpinner.setValues(10, 1, 100, 1, 1, 10);
    radiusSpinner.setToolTipText("Brush radius (+ and -)");
    radiusSpinner.addListener(SWT.Modify, _ -> session.changed());
    WidgetFactory.createLabel(view.editToolBar, "mm", WidgetFactory.MUTED);
    WidgetFactory.createButton(view.editToolBar, SWT.PUSH, "Clear", this::clearLabels)
        .setToolTipText("Labels all faces as gingiva, to annotate the scan from scratch");
    WidgetFactory.createButton(view.editToolBar, SWT.PUSH, "Save", this::saveCorrections);
    scoreButton =
        WidgetFactory.createButton(view.editToolBar, SWT.PUSH, "Score", this::saveAndEvaluate);
    scoreButton.setToolTipText(
        "Saves, and runs the experiment with your labels as an additional candidate");
    WidgetFactory.createButton(view.editToolBar, SWT.PUSH, "Done", session::endDraft);
    view.viewport.getCanvas().addListener(SWT.KeyDown, this::handleKeyDown);
    session.watch(view.toolBar, this::updateFromSession);
  }

  /** Adds a view of {@code savedLabels} to the view models of the labels that they correct. */
  static void addCorrectedView(byte[] savedLabels, Map<String, MeshViewModel> viewModels) {
    MeshViewModel viewModel = viewModels.values().iterator().next();
    viewModels.put(
        CORRECTED,
        viewModel.withPanes(
            List.of(viewModel.createToothPane("Your saved corrections", savedLabels)), List.of()));
  }

  void setTarget(@Nullable CorrectionTarget newTarget) {
    target = newTarget;
    boolean hasRecoveryFile = newTarget != null && Files.exists(newTarget.getRecoveryFile());
    beginButton.setText(hasRecoveryFile ? "Restore unsaved corrections" : "Correct");
    WidgetFactory.setVisible(beginButton, newTarget != null);
    beginButton.requestLayout();
  }

  private void handleKeyDown(Event event) {
    int toolIndex = "bfr".indexOf(event.character);
    if (editState == null) {
      if (event.character == 'c' && target != null) {
        WorkbenchDialogs.runOrShowError(session.shell(), this::beginEditing);
      }
    } else if (toolIndex >= 0) {
      toolCombo.select(toolIndex);
      session.changed();
    } else if (event.character == '+' || event.character == '-') {
      radiusSpinner.setSelection(radiusSpinner.getSelection() + (event.character == '+' ? 2 : -2));
      session.changed();
    }
  }

  private boolean saveCorrections() {
    LabelEditState activeEdit = editState;
    return activeEdit != null && WorkbenchDialogs.runOrShowError(session.shell(), activeEdit::save);
  }

  private void saveAndEvaluate() {
    CorrectionTarget currentTarget = target;
    if (currentTarget != null && saveCorrections() && session.endDraft()) {
      WorkbenchDialogs.runOrShowError(
          session.shell(), () -> currentTarget.evaluateCorrections(session));
    }
  }

  private void clearLabels() {
    if (editState != null) {
      editState.getHistory().addState(new byte[displayedLabels.length], "");
      session.changed();
    }
  }

  private void beginEditing() {
    CorrectionTarget currentTarget = Objects.requireNonNull(target);
    byte[] initialLabels = currentTarget.labels().faces();
    boolean restore = Files.exists(currentTarget.getRecoveryFile());
    if (restore) {
      initialLabels = currentTarget.readSavedLabels().orElse(initialLabels);
    } else if (Files.exists(currentTarget.correctionFile())) {
      int buttonIndex =
          WorkbenchDialogs.askQuestion(
              session.shell(),
              currentTarget.getName()
                  + " has saved corrections. Restarting will overwrite them when you save.",
              "Resume",
              "Restart",
              "Cancel");
      if (buttonIndex != 0 && buttonIndex != 1) {
        return;
      }
      initialLabels =
          buttonIndex == 0
              ? currentTarget.readLabels(currentTarget.correctionFile())
              : initialLabels;
    }
    var activeEdit =
        new LabelEditState(
            session,
            currentTarget,
            initialLabels,
            restore ? readRecoveredLabels(currentTarget, initialLabels) : initialLabels);
    originalViewModels = view.getViewModels();
    WidgetFactory.setVisible(scoreButton, currentTarget.isScored());
    var editOperations =
        new LabelEditOperations(
            currentTarget.labels().scan().mesh(), getBaseViewModel().archPose().scale());
    availableLabels =
        IntStream.range(0, Fdi.LIMIT)
            .filter(fdi ->
                fdi == Fdi.GINGIVA
                    || Fdi.isTooth(fdi) && Fdi.jaw(fdi) == currentTarget.labels().jaw())
            .boxed()
            .toList();
    WidgetFactory.setComboItems(
        labelCombo,
        availableLabels.stream()
            .map(fdi -> fdi == Fdi.GINGIVA ? "Gingiva" : "Tooth " + fdi)
            .toList(),
        0);
    view.viewport.setStrokeListener((faces, isStrokeStart, isSampling) ->
        applyTool(activeEdit.getHistory(), editOperations, faces, isStrokeStart, isSampling));
    editState = activeEdit;
    view.viewport.getCanvas().setFocus();
    session.begin(activeEdit);
    session.say(
        "Left button: apply the tool. Right button: orbit. Ctrl-click samples a label from the scan.");
  }

  /** A recovery file that no longer matches the scan must not block editing permanently. */
  private byte[] readRecoveredLabels(CorrectionTarget currentTarget, byte[] initialLabels) {
    try {
      return currentTarget.readLabels(currentTarget.getRecoveryFile());
    } catch (CuspidException e) {
      if (WorkbenchDialogs.askQuestion(
              session.shell(),
              ErrorMessages.formatError(e),
              "Cancel",
              "Discard unsaved corrections")
          == 1) {
        return initialLabels;
      }
      throw new CuspidException(
          "The unsaved corrections remain in " + currentTarget.getRecoveryFile(), e);
    }
  }

  private MeshViewModel getBaseViewModel() {
    return originalViewModels.values().iterator().next();
  }

  private void applyTool(
      UndoHistory<byte[]> history,
      LabelEditOperations editOperations,
      int[] faces,
      boolean isStrokeStart,
      boolean isSampling) {
    strokeCount += isStrokeStart ? 1 : 0;
    byte[] labels = history.getCurrentState();
    if (faces.length == 0) {
      return;
    }
    if (isSampling) {
      labelCombo.select(availableLabels.indexOf((int) labels[faces[0]]));
      return;
    }
    int fdi = availableLabels.get(labelCombo.getSelectionIndex());
    byte[] newLabels =
        switch (EditTool.values()[toolCombo.getSelectionIndex()]) {
          case BRUSH ->
              editOperations.applyBrush(labels, faces, radiusSpinner.getSelection() / 10.0, fdi);
          case FILL -> isStrokeStart ? editOperations.floodFill(labels, faces[0], fdi) : labels;
          case RENUMBER ->
              isStrokeStart
                  ? LabelEditOperations.renumberTooth(labels, labels[faces[0]], fdi)
                  : labels;
        };
    if (!Arrays.equals(newLabels, labels)) {
      history.addState(newLabels, "stroke " + strokeCount);
      session.changed();
    }
  }

  private void updateFromSession() {
    LabelEditState activeEdit = editState;
    if (activeEdit == null) {
      return;
    }
    boolean isActive = session.draft().equals(Optional.of(activeEdit));
    WidgetFactory.setVisible(view.editToolBar, isActive);
    WidgetFactory.setVisible(beginButton, !isActive);
    radiusSpinner.setEnabled(toolCombo.getSelectionIndex() == EditTool.BRUSH.ordinal());
    scoreButton.setEnabled(!session.runs().isRunning());
    view.viewport.setBrushRadius(
        isActive && radiusSpinner.getEnabled() ? radiusSpinner.getSelection() / 10.0 : 0);
    if (!isActive) {
      editState = null;
      displayedLabels = new byte[0];
      view.viewport.setStrokeListener(null);
      setTarget(target);
      Map<String, MeshViewModel> viewModels = new LinkedHashMap<>(originalViewModels);
      activeEdit
          .getSavedLabels()
          .ifPresent(savedLabels -> addCorrectedView(savedLabels, viewModels));
      view.setViewModels(viewModels, activeEdit.getSavedLabels().isPresent() ? CORRECTED : "");
    } else if (!Arrays.equals(displayedLabels, activeEdit.getHistory().getCurrentState())) {
      displayedLabels = activeEdit.getHistory().getCurrentState();
      view.setViewModels(
          Map.of(
              CORRECTED,
              getBaseViewModel()
                  .withPanes(
                      List.of(getBaseViewModel().createToothPane("", displayedLabels)), List.of())),
          "");
      if (!autosaveScheduled) {
        autosaveScheduled = true;
        session.shell().getDisplay().timerExec(AUTOSAVE_DELAY_MILLIS, this::runAutosave);
      }
    }
  }

  private void runAutosave() {
    autosaveScheduled = false;
    if (editState != null) {
      editState.autosaveAsync();
    }
  }
}
