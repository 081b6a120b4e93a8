package cuspid.ui.graph;

import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.edit.ExperimentGraph.NodePort;
import cuspid.render.ColourPalette;
import cuspid.ui.Session;
import cuspid.ui.SwtImages;
import cuspid.ui.Theme;
import java.util.List;
import java.util.Optional;
import org.eclipse.swt.graphics.Font;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.Path;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;
import org.jspecify.annotations.Nullable;

/** Paints a laid-out graph, in graph coordinates. */
record GraphPainter(GC gc, Session session, GraphLayout layout, ThumbnailCache thumbnails) {
  private static final int CORNER_ARC = 10;
  private static final int THUMBNAIL_SIZE = 50;
  private static final int LINE_HEIGHT = 16;

  void paintLinks(ExperimentGraph.@Nullable GraphEdge selectedLink) {
    layout
        .routes()
        .forEach((link, route) -> {
          boolean highlighted =
              link.equals(selectedLink)
                  || session.selection().contains(link.source().step())
                  || session.selection().contains(link.target().step());
          setStroke(
              highlighted ? getTheme().accent() : getTheme().border(),
              link.equals(selectedLink) ? 4 : 2);
          var path = new Path(gc.getDevice());
          path.moveTo(route.getFirst().x, route.getFirst().y);
          for (int i = 1; i < route.size() - 1; i++) {
            Point bend = route.get(i);
            Point curveStart = computeCurveEndpoint(bend, route.get(i - 1));
            Point curveEnd = computeCurveEndpoint(bend, route.get(i + 1));
            path.lineTo(curveStart.x, curveStart.y);
            path.quadTo(bend.x, bend.y, curveEnd.x, curveEnd.y);
          }
          path.lineTo(route.getLast().x, route.getLast().y);
          gc.drawPath(path);
          path.dispose();
        });
  }

  void paintNodes(Font plainFont, Font boldFont) {
    for (ExperimentGraph.GraphNode graphNode : layout.graph().nodes()) {
      Rectangle area = layout.getNodeBounds(graphNode.name());
      NodeStatusLine state = NodeStatusLine.of(session, graphNode.name());
      boolean selected = session.selection().contains(graphNode.name());
      gc.setBackground(SwtImages.toColour(getTheme().nodeBackground()));
      gc.fillRoundRectangle(area.x, area.y, area.width, area.height, CORNER_ARC, CORNER_ARC);
      Image thumbnail = thumbnails.findThumbnail(graphNode.name()).orElse(null);
      if (thumbnail != null) {
        var thumbnailArea = new Rectangle(area.x + 4, area.y + 4, THUMBNAIL_SIZE, THUMBNAIL_SIZE);
        gc.setBackground(SwtImages.toColour(ColourPalette.BACKGROUND));
        gc.fillRoundRectangle(
            thumbnailArea.x, thumbnailArea.y, THUMBNAIL_SIZE, THUMBNAIL_SIZE, 6, 6);
        Rectangle imageBounds = thumbnail.getBounds();
        Rectangle fitted =
            SwtImages.fitCentred(imageBounds.width, imageBounds.height, thumbnailArea);
        // Crop the one-pixel border, which downscaling has blurred into a line.
        gc.drawImage(
            thumbnail,
            1,
            1,
            imageBounds.width - 2,
            imageBounds.height - 2,
            fitted.x,
            fitted.y,
            fitted.width,
            fitted.height);
      }
      int left = area.x + (thumbnail == null ? 10 : THUMBNAIL_SIZE + 10);
      int availableWidth = area.x + area.width - left - 4;
      drawEllipsisedText(
          graphNode.name(), left, area.y + 5, availableWidth, boldFont, getTheme().foreground());
      drawEllipsisedText(
          graphNode.use(),
          left,
          area.y + 5 + LINE_HEIGHT,
          availableWidth,
          plainFont,
          getTheme().muted());
      drawEllipsisedText(
          state.text(), left, area.y + 5 + 2 * LINE_HEIGHT, availableWidth, plainFont, state.rgb());
      if (!Double.isNaN(state.progress())) {
        gc.setBackground(SwtImages.toColour(getTheme().accent()));
        gc.fillRectangle(
            area.x + 4, area.y + area.height - 5, (int) ((area.width - 8) * state.progress()), 4);
      }
      boolean hasError = state.rgb() == getTheme().error();
      setStroke(
          hasError ? getTheme().error() : selected ? getTheme().accent() : getTheme().border(),
          selected ? 3 : 1);
      gc.drawRoundRectangle(area.x, area.y, area.width, area.height, CORNER_ARC, CORNER_ARC);
    }
  }

  /** An unconnected port is drawn hollow. */
  void paintPorts() {
    List<ExperimentGraph.GraphEdge> links = layout.graph().edges();
    layout
        .inputPositions()
        .forEach((port, position) ->
            paintPort(
                position,
                4,
                getTheme().muted(),
                links.stream().anyMatch(link -> link.target().equals(port))));
    layout
        .outputPositions()
        .forEach((port, position) ->
            paintPort(
                position,
                4,
                getTheme().muted(),
                links.stream().anyMatch(link -> link.source().equals(port))));
  }

  /** Paints the connection being dragged, and the names of the compatible ports. */
  void paintConnectionDrag(ConnectionDrag drag, Point mouse) {
    Optional<NodePort> target = drag.findTargetPort(layout, mouse);
    Point end = target.map(drag.compatiblePorts()::get).orElse(mouse);
    setStroke(getTheme().success(), 2);
    gc.drawLine(drag.anchor().x, drag.anchor().y, end.x, end.y);
    drag.compatiblePorts()
        .forEach((port, position) -> {
          paintPort(position, 7, getTheme().success(), target.equals(Optional.of(port)));
          gc.setBackground(SwtImages.toColour(getTheme().background()));
          gc.drawString(
              port.name(),
              position.x + 10,
              drag.fromOutput() ? position.y - LINE_HEIGHT - 2 : position.y + 3);
        });
  }

  private Theme getTheme() {
    return session.theme();
  }

  private void paintPort(Point position, int radius, int rgb, boolean filled) {
    gc.setBackground(SwtImages.toColour(filled ? rgb : getTheme().nodeBackground()));
    gc.fillOval(position.x - radius, position.y - radius, 2 * radius, 2 * radius);
    setStroke(rgb, 1);
    gc.drawOval(position.x - radius, position.y - radius, 2 * radius, 2 * radius);
  }

  private void drawEllipsisedText(
      String text, int x, int y, int availableWidth, Font font, int rgb) {
    gc.setFont(font);
    gc.setForeground(SwtImages.toColour(rgb));
    String ellipsised = text;
    for (int length = Math.min(text.length(), 40);
        length > 0 && gc.stringExtent(ellipsised).x > availableWidth;
        length--) {
      ellipsised = text.substring(0, length - 1) + "…";
    }
    gc.drawString(ellipsised, x, y, true);
  }

  private void setStroke(int rgb, int width) {
    gc.setForeground(SwtImages.toColour(rgb));
    gc.setLineWidth(width);
  }

  /**
   * Returns the point between {@code bend} and {@code neighbour} where the rounded corner starts.
   */
  private static Point computeCurveEndpoint(Point bend, Point neighbour) {
    return new Point(
        bend.x + Math.clamp((neighbour.x - bend.x) / 2, -6, 6),
        bend.y + Math.clamp((neighbour.y - bend.y) / 2, -6, 6));
  }
}
