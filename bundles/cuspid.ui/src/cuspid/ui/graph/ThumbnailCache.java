package cuspid.ui.graph;

import cuspid.dental.arch.ArchFrame;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.run.RunResults;
import cuspid.render.PreviewRenderer;
import cuspid.ui.CoalescingExecutor;
import cuspid.ui.Session;
import cuspid.ui.SwtImages;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Control;

/** Thumbnails of each node's output for the selected case. */
final class ThumbnailCache {
  /**
   * Thumbnails are rendered at this width and then downscaled, so that tooth numbers do not hide
   * the teeth.
   */
  private static final int RENDER_WIDTH = 384;

  private static final int THUMBNAIL_SIZE = 100;

  /**
   * The number of outputs tried for one that can be rendered. A source node rereads its file for
   * each.
   */
  private static final int MAX_OUTPUTS_TRIED = 3;

  private final Session session;
  private final Control owner;
  private final CoalescingExecutor renderExecutor;

  /** Keyed by the result's cache key; empty if the result cannot be rendered. */
  private final Map<String, Optional<Image>> images = new HashMap<>();

  ThumbnailCache(Session session, Control owner) {
    this.session = session;
    this.owner = owner;
    renderExecutor = new CoalescingExecutor(owner);
    owner.addListener(SWT.Dispose, _ -> retainKeys(Set.of()));
  }

  Optional<Image> findThumbnail(String step) {
    return session
        .partOf(step)
        .flatMap(this::findCacheKey)
        .flatMap(key -> images.getOrDefault(key, Optional.empty()));
  }

  /** Renders the next missing thumbnail, and continues when it is complete. */
  void renderMissingThumbnails() {
    Map<String, RunResults.TaskRecord> required = new LinkedHashMap<>();
    for (ExperimentGraph.GraphNode graphNode : session.graph().nodes()) {
      session
          .partOf(graphNode.name())
          .filter(_ -> !graphNode.isGatherNode() && !graphNode.outputs().isEmpty())
          .ifPresent(part -> findCacheKey(part).ifPresent(key -> required.put(key, part)));
    }
    retainKeys(required.keySet());
    var next =
        required.entrySet().stream()
            .filter(entry -> !images.containsKey(entry.getKey()))
            .findFirst()
            .orElse(null);
    if (renderExecutor.updateKey(next == null ? "" : next.getKey()) && next != null) {
      RunResults results = session.runs().getResults().orElseThrow();
      String caseId = session.caseId();
      RunResults.TaskRecord part = next.getValue();
      renderExecutor.submitTask(
          () ->
              results.getOutputPorts(part).stream()
                  .limit(MAX_OUTPUTS_TRIED)
                  .flatMap(output -> results.findValue(part, output.name(), caseId).stream())
                  .flatMap(value ->
                      PreviewRenderer.renderPreview(value, RENDER_WIDTH, ArchFrame::of).stream())
                  .findFirst()
                  .map(SwtImages::toImageData),
          data -> storeThumbnail(next.getKey(), data),
          _ -> storeThumbnail(next.getKey(), Optional.empty()));
    }
  }

  private void storeThumbnail(String key, Optional<ImageData> data) {
    images.computeIfAbsent(key, _ -> data.map(this::downscaleImage));
    owner.redraw();
    renderMissingThumbnails();
  }

  /** Done once per thumbnail, since high-quality downscaling is too slow for every paint. */
  private Image downscaleImage(ImageData data) {
    Rectangle size =
        SwtImages.fitCentred(
            data.width, data.height, new Rectangle(0, 0, THUMBNAIL_SIZE, THUMBNAIL_SIZE));
    var image = new Image(owner.getDisplay(), Math.max(3, size.width), Math.max(3, size.height));
    var gc = new GC(image);
    gc.setInterpolation(SWT.HIGH);
    SwtImages.drawImage(gc, data, new Rectangle(0, 0, size.width, size.height));
    gc.dispose();
    return image;
  }

  private Optional<String> findCacheKey(RunResults.TaskRecord part) {
    return part.findInvocation(session.caseId())
        .filter(invocation -> !invocation.isFailed())
        .map(RunResults.InvocationRecord::key);
  }

  private void retainKeys(Set<String> keys) {
    images.forEach(
        (key, image) -> image.filter(_ -> !keys.contains(key)).ifPresent(Image::dispose));
    images.keySet().retainAll(keys);
  }
}
