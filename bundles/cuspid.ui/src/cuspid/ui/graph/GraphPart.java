package cuspid.ui.graph;

import cuspid.engine.catalogue.NodeType;
import cuspid.engine.edit.ExperimentDocument;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.ui.CoalescingExecutor;
import cuspid.ui.Session;
import cuspid.ui.SwtImages;
import cuspid.ui.WidgetFactory;
import cuspid.ui.app.DocumentManager;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.e4.ui.di.Focus;
import org.eclipse.jface.resource.FontDescriptor;
import org.eclipse.jface.resource.JFaceResources;
import org.eclipse.jface.resource.LocalResourceManager;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.Font;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.graphics.Transform;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Event;
import org.jspecify.annotations.Nullable;

/** The graph editor. Layout is automatic, so the experiment file stores no node positions. */
public final class GraphPart {
  private static final double MAX_FIT_ZOOM = 1.25;
  private static final double MIN_FIT_ZOOM = 0.5;
  private static final int FONT_HEIGHT_PIXELS = 12;

  private final Session session;
  private final NodeActions actions;
  private final Canvas canvas;
  private final ThumbnailCache thumbnails;
  private final CoalescingExecutor layoutExecutor;
  private final Font plainFont;
  private final Font boldFont;
  private GraphLayout layout = GraphLayout.EMPTY;
  private Point offset = new Point(0, 0);
  private Point mousePosition = new Point(0, 0);
  private double zoom = 1;
  private boolean autoFit = true;
  private boolean panning;
  private @Nullable ExperimentDocument document;
  private @Nullable ConnectionDrag connectionDrag;
  private ExperimentGraph.@Nullable GraphEdge selectedLink;

  @Inject
  public GraphPart(Composite parent, DocumentManager documentManager) {
    session = documentManager.getSession();
    actions = new NodeActions(session);
    canvas =
        WidgetFactory.fillBothAxes(
            new Canvas(WidgetFactory.applyVerticalLayout(parent), SWT.DOUBLE_BUFFERED));
    thumbnails = new ThumbnailCache(session, canvas);
    layoutExecutor = new CoalescingExecutor(canvas);
    var fonts = new LocalResourceManager(JFaceResources.getResources(), canvas);
    FontDescriptor font =
        FontDescriptor.createFrom(canvas.getFont())
            .setHeight(FONT_HEIGHT_PIXELS * 72 / (SWT.getPlatform().equals("cocoa") ? 72 : 96));
    plainFont = fonts.create(font);
    boldFont = fonts.create(font.setStyle(SWT.BOLD));
    canvas.setMenu(WidgetFactory.createPopupMenu(canvas, actions::fillContextMenu));
    canvas.addListener(SWT.Paint, event -> paintGraph(event.gc));
    canvas.addListener(SWT.Resize, _ -> fitToCanvas());
    canvas.addListener(SWT.MouseDown, this::handleMouseDown);
    canvas.addListener(SWT.MouseMove, this::handleMouseMove);
    canvas.addListener(SWT.MouseUp, this::handleMouseUp);
    canvas.addListener(SWT.MouseWheel, this::handleMouseWheel);
    canvas.addListener(
        SWT.MouseDoubleClick,
        event -> {
          autoFit |= layout.findNodeAt(toGraphCoordinates(event.x, event.y)).isEmpty();
          fitToCanvas();
        });
    canvas.addListener(SWT.KeyDown, this::handleKeyDown);
    documentManager.installDropTarget(canvas, this::handleNodeDrop);
    session.watch(canvas, this::updateFromSession);
  }

  @Focus
  public void setFocus() {
    canvas.setFocus();
  }

  /** Returns a node's bounds on the canvas; empty until the layout is up to date. */
  public Optional<Rectangle> getNodeBounds(String step) {
    return Optional.ofNullable(layout.nodeBounds().get(step))
        .filter(_ -> layout.graph().equals(session.graph()))
        .map(box ->
            new Rectangle(
                (int) (offset.x + box.x * zoom),
                (int) (offset.y + box.y * zoom),
                (int) (box.width * zoom),
                (int) (box.height * zoom)));
  }

  private void updateFromSession() {
    ExperimentGraph graph = session.graph();
    if (!session.document().equals(document)) {
      document = session.document();
      autoFit = true;
    }
    if (layoutExecutor.updateKey(graph, document)) {
      layoutExecutor.submitTask(
          () -> GraphLayout.of(graph),
          newLayout -> {
            layout = newLayout;
            selectedLink = null;
            fitToCanvas();
          },
          session::say);
    }
    thumbnails.renderMissingThumbnails();
    canvas.redraw();
  }

  /** Fits the whole graph to the canvas, until the user pans or zooms. */
  private void fitToCanvas() {
    Point canvasSize = canvas.getSize();
    Point size = layout.size();
    if (autoFit) {
      zoom =
          Math.clamp(
              Math.min((double) canvasSize.x / size.x, (double) canvasSize.y / size.y),
              MIN_FIT_ZOOM,
              MAX_FIT_ZOOM);
      offset =
          new Point(
              Math.max(0, (int) (canvasSize.x - size.x * zoom) / 2),
              Math.max(0, (int) (canvasSize.y - size.y * zoom) / 2));
    }
    canvas.redraw();
  }

  private void paintGraph(GC gc) {
    gc.setBackground(SwtImages.toColour(session.theme().background()));
    gc.fillRectangle(canvas.getClientArea());
    gc.setAntialias(SWT.ON);

    var transform =
        new Transform(gc.getDevice(), (float) zoom, 0, 0, (float) zoom, offset.x, offset.y);
    gc.setTransform(transform);
    var painter = new GraphPainter(gc, session, layout, thumbnails);
    painter.paintLinks(selectedLink);
    painter.paintNodes(plainFont, boldFont);
    painter.paintPorts();
    if (connectionDrag != null) {
      painter.paintConnectionDrag(
          connectionDrag, toGraphCoordinates(mousePosition.x, mousePosition.y));
    }
    gc.setTransform(null);
    transform.dispose();
  }

  private Point toGraphCoordinates(int x, int y) {
    return new Point((int) ((x - offset.x) / zoom), (int) ((y - offset.y) / zoom));
  }

  private void handleMouseDown(Event event) {
    canvas.setFocus();
    canvas.setToolTipText(null); // The tooltip would cover a context menu.
    mousePosition = new Point(event.x, event.y);
    Point position = toGraphCoordinates(event.x, event.y);
    connectionDrag = event.button == 1 ? ConnectionDrag.from(layout, position).orElse(null) : null;
    Optional<String> box = layout.findNodeAt(position);
    selectedLink =
        connectionDrag == null && box.isEmpty() ? layout.findLinkAt(position).orElse(null) : null;
    panning = connectionDrag == null && event.button != 3;
    if (connectionDrag == null && box.isPresent()) {
      List<String> selection = new ArrayList<>(session.selection());
      if ((event.stateMask & (SWT.MOD1 | SWT.MOD2)) != 0) {
        if (!selection.remove(box.get())) {
          selection.add(box.get());
        }
        session.select(selection);
      } else if (event.button != 3 || !selection.contains(box.get())) {
        session.select(List.of(box.get()));
      }
    } else if (selectedLink != null) {
      session.select(List.of());
    }
    canvas.redraw();
  }

  private void handleMouseMove(Event event) {
    // A dialog opened by the click consumes the mouse-up event.
    panning &= (event.stateMask & SWT.BUTTON_MASK) != 0;
    if (panning) {
      offset =
          new Point(offset.x + event.x - mousePosition.x, offset.y + event.y - mousePosition.y);
      autoFit &= mousePosition.equals(new Point(event.x, event.y));
    }
    mousePosition = new Point(event.x, event.y);
    if (panning || connectionDrag != null) {
      canvas.redraw();
    } else {
      String toolTip =
          WidgetFactory.escapeMnemonics(getToolTipAt(toGraphCoordinates(event.x, event.y)));
      if (!toolTip.equals(canvas.getToolTipText())) {
        canvas.setToolTipText(toolTip);
      }
    }
  }

  private String getToolTipAt(Point position) {
    ExperimentGraph graph = layout.graph();
    return GraphLayout.findPortAt(layout.outputPositions(), position)
        .flatMap(graph::findOutput)
        .map(port -> port.name() + ": output of type " + port.type().getSimpleName())
        .or(() ->
            GraphLayout.findPortAt(layout.inputPositions(), position)
                .flatMap(graph::findInput)
                .map(port -> port.name() + ": input of type " + port.type().getSimpleName()))
        .or(() ->
            layout
                .findNodeAt(position)
                .flatMap(graph::findNode)
                .map(box ->
                    Stream.concat(
                            Stream.ofNullable(box.type())
                                .map(type -> box.name() + ": " + type.spec().summary()),
                            session.faultsOf(box.name()).stream()
                                .map(error -> error.summary() + ". " + error.remedy()))
                        .collect(Collectors.joining("\n"))))
        .orElse("");
  }

  private void handleMouseUp(Event event) {
    ConnectionDrag drag = connectionDrag;
    connectionDrag = null;
    panning = false;
    canvas.redraw();
    if (drag == null || !layout.graph().equals(session.graph())) {
      return;
    }
    Point position = toGraphCoordinates(event.x, event.y);
    Optional<ExperimentGraph.NodePort> target = drag.findTargetPort(layout, position);
    if (target.isPresent()) {
      session.edit("", editing -> editing.addEdge(drag.createLinkTo(target.get())));
    } else if (layout.findNodeAt(position).isEmpty()
        && ConnectionDrag.from(layout, position).isEmpty()) {
      List<NodeType> compatibleTypes =
          ExperimentGraph.listAvailableTypes(session.catalogue(), session.document().getDirectory())
              .stream()
              .filter(type -> drag.findCompatiblePort(type, session.graph()).isPresent())
              .toList();
      WidgetFactory.createPopupMenu(
              canvas,
              menu ->
                  NodeActions.addNodeTypeItems(
                      menu,
                      compatibleTypes,
                      type ->
                          session.editAndSelect(editing -> drag.addConnectedNode(type, editing))))
          .setVisible(true);
    }
  }

  private void handleMouseWheel(Event event) {
    double newZoom = Math.clamp(zoom * Math.pow(1.04, event.count), 0.2, 3);
    offset =
        new Point(
            (int) (event.x - (event.x - offset.x) * newZoom / zoom),
            (int) (event.y - (event.y - offset.y) * newZoom / zoom));
    zoom = newZoom;
    autoFit = false;
    canvas.redraw();
  }

  private void handleKeyDown(Event event) {
    ExperimentGraph.GraphEdge linkToDelete = selectedLink;
    List<String> names =
        session.graph().nodes().stream().map(ExperimentGraph.GraphNode::name).toList();
    switch (event.stateMask & SWT.MODIFIER_MASK | event.keyCode) {
      case SWT.DEL, SWT.BS -> {
        if (linkToDelete == null) {
          actions.deleteSelection();
        } else {
          session.edit("", editing -> editing.removeEdge(linkToDelete));
        }
      }
      case SWT.CTRL | 'c', SWT.COMMAND | 'c' -> actions.copySelection();
      case SWT.CTRL | 'v', SWT.COMMAND | 'v' -> actions.pasteNodes();
      case SWT.CTRL | 'a', SWT.COMMAND | 'a' -> session.select(names);
      case SWT.F2 -> actions.renameSelectedNode();
      case SWT.ARROW_DOWN, SWT.ARROW_UP -> {
        int index =
            session.node().map(box -> names.indexOf(box.name())).orElse(-1)
                + (event.keyCode == SWT.ARROW_DOWN ? 1 : -1);
        session.select(
            names.stream().skip(Math.max(0, Math.min(index, names.size() - 1))).limit(1).toList());
      }
      default -> {}
    }
  }

  /** A node dropped from the palette takes its input from the node under the drop position. */
  private void handleNodeDrop(String nodeId, Point screenPosition) {
    Point position = canvas.toControl(screenPosition);
    ExperimentGraph.listAvailableTypes(session.catalogue(), session.document().getDirectory())
        .stream()
        .filter(type -> type.getId().equals(nodeId))
        .findFirst()
        .ifPresent(type ->
            actions.addNode(type, layout.findNodeAt(toGraphCoordinates(position.x, position.y))));
  }
}
