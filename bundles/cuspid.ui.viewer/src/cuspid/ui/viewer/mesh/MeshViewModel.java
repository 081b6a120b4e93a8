package cuspid.ui.viewer.mesh;

import cuspid.data.Block.Swatch;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchFrame;
import cuspid.geometry.MeshOperations;
import cuspid.geometry.PrincipalAxes;
import cuspid.render.ColourMap;
import cuspid.render.ColourPalette;
import cuspid.render.DentalView;
import cuspid.render.MeshScene;
import cuspid.render.PreviewRenderer;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The content of the 3D view: side-by-side panes with a shared camera.
 *
 * @param archPose the reference frame of the standard views
 * @param oriented whether that is the anatomical arch frame, rather than one facing the scan's
 *     widest side
 * @param defaultView the initial standard view
 * @param boundingRadius the maximum distance of the surfaces from the frame's origin, in
 *     millimetres
 */
record MeshViewModel(
    List<ViewPane> panes,
    List<Swatch> legend,
    Pose archPose,
    Jaw jaw,
    boolean oriented,
    DentalView defaultView,
    double boundingRadius) {
  /**
   * One surface.
   *
   * @param labels one FDI number per face, or empty
   * @param annotations text shown under a tooth's number, such as its length
   */
  record ViewPane(
      String title,
      MeshScene scene,
      byte[] labels,
      List<ToothBoundingBox> boxes,
      Map<Integer, String> annotations) {}

  /**
   * A tooth's bounding box, as eight corners in file coordinates. Bits 0 to 2 of a corner index
   * select x, y and z.
   */
  record ToothBoundingBox(int fdi, List<Vec3> corners) {
    /** Returns two endpoints per edge. */
    List<Vec3> getEdgeEndpoints() {
      List<Vec3> endpoints = new ArrayList<>();
      for (int corner = 0; corner < 8; corner++) {
        for (int bit = 1; bit < 8; bit *= 2) {
          if ((corner & bit) == 0) {
            endpoints.addAll(List.of(corners.get(corner), corners.get(corner | bit)));
          }
        }
      }
      return endpoints;
    }

    Vec3 getTopCentre() {
      return corners.get(4).plus(corners.get(7)).times(0.5);
    }
  }

  /** A detector's bounding boxes are 2D; they are drawn with about the depth of a crown. */
  private static final double CROWN_DEPTH = 8;

  static MeshViewModel of(Scan scan) {
    var pane =
        new ViewPane(
            "",
            MeshScene.of(scan.mesh(), ColourPalette.UNLABELLED_SCAN),
            new byte[0],
            List.of(),
            Map.of());
    Pose archPose =
        scan.pose() == null
            ? PreviewRenderer.createCamera(scan, PreviewRenderer.DEFAULT_WIDTH).pose()
            : scan.requirePose();
    double boundingRadius =
        IntStream.range(0, scan.mesh().vertexCount())
            .mapToDouble(
                vertex -> Vec3.at(scan.mesh().vertices(), vertex).distance(archPose.origin()))
            .max()
            .orElse(1);
    return new MeshViewModel(
        List.of(pane),
        List.of(),
        archPose,
        scan.pose() == null || scan.jaw() == null ? Jaw.UPPER : scan.requireJaw(),
        scan.pose() != null,
        DentalView.OCCLUSAL,
        boundingRadius * archPose.scale());
  }

  static MeshViewModel of(ToothLabels labels) {
    Scan scan = labels.scan();
    MeshViewModel base =
        of(
            scan.pose() == null && !labels.teeth().isEmpty()
                ? scan.withOrientation(ArchFrame.of(labels), labels.jaw(), false)
                : scan);
    return base.withPanes(List.of(base.createToothPane("", labels.faces())), List.of());
  }

  static MeshViewModel of(ToothBoxes detections) {
    MeshViewModel base = of(detections.scan());
    float[] points = base.archPose.apply(detections.scan().mesh().vertices());
    List<ToothBoundingBox> boxes = new ArrayList<>();
    for (ToothBox box : detections.boxes()) {
      double top =
          IntStream.range(0, points.length / 3)
              .filter(i ->
                  Math.abs(points[3 * i] - box.getCentreX()) < box.getWidth() / 2
                      && Math.abs(points[3 * i + 1] - box.getCentreY()) < box.getHeight() / 2)
              .mapToDouble(i -> points[3 * i + 2])
              .max()
              .orElse(0);
      boxes.add(
          new ToothBoundingBox(
              box.fdi(),
              IntStream.range(0, 8)
                  .mapToObj(i ->
                      base.archPose.applyInverse(
                          new Vec3(
                              (i & 1) == 0 ? box.xMin() : box.xMax(),
                              (i & 2) == 0 ? box.yMin() : box.yMax(),
                              (i & 4) == 0 ? top - CROWN_DEPTH : top)))
                  .toList()));
    }
    return base.withPanes(
        List.of(new ViewPane("", base.getScene(), new byte[0], boxes, Map.of())), List.of());
  }

  /**
   * Creates a model of labelled surfaces in patient coordinates, whose axes are those of a lower
   * arch.
   */
  static MeshViewModel of(List<Mesh> meshes, List<byte[]> labels, DentalView defaultView) {
    Mesh mesh = meshes.stream().reduce(MeshOperations::concatenate).orElseThrow();
    Vec3 centroid = PrincipalAxes.of(mesh.faceCentres(), mesh.faceAreas()).centroid();
    MeshViewModel base =
        of(Scan.of(mesh).withOrientation(new Pose(centroid, Vec3.Y, Vec3.Z, 1), Jaw.LOWER, false));
    var joinedLabels = ByteBuffer.allocate(mesh.faceCount());
    labels.forEach(joinedLabels::put);
    return new MeshViewModel(
        labels.isEmpty() ? base.panes : List.of(base.createToothPane("", joinedLabels.array())),
        List.of(),
        base.archPose,
        Jaw.LOWER,
        true,
        defaultView,
        base.boundingRadius);
  }

  /** Returns only the first pane, with annotations under some of its tooth numbers. */
  MeshViewModel withAnnotations(String title, Map<Integer, String> annotations) {
    return withPanes(
        List.of(new ViewPane(title, getScene(), getLabels(), List.of(), annotations)), legend);
  }

  byte[] getLabels() {
    return panes.getFirst().labels();
  }

  MeshScene getScene() {
    return panes.getFirst().scene();
  }

  MeshViewModel withPanes(List<ViewPane> newPanes, List<Swatch> newLegend) {
    return new MeshViewModel(
        newPanes, newLegend, archPose, jaw, oriented, defaultView, boundingRadius);
  }

  /** Returns a pane with the first pane's surface, coloured by tooth number. */
  ViewPane createToothPane(String title, byte[] labels) {
    return createColouredPane(title, labels, ColourPalette.getToothColours(labels));
  }

  ViewPane createColouredPane(String title, byte[] labels, int[] colours) {
    return new ViewPane(title, getScene().withColours(colours), labels, List.of(), Map.of());
  }

  /**
   * Colours each face by {@code faceValue} through {@code colourMap}, and adds a legend. NaN marks
   * a missing value.
   */
  MeshViewModel withColourMap(String title, ColourMap colourMap, IntToDoubleFunction faceValue) {
    int[] colours =
        IntStream.range(0, getScene().getColours().length)
            .map(face -> {
              double number = faceValue.applyAsDouble(face);
              return !Double.isNaN(number)
                  ? colourMap.mapValue(number)
                  : getLabels()[face] == Fdi.GINGIVA
                      ? ColourPalette.GINGIVA
                      : ColourPalette.BACKGROUND;
            })
            .toArray();
    List<Swatch> newLegend = new ArrayList<>();
    for (int step = 0; step <= 4; step++) {
      double tickValue = colourMap.low() + (colourMap.high() - colourMap.low()) * step / 4;
      newLegend.add(
          new Swatch(
              colourMap.mapValue(tickValue),
              BigDecimal.valueOf(tickValue).stripTrailingZeros().toPlainString()));
    }
    return withPanes(List.of(createColouredPane(title, getLabels(), colours)), newLegend);
  }
}
