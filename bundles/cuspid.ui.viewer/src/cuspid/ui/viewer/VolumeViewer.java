package cuspid.ui.viewer;

import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.render.VolumeSlicer;
import cuspid.render.VolumeSlicer.AnatomicalPlane;
import cuspid.ui.Session;
import cuspid.ui.SwtImages;
import cuspid.ui.Viewer;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.RowData;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Listener;
import org.eclipse.swt.widgets.Scale;
import org.jspecify.annotations.Nullable;

/** A multiplanar view of a volume through one point, with a tooth label map as an overlay. */
public final class VolumeViewer implements Viewer {
  private static final int CROSSHAIR_COLOUR = 0xf0e442;

  private final Session session;
  private final Composite planeGrid;
  private final Button overlayCheckBox;
  private final Scale levelSlider;
  private final Scale contrastSlider;
  private @Nullable VolumeSlicer slices;
  private double[] intensityRange = {0, 1};
  private final int[] cursorVoxel = new int[3];

  @Inject
  public VolumeViewer(Composite parent, Session session) {
    this.session = session;
    Composite toolBar = WidgetFactory.createWrappingRow(parent);
    planeGrid = WidgetFactory.fillBothAxes(new Composite(parent, SWT.NONE));
    GridLayoutFactory.fillDefaults()
        .numColumns(2)
        .equalWidth(true)
        .spacing(2, 2)
        .applyTo(planeGrid);
    levelSlider = createSlider(toolBar, " Brightness");
    contrastSlider = createSlider(toolBar, "Contrast");
    overlayCheckBox = WidgetFactory.createButton(toolBar, SWT.CHECK, "Teeth", this::redrawPlanes);
    overlayCheckBox.setSelection(true);
    Stream.of(AnatomicalPlane.values()).forEach(this::addCanvas);
    ((GridData) planeGrid.getChildren()[0].getLayoutData()).verticalSpan = 2;
  }

  @Override
  public Runnable load(Shown shown) {
    Volume volume =
        shown.value() instanceof Volume value
            ? value
            : findOnSameGrid(shown, Volume.class, ((LabelMap) shown.value()).grid(), Volume::grid)
                .orElse(null);
    LabelMap labels =
        shown.value() instanceof LabelMap value
            ? value
            : findOnSameGrid(shown, LabelMap.class, ((Volume) shown.value()).grid(), LabelMap::grid)
                .orElse(null);
    var currentSlices =
        new VolumeSlicer(
            volume != null ? volume.grid() : Objects.requireNonNull(labels).grid(),
            volume == null ? null : volume.values(),
            labels == null ? null : labels.labels());
    double[] newIntensityRange = currentSlices.computeIntensityWindow();
    return () -> {
      VolumeSlicer previousSlices = slices;
      for (int axis = 0; axis < 3; axis++) {
        if (previousSlices == null || previousSlices.getSize(axis) != currentSlices.getSize(axis)) {
          cursorVoxel[axis] = currentSlices.getSize(axis) / 2;
        }
      }
      slices = currentSlices;
      intensityRange = newIntensityRange;
      overlayCheckBox.setEnabled(labels != null);
      Stream.of(levelSlider, contrastSlider).forEach(slider -> slider.setEnabled(volume != null));
      redrawPlanes();
    };
  }

  /**
   * Finds the other layer of an overlay: a value on the same grid, from the same node or an
   * upstream node.
   */
  private static <T> Optional<T> findOnSameGrid(
      Shown shown, Class<T> type, VoxelGrid grid, Function<T, VoxelGrid> gridOf) {
    // With several candidates, such as two time points, match by port name prefix: t0 matches
    // t0_labels.
    boolean hasSeveralOutputs =
        shown.results().getOutputPorts(shown.part()).stream()
                .filter(port -> port.type() == type)
                .count()
            > 1;
    return Stream.concat(
            shown.outputs(
                type,
                name ->
                    !hasSeveralOutputs
                        || name.startsWith(shown.port())
                        || shown.port().startsWith(name)),
            shown.inputs(type))
        .filter(other -> gridOf.apply(other).equals(grid))
        .findFirst();
  }

  private Scale createSlider(Composite toolBar, String name) {
    WidgetFactory.createLabel(toolBar, name, WidgetFactory.PLAIN);
    var slider = new Scale(toolBar, SWT.HORIZONTAL);
    slider.setLayoutData(new RowData(120, SWT.DEFAULT));
    slider.setSelection(50);
    slider.addListener(SWT.Selection, _ -> redrawPlanes());
    return slider;
  }

  private void addCanvas(AnatomicalPlane plane) {
    Canvas canvas = WidgetFactory.fillBothAxes(new Canvas(planeGrid, SWT.DOUBLE_BUFFERED));
    canvas.addListener(SWT.Paint, event -> paintPlane(event.gc, canvas, plane));
    Listener cursorListener =
        event -> {
          VolumeSlicer currentSlices = slices;
          if (currentSlices != null
              && (event.type == SWT.MouseDown || (event.stateMask & SWT.BUTTON1) != 0)) {
            Rectangle area = getSliceBounds(currentSlices, canvas, plane);
            moveCursor(
                plane.getHorizontalAxis(),
                (event.x - area.x)
                    * currentSlices.getSize(plane.getHorizontalAxis())
                    / Math.max(1, area.width));
            moveCursor(
                plane.getVerticalAxis(),
                (event.y - area.y)
                    * currentSlices.getSize(plane.getVerticalAxis())
                    / Math.max(1, area.height));
          }
        };
    canvas.addListener(SWT.MouseDown, cursorListener);
    canvas.addListener(SWT.MouseMove, cursorListener);
    canvas.addListener(
        SWT.MouseWheel,
        event ->
            moveCursor(
                plane.getNormalAxis(),
                cursorVoxel[plane.getNormalAxis()] - Integer.signum(event.count)));
  }

  private void moveCursor(int axis, int index) {
    if (slices != null) {
      cursorVoxel[axis] = Math.clamp(index, 0, slices.getSize(axis) - 1);
      session.say(slices.describeVoxel(cursorVoxel));
      redrawPlanes();
    }
  }

  private void redrawPlanes() {
    Stream.of(planeGrid.getChildren()).forEach(Control::redraw);
  }

  private static Rectangle getSliceBounds(
      VolumeSlicer currentSlices, Canvas canvas, AnatomicalPlane plane) {
    return SwtImages.fitCentred(
        currentSlices.getExtent(plane.getHorizontalAxis()),
        currentSlices.getExtent(plane.getVerticalAxis()),
        canvas.getClientArea());
  }

  private void paintPlane(GC gc, Canvas canvas, AnatomicalPlane plane) {
    gc.setBackground(SwtImages.toColour(0));
    gc.fillRectangle(canvas.getClientArea());
    VolumeSlicer currentSlices = slices;
    if (currentSlices == null) {
      return;
    }
    double intensitySpan = intensityRange[1] - intensityRange[0];
    double windowCentre = intensityRange[1] - intensitySpan * levelSlider.getSelection() / 100;
    double halfWindowWidth =
        intensitySpan / 2 * Math.pow(8, (50 - contrastSlider.getSelection()) / 50.0);
    Rectangle area = getSliceBounds(currentSlices, canvas, plane);
    SwtImages.drawImage(
        gc,
        SwtImages.toImageData(
            currentSlices.renderSlice(
                plane,
                cursorVoxel,
                windowCentre - halfWindowWidth,
                windowCentre + halfWindowWidth,
                overlayCheckBox.getSelection())),
        area);
    int x =
        area.x
            + (int)
                ((cursorVoxel[plane.getHorizontalAxis()] + 0.5)
                    * area.width
                    / currentSlices.getSize(plane.getHorizontalAxis()));
    int y =
        area.y
            + (int)
                ((cursorVoxel[plane.getVerticalAxis()] + 0.5)
                    * area.height
                    / currentSlices.getSize(plane.getVerticalAxis()));
    gc.setForeground(SwtImages.toColour(CROSSHAIR_COLOUR));
    gc.setAlpha(110);
    gc.drawLine(x, area.y, x, area.y + area.height);
    gc.drawLine(area.x, y, area.x + area.width, y);
    gc.setAlpha(255);
    String sliceLabel =
        (cursorVoxel[plane.getNormalAxis()] + 1)
            + "/"
            + currentSlices.getSize(plane.getNormalAxis());
    gc.drawString(
        WidgetFactory.toCaption(plane.name()) + " " + sliceLabel, 4, canvas.getSize().y - 20);
    gc.drawString(plane.getLeftLabel(), 4, canvas.getSize().y / 2 - 8);
    gc.drawString(plane.getTopLabel(), canvas.getSize().x / 2 - 4, 0);
  }
}
