package cuspid.ui.viewer.mesh;

import cuspid.data.Bite;
import cuspid.data.ContactMap;
import cuspid.data.CuspidException;
import cuspid.data.Landmarks;
import cuspid.data.Mesh;
import cuspid.data.Resorption;
import cuspid.data.Scan;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.data.ToothLengths;
import cuspid.data.WholeTeeth;
import cuspid.render.ColourMap;
import cuspid.ui.Session;
import cuspid.ui.Viewer;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.swt.widgets.Composite;

/** The 3D viewer for any value with a surface. Supports label correction. */
public final class MeshViewer implements Viewer {
  private static final String TEETH_MODE = "Teeth";

  private final MeshView view;
  private final CorrectionTools correctionTools;

  @Inject
  public MeshViewer(Composite parent, Session session) {
    view = new MeshView(parent, session);
    correctionTools = new CorrectionTools(view, session);
  }

  @Override
  public Runnable load(Shown shown) {
    Map<String, MeshViewModel> viewModels = createViewModels(shown);
    String name = shown.caseId() + "-" + shown.part().name();
    CorrectionTarget target =
        shown.value() instanceof ToothLabels labels ? CorrectionTarget.of(shown, labels) : null;
    if (target != null) {
      target
          .readSavedLabels()
          .ifPresent(savedLabels -> CorrectionTools.addCorrectedView(savedLabels, viewModels));
    }
    return () -> {
      view.setViewModels(name, viewModels);
      correctionTools.setTarget(target);
    };
  }

  /** Keyed by the name of the colour mode or arrangement. */
  private static Map<String, MeshViewModel> createViewModels(Shown shown) {
    Map<String, MeshViewModel> viewModels = new LinkedHashMap<>();
    switch (shown.value()) {
      case ToothLabels labels -> {
        MeshViewModel viewModel = MeshViewModel.of(labels);
        viewModels.put(TEETH_MODE, viewModel);
        byte[] certainty = labels.certainty();
        if (certainty != null) {
          viewModels.put(
              "Probability",
              viewModel.withColourMap(
                  "Tooth probability",
                  ColourMap.createViridis(0, 1),
                  face -> certainty[face] / 127.0));
        }
      }
      case Bite bite -> {
        viewModels.put("Closed", BiteViewModels.createOccludedView(bite));
        viewModels.put("Opened", BiteViewModels.createOpenView(bite));
      }
      case Landmarks landmarks ->
          Stream.of(
                  shown.inputs(Bite.class).flatMap(bite -> bite.labels().stream()),
                  shown.inputs(ToothLabels.class),
                  shown.outputs(ToothLabels.class, _ -> true))
              .flatMap(Function.identity())
              .forEach(jawLabels ->
                  viewModels.putIfAbsent(
                      WidgetFactory.toCaption(jawLabels.jaw().label()),
                      BiteViewModels.of(landmarks, jawLabels)));
      case ContactMap contacts ->
          shown
              .inputs(Bite.class)
              .forEach(bite -> viewModels.put(TEETH_MODE, BiteViewModels.of(contacts, bite)));
      case ToothLengths lengths ->
          shown
              .inputs(WholeTeeth.class)
              .forEach(teeth -> viewModels.put(TEETH_MODE, RootViewModels.of(lengths, teeth)));
      case WholeTeeth teeth -> viewModels.put(TEETH_MODE, RootViewModels.of(teeth.teeth()));
      case Resorption resorption -> viewModels.put(TEETH_MODE, RootViewModels.of(resorption));
      case ToothBoxes boxes -> viewModels.put(TEETH_MODE, MeshViewModel.of(boxes));
      case Mesh mesh -> viewModels.put(TEETH_MODE, MeshViewModel.of(Scan.of(mesh)));
      default -> viewModels.put(TEETH_MODE, MeshViewModel.of((Scan) shown.value()));
    }
    if (viewModels.isEmpty()) {
      throw new CuspidException(
          "The node has no mesh on which to display this output. Choose Details above.");
    }
    return viewModels;
  }
}
