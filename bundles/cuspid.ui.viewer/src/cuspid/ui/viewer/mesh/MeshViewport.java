package cuspid.ui.viewer.mesh;

import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.render.ColourPalette;
import cuspid.render.DentalView;
import cuspid.render.FaceIdBuffer;
import cuspid.render.OrthographicCamera;
import cuspid.render.RgbImage;
import cuspid.ui.Session;
import cuspid.ui.SwtImages;
import cuspid.ui.WidgetFactory;
import cuspid.ui.viewer.mesh.ViewportRenderer.PaneTile;
import cuspid.ui.viewer.mesh.ViewportRenderer.RenderFrame;
import cuspid.ui.viewer.mesh.ViewportRenderer.TextOverlay;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.SWTError;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Event;
import org.jspecify.annotations.Nullable;

/** The 3D view's canvas: a view model, the camera shared by its panes, and mouse navigation. */
final class MeshViewport {
  private static final double RADIANS_PER_POINT = 0.008;
  private static final int LEGEND_SPACING = 6;

  private static final int LINE_HEIGHT = 26;

  private final Session session;
  private final ViewportRenderer renderer;
  private final Canvas canvas;
  private final TextOverlayFactory overlayFactory;
  private final BrushCursorCache brushCursors;
  private final Map<Mesh, FaceIdBuffer> rasters = new IdentityHashMap<>();
  private @Nullable MeshViewModel viewModel;
  private @Nullable StrokeListener strokeListener;
  private DentalView view = DentalView.OCCLUSAL;
  private OrthographicCamera camera = new OrthographicCamera(Pose.IDENTITY, 1, 1, 1);
  private Point mousePosition = new Point(0, 0);
  private double brushRadius;
  private int pressedButton;
  private boolean dragged;
  private boolean cameraMoved;
  private Consumer<String> pickListener = _ -> {};

  /** Handles left-button strokes instead of the camera. */
  interface StrokeListener {
    /** Receives the faces under the pointer's path since the last call, in order. */
    void handleStroke(int[] faces, boolean isStrokeStart, boolean isSampling);
  }

  MeshViewport(Composite parent, Session session) {
    this.session = session;
    renderer = createRenderer(parent);
    canvas = WidgetFactory.fillBothAxes(renderer.canvas());
    overlayFactory = new TextOverlayFactory(canvas);
    brushCursors = new BrushCursorCache(canvas);
    canvas.addListener(
        SWT.Paint,
        event ->
            createFrame(session.theme().background())
                .ifPresent(frame -> renderer.paintFrame(frame, event.gc)));
    canvas.addListener(SWT.Resize, _ -> updateCameraSize());
    canvas.addListener(SWT.MouseDown, this::handleMouseDown);
    canvas.addListener(SWT.MouseMove, this::handleMouseMove);
    canvas.addListener(SWT.MouseUp, this::handleMouseUp);
    canvas.addListener(SWT.MouseWheel, this::handleMouseWheel);
    var theme = new AtomicReference<>(session.theme());
    session.watch(
        canvas,
        () -> {
          if (!session.theme().equals(theme.getAndSet(session.theme()))) {
            canvas.redraw();
          }
        });
  }

  private static ViewportRenderer createRenderer(Composite parent) {
    var wrapper =
        WidgetFactory.applyVerticalLayout(
            WidgetFactory.fillBothAxes(new Composite(parent, SWT.NONE)));
    String cause = "";
    for (int sampleCount : new int[] {4, 0}) {
      try {
        return new OpenGlRenderer(wrapper, sampleCount);
      } catch (RuntimeException | SWTError | LinkageError e) {
        WidgetFactory.disposeChildren(wrapper);
        cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      }
    }
    WidgetFactory.createParagraph(
            WidgetFactory.createGrid(wrapper, 1, 4),
            "OpenGL 2.1 is unavailable, so this view uses slow software rendering. Install a graphics driver; on Debian, libgl1 and libgl1-mesa-dri.",
            WidgetFactory.PROBLEM)
        .setToolTipText(cause);
    return new SoftwareRenderer(new Canvas(wrapper, SWT.DOUBLE_BUFFERED));
  }

  Canvas getCanvas() {
    return canvas;
  }

  /** Sets the listener that receives a description of the clicked face. */
  void setPickListener(Consumer<String> listener) {
    pickListener = listener;
  }

  void setStrokeListener(@Nullable StrokeListener listener) {
    strokeListener = listener;
    setBrushRadius(brushRadius);
  }

  /** Sets the radius of the brush cursor, in millimetres; 0 for none. */
  void setBrushRadius(double millimetres) {
    brushRadius = millimetres;
    if (strokeListener == null) {
      canvas.setCursor(null);
    } else {
      canvas.setCursor(brushCursors.getCursor(brushRadius / camera.pixelSize() / getDeviceScale()));
    }
  }

  /** The camera is preserved if the mesh is unchanged. */
  void setViewModel(MeshViewModel newModel) {
    MeshViewModel previous = viewModel;
    viewModel = newModel;
    if (previous == null
        || previous.panes().size() != newModel.panes().size()
        || !Arrays.equals(
            previous.getScene().getMesh().vertices(), newModel.getScene().getMesh().vertices())) {
      cameraMoved = false;
    }
    if (previous == null
        || !previous.getScene().getMesh().equals(newModel.getScene().getMesh())
        || !cameraMoved
        || getTitleHeight(previous) != getTitleHeight(newModel)) {
      updateCameraSize();
    }
    canvas.redraw();
  }

  void setStandardView(DentalView standardView) {
    view = standardView;
    cameraMoved = false;
    updateCameraSize();
  }

  Optional<RgbImage> captureImage() {
    return createFrame(ColourPalette.BACKGROUND).map(renderer::captureImage);
  }

  private double getDeviceScale() {
    return SwtImages.getDeviceScale(canvas);
  }

  /** Returns the number of columns that maximises the pane size. */
  private int computeColumnCount(int paneCount) {
    Point size = canvas.getSize();
    return IntStream.rangeClosed(1, paneCount)
        .boxed()
        .max(
            Comparator.comparingDouble(
                n -> Math.min(size.x / (double) n, 1.1 * size.y / Math.ceilDiv(paneCount, n))))
        .orElse(1);
  }

  private int getTitleHeight(MeshViewModel model) {
    return model.panes().getFirst().title().isEmpty() ? 0 : (int) (LINE_HEIGHT * getDeviceScale());
  }

  private void updateCameraSize() {
    MeshViewModel model = viewModel;
    if (model != null) {
      int columnCount = computeColumnCount(model.panes().size());
      int availableHeight =
          canvas.getSize().y - (model.legend().isEmpty() ? 0 : LINE_HEIGHT + LEGEND_SPACING);
      int width = Math.max(1, (int) (canvas.getSize().x * getDeviceScale()) / columnCount);
      int height =
          Math.max(
              1,
              (int) (availableHeight * getDeviceScale())
                      / Math.ceilDiv(model.panes().size(), columnCount)
                  - getTitleHeight(model));
      OrthographicCamera newCamera =
          cameraMoved
              ? new OrthographicCamera(camera.pose(), width, height, camera.pixelSize())
              : OrthographicCamera.fitToMesh(
                  model.getScene().getMesh(),
                  view.getCameraPose(model.archPose(), model.jaw()),
                  width,
                  height);
      rasters.keySet().retainAll(List.of(model.getScene().getMesh()));
      setCamera(newCamera);
    }
  }

  private void setCamera(OrthographicCamera newCamera) {
    if (!newCamera.equals(camera)) {
      rasters.clear();
    }
    camera = newCamera;
    setBrushRadius(brushRadius);
    canvas.redraw();
  }

  private List<PaneTile> createTiles(MeshViewModel model) {
    int columnCount = computeColumnCount(model.panes().size());
    int titleHeight = getTitleHeight(model);
    return IntStream.range(0, model.panes().size())
        .mapToObj(i ->
            new PaneTile(
                model.panes().get(i),
                i % columnCount * camera.width(),
                i / columnCount * (camera.height() + titleHeight) + titleHeight,
                camera))
        .toList();
  }

  private FaceIdBuffer getRaster(PaneTile tile) {
    return rasters.computeIfAbsent(
        tile.pane().scene().getMesh(), mesh -> FaceIdBuffer.rasterize(mesh, camera));
  }

  private Optional<RenderFrame> createFrame(int background) {
    MeshViewModel model = viewModel;
    if (model == null) {
      return Optional.empty();
    }
    int width = Math.max(1, (int) (canvas.getSize().x * getDeviceScale()));
    int height = Math.max(1, (int) (canvas.getSize().y * getDeviceScale()));
    List<TextOverlay> overlays = new ArrayList<>();
    for (PaneTile tile : createTiles(model)) {
      Map<Integer, Vec3> labelPositions = new TreeMap<>();
      tile.pane()
          .boxes()
          .forEach(
              box -> labelPositions.put(box.fdi(), camera.projectToPixels(box.getTopCentre())));
      // Computing visibility is too slow for every frame while orbiting.
      if (tile.pane().labels().length > 0 && (!dragged || isStrokeActive())) {
        labelPositions.putAll(getRaster(tile).computeToothCentroids(tile.pane().labels()));
      }
      overlayFactory.addToothLabels(tile, labelPositions, overlays);
      if (!tile.pane().title().isEmpty()) {
        overlays.add(
            TextOverlayFactory.createCentredOverlay(
                overlayFactory.getTextImage(
                    tile.pane().title(), background, TextOverlayFactory.DEFAULT_FONT_POINTS),
                tile.x() + camera.width() / 2.0,
                tile.y() - getTitleHeight(model) / 2.0));
      }
    }
    List<RgbImage> legendImages =
        model.legend().stream()
            .map(swatch ->
                overlayFactory.getTextImage(
                    " " + swatch.meaning() + " ",
                    swatch.rgb(),
                    TextOverlayFactory.DEFAULT_FONT_POINTS))
            .toList();
    int x =
        (width
                - legendImages.stream()
                    .mapToInt(legendImage -> legendImage.getWidth() + LEGEND_SPACING)
                    .sum())
            / 2;
    for (RgbImage legendImage : legendImages) {
      overlays.add(
          new TextOverlay(legendImage, x, height - (int) (LINE_HEIGHT * getDeviceScale())));
      x += legendImage.getWidth() + LEGEND_SPACING;
    }
    return Optional.of(
        new RenderFrame(
            width, height, background, model.boundingRadius(), createTiles(model), overlays));
  }

  private Optional<PaneTile> findTileAt(double x, double y) {
    return Stream.ofNullable(viewModel)
        .flatMap(model -> createTiles(model).stream())
        .filter(tile ->
            new Rectangle(tile.x(), tile.y(), camera.width(), camera.height())
                .contains((int) (x * getDeviceScale()), (int) (y * getDeviceScale())))
        .findFirst();
  }

  private int pickFace(double x, double y) {
    return findTileAt(x, y)
        .map(tile ->
            getRaster(tile)
                .getFace(
                    (int) (x * getDeviceScale()) - tile.x(),
                    (int) (y * getDeviceScale()) - tile.y()))
        .orElse(FaceIdBuffer.NONE);
  }

  private boolean isStrokeActive() {
    return strokeListener != null && pressedButton == 1;
  }

  private void handleMouseDown(Event event) {
    canvas.setFocus();
    pressedButton = (event.stateMask & SWT.SHIFT) != 0 ? 2 : event.button;
    mousePosition = new Point(event.x, event.y);
    dispatchStroke(event, true);
  }

  private void dispatchStroke(Event event, boolean isStrokeStart) {
    if (strokeListener != null && pressedButton == 1) {
      int stepCount =
          1 + (int) Math.hypot(event.x - mousePosition.x, event.y - mousePosition.y) / 3;
      int[] faces =
          IntStream.rangeClosed(1, stepCount)
              .map(i ->
                  pickFace(
                      mousePosition.x + (event.x - mousePosition.x) * i / (double) stepCount,
                      mousePosition.y + (event.y - mousePosition.y) * i / (double) stepCount))
              .filter(face -> face != FaceIdBuffer.NONE)
              .distinct()
              .toArray();
      strokeListener.handleStroke(faces, isStrokeStart, (event.stateMask & SWT.MOD1) != 0);
    }
  }

  private void handleMouseMove(Event event) {
    double deltaX = event.x - mousePosition.x;
    double deltaY = event.y - mousePosition.y;
    if (pressedButton == 0 || !dragged && Math.hypot(deltaX, deltaY) < 3) {
      return;
    }
    dragged = true;
    if (isStrokeActive()) {
      dispatchStroke(event, false);
    } else if (pressedButton == 2) {
      double size = camera.pixelSize() * getDeviceScale();
      moveCamera(Pose.of(new Vec3(-deltaX * size, deltaY * size, 0), Vec3.Y, Vec3.Z, 1), 1);
    } else {
      moveCamera(
          Pose.of(
              Vec3.ZERO,
              Vec3.Y,
              new Vec3(-deltaX * RADIANS_PER_POINT, deltaY * RADIANS_PER_POINT, 1),
              1),
          1);
    }
    mousePosition = new Point(event.x, event.y);
  }

  private void handleMouseUp(Event event) {
    int face = dragged ? FaceIdBuffer.NONE : pickFace(event.x, event.y);
    if (face != FaceIdBuffer.NONE) {
      pickListener.accept(
          Stream.ofNullable(viewModel)
              .flatMap(model -> model.panes().stream())
              .filter(pane -> face < pane.labels().length)
              .map(pane ->
                  (pane.title().isEmpty() ? "" : pane.title() + ": ")
                      + (pane.labels()[face] == Fdi.GINGIVA
                          ? "gingiva"
                          : "tooth " + pane.labels()[face])
                      + "  ·  ")
              .collect(Collectors.joining("", "", "face " + face)));
    }
    pressedButton = 0;
    dragged = false;
    canvas.redraw();
  }

  /** Zooms about the point under the cursor. */
  private void handleMouseWheel(Event event) {
    findTileAt(event.x, event.y)
        .ifPresent(tile -> {
          double factor = Math.pow(0.95, event.count);
          double size = camera.pixelSize() * (1 - factor);
          var shift =
              new Vec3(
                  (event.x * getDeviceScale() - tile.x() - camera.width() / 2.0) * size,
                  (tile.y() + camera.height() / 2.0 - event.y * getDeviceScale()) * size,
                  0);
          moveCamera(Pose.of(shift, Vec3.Y, Vec3.Z, 1), factor);
        });
  }

  private void moveCamera(Pose step, double zoom) {
    cameraMoved = true;
    setCamera(
        new OrthographicCamera(
            camera.pose().andThen(step),
            camera.width(),
            camera.height(),
            camera.pixelSize() * zoom));
  }
}
