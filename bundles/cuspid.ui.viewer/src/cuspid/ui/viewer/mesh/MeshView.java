package cuspid.ui.viewer.mesh;

import cuspid.io.AtomicFiles;
import cuspid.render.DentalView;
import cuspid.ui.Session;
import cuspid.ui.WidgetFactory;
import cuspid.ui.WorkbenchDialogs;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;

/** A viewport with a toolbar for the standard views, the colour mode and screenshots. */
final class MeshView {
  final Composite toolBar;
  final Composite editToolBar;
  final MeshViewport viewport;

  private final Session session;
  private final Combo viewCombo;
  private final Combo colourModeCombo;
  private Map<String, MeshViewModel> viewModels = Map.of();
  private String screenshotName = "";
  private DentalView defaultView = DentalView.OCCLUSAL;

  MeshView(Composite parent, Session session) {
    this.session = session;
    toolBar = WidgetFactory.createWrappingRow(parent);
    editToolBar = WidgetFactory.createWrappingRow(parent);
    WidgetFactory.setVisible(editToolBar, false);
    viewport = new MeshViewport(parent, session);
    viewport.setPickListener(session::say);
    viewCombo =
        WidgetFactory.createCombo(toolBar, "Standard views (keys 1 to 6)", this::applyStandardView);
    WidgetFactory.setComboItems(
        viewCombo,
        Stream.of(DentalView.values()).map(view -> WidgetFactory.toCaption(view.name())).toList(),
        0);
    WidgetFactory.createButton(toolBar, SWT.PUSH, "Fit", this::applyStandardView);
    colourModeCombo = WidgetFactory.createCombo(toolBar, "Display mode", this::applyColourMode);
    WidgetFactory.createButton(toolBar, SWT.PUSH, "Screenshot…", this::saveScreenshot);
    viewport
        .getCanvas()
        .addListener(
            SWT.KeyDown,
            event -> {
              int index = event.character - '1';
              if (viewCombo.isEnabled() && index >= 0 && index < viewCombo.getItemCount()) {
                viewCombo.select(index);
                applyStandardView();
              }
            });
  }

  /** Sets the base name for screenshots, and one view model per colour mode. */
  void setViewModels(String baseName, Map<String, MeshViewModel> viewModelsByMode) {
    screenshotName = baseName;
    setViewModels(viewModelsByMode, colourModeCombo.getText());
  }

  /** Replaces the view models, and selects {@code preferredMode} if present, or else the first. */
  void setViewModels(Map<String, MeshViewModel> viewModelsByMode, String preferredMode) {
    viewModels = viewModelsByMode;
    List<String> names = List.copyOf(viewModels.keySet());
    WidgetFactory.setComboItems(colourModeCombo, names, Math.max(0, names.indexOf(preferredMode)));
    WidgetFactory.setVisible(colourModeCombo, names.size() > 1);
    applyColourMode();
  }

  Map<String, MeshViewModel> getViewModels() {
    return viewModels;
  }

  private void applyColourMode() {
    MeshViewModel viewModel = Objects.requireNonNull(viewModels.get(colourModeCombo.getText()));
    viewport.setViewModel(viewModel);
    if (viewCombo.getEnabled() != viewModel.oriented() || defaultView != viewModel.defaultView()) {
      defaultView = viewModel.defaultView();
      viewCombo.select(defaultView.ordinal());
      viewCombo.setEnabled(viewModel.oriented());
      applyStandardView();
    }
  }

  private void applyStandardView() {
    viewport.setStandardView(DentalView.values()[viewCombo.getSelectionIndex()]);
  }

  private void saveScreenshot() {
    viewport
        .captureImage()
        .ifPresent(picture ->
            WorkbenchDialogs.chooseSaveFile(
                    session.shell(),
                    "Save a screenshot",
                    session
                        .document()
                        .getDirectory()
                        .resolve(screenshotName.replaceAll("[^\\p{L}\\p{N}.-]+", "_") + ".png"))
                .ifPresent(file ->
                    WorkbenchDialogs.runOrShowError(
                        session.shell(),
                        () ->
                            AtomicFiles.writeAtomically(file, out -> out.write(picture.toPng())))));
  }
}
