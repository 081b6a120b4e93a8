package cuspid.ui.viewer.mesh;

import cuspid.api.Output;
import cuspid.data.Block.Swatch;
import cuspid.data.Mesh;
import cuspid.data.ToothLabels;
import cuspid.engine.run.RunResults;
import cuspid.render.PreviewRenderer.LabelErrorType;
import cuspid.ui.Session;
import cuspid.ui.Viewer;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.swt.widgets.Composite;

/**
 * Displays the reference and every algorithm's prediction for one case, with a shared camera and
 * error maps.
 */
public final class SideBySideViewer implements Viewer {
  private final MeshView view;

  @Inject
  public SideBySideViewer(Composite parent, Session session) {
    view = new MeshView(parent, session);
  }

  @Override
  public Runnable load(Shown shown) {
    var selectedLabels = (ToothLabels) shown.value();
    MeshViewModel viewModel = MeshViewModel.of(selectedLabels);
    Map<String, byte[]> labelsByName = collectLabels(shown, selectedLabels);
    var reference = labelsByName.entrySet().iterator().next();
    List<MeshViewModel.ViewPane> toothPanes = new ArrayList<>();
    List<MeshViewModel.ViewPane> errorPanes = new ArrayList<>();
    labelsByName.forEach((name, labels) -> {
      toothPanes.add(viewModel.createToothPane(name, labels));
      errorPanes.add(
          errorPanes.isEmpty()
              ? toothPanes.getFirst()
              : viewModel.createColouredPane(
                  name,
                  labels,
                  IntStream.range(0, labels.length)
                      .map(face ->
                          LabelErrorType.getColour(labels[face], reference.getValue()[face]))
                      .toArray()));
    });
    Map<String, MeshViewModel> viewModels = new LinkedHashMap<>();
    if (labelsByName.size() > 1) {
      List<Swatch> legend =
          Stream.of(LabelErrorType.values())
              .map(kind -> new Swatch(kind.getRgb(), kind.getDescription()))
              .toList();
      viewModels.put("Disagreements", viewModel.withPanes(errorPanes, legend));
    }
    viewModels.put("Teeth", viewModel.withPanes(toothPanes, List.of()));
    return () -> view.setViewModels(shown.caseId(), viewModels);
  }

  /**
   * Returns the sources' labels, the saved corrections, then the algorithms' labels. The first
   * entry is the reference.
   */
  private static Map<String, byte[]> collectLabels(Shown shown, ToothLabels selectedLabels) {
    RunResults results = shown.results();
    Map<String, byte[]> sources = new LinkedHashMap<>();
    Map<String, byte[]> algorithms = new LinkedHashMap<>();
    for (RunResults.TaskRecord part : results.tasks()) {
      boolean isSelected = part.name().equals(shown.part().name());
      if (isSelected || !isIntermediate(results, part)) {
        Optional<ToothLabels> labels =
            isSelected
                ? Optional.of(selectedLabels)
                : findLabelPort(results, part)
                    .flatMap(port ->
                        results.findValue(part, port, shown.caseId()).map(ToothLabels.class::cast));
        labels
            .filter(other -> hasSameGeometry(other.scan().mesh(), selectedLabels.scan().mesh()))
            .ifPresent(other -> {
              boolean isSource = results.isSource(part);
              (isSource ? sources : algorithms)
                  .put(part.name() + (isSource ? " (reference)" : ""), other.faces());
            });
      }
    }
    CorrectionTarget.of(shown, selectedLabels)
        .readSavedLabels()
        .filter(savedLabels ->
            Stream.of(sources, algorithms)
                .flatMap(labelsByName -> labelsByName.values().stream())
                .noneMatch(other -> Arrays.equals(other, savedLabels)))
        .ifPresent(savedLabels -> sources.put("your corrections", savedLabels));
    sources.putAll(algorithms);
    return sources;
  }

  /** Whether the node's labels are only an intermediate result for downstream nodes. */
  private static boolean isIntermediate(RunResults results, RunResults.TaskRecord part) {
    List<RunResults.TaskRecord> downstream =
        results.tasks().stream()
            .filter(other -> other.upstreamNames().contains(part.name()))
            .toList();
    return !results.isSource(part)
        && !downstream.isEmpty()
        && downstream.stream().allMatch(other -> findLabelPort(results, other).isPresent());
  }

  private static Optional<String> findLabelPort(RunResults results, RunResults.TaskRecord part) {
    return results.getOutputPorts(part).stream()
        .filter(output -> output.type() == ToothLabels.class)
        .<String>map(Output::name)
        .findFirst();
  }

  private static boolean hasSameGeometry(Mesh first, Mesh other) {
    return Arrays.equals(first.faces(), other.faces())
        && Arrays.equals(first.vertices(), other.vertices());
  }
}
