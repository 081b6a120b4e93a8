package cuspid.render;

import cuspid.data.Bite;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Mesh;
import cuspid.data.Photo;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.geometry.MeshOperations;
import cuspid.geometry.PrincipalAxes;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Renders previews of port values. Images rendered with the same camera are comparable. */
public final class PreviewRenderer {
  /** A width in pixels at which fissures and tooth numbers are legible. */
  public static final int DEFAULT_WIDTH = 640;

  /** Geometry further than this from the centre of the crowns is a scan artefact. */
  private static final double MAX_ARCH_RADIUS_MM = 70;

  private static final int CROPS_PER_ROW = 4;

  /** The comparison of a face's predicted label with the ground truth. */
  public enum LabelErrorType {
    MATCH(0xc3cad1, "agreed"),
    FALSE_NEGATIVE(0x0072b2, "missed"),
    FALSE_POSITIVE(0xf0c000, "extra"),
    WRONG_NUMBER(0xc2352b, "other number");

    private final int rgb;
    private final String description;

    LabelErrorType(int rgb, String description) {
      this.rgb = rgb;
      this.description = description;
    }

    public int getRgb() {
      return rgb;
    }

    public String getDescription() {
      return description;
    }

    /** Returns the colour of a face with the given {@code label} and {@code groundTruth}. */
    public static int getColour(int label, int groundTruth) {
      if (label == groundTruth) {
        return label == Fdi.GINGIVA ? ColourPalette.GINGIVA : MATCH.rgb;
      }
      if (label == Fdi.GINGIVA) {
        return FALSE_NEGATIVE.rgb;
      }
      return groundTruth == Fdi.GINGIVA ? FALSE_POSITIVE.rgb : WRONG_NUMBER.rgb;
    }
  }

  private PreviewRenderer() {}

  /**
   * Renders the default preview of {@code value}; empty for an unsupported type. Photographs and
   * slices keep their native size.
   *
   * @param archFrame estimates the pose of labels whose scan has none
   */
  public static Optional<RgbImage> renderPreview(
      Object value, int width, Function<ToothLabels, Pose> archFrame) {
    return switch (value) {
      case Mesh mesh -> renderPreview(Scan.of(mesh), width, archFrame);
      case Scan scan -> Optional.of(renderScan(scan, createCamera(scan, width)));
      case ToothBoxes boxes -> Optional.of(renderBoxes(boxes, createCamera(boxes.scan(), width)));
      case ToothLabels labels ->
          Optional.of(renderLabels(labels, createCamera(labels, width, archFrame)));
      case Bite bite -> {
        Mesh bothJaws =
            MeshOperations.concatenate(bite.getMesh(Jaw.UPPER), bite.getMesh(Jaw.LOWER));
        OrthographicCamera frontCamera =
            OrthographicCamera.fitToMesh(
                bothJaws,
                DentalView.FRONT.getCameraPose(Pose.IDENTITY, Jaw.LOWER),
                width,
                width * 7 / 8);
        yield Optional.of(renderScan(Scan.of(bothJaws), frontCamera));
      }
      case Photo photo -> Optional.of(RgbImage.of(photo));
      case Volume volume ->
          Optional.of(new VolumeSlicer(volume.grid(), volume.values(), null).renderMiddleSlice());
      case LabelMap map ->
          Optional.of(new VolumeSlicer(map.grid(), null, map.labels()).renderMiddleSlice());
      default -> Optional.empty();
    };
  }

  /** Returns the occlusal view of {@code mesh} in the arch frame {@code archPose}. */
  public static OrthographicCamera createOcclusalCamera(
      Mesh mesh, Pose archPose, Jaw jaw, int width) {
    return OrthographicCamera.fitToMesh(
        mesh,
        DentalView.OCCLUSAL.getCameraPose(archPose, jaw),
        width,
        computeHeight(width),
        MAX_ARCH_RADIUS_MM);
  }

  /**
   * Returns the occlusal view of an oriented scan; otherwise the view along the minor principal
   * axis, from the side that the normals face.
   */
  public static OrthographicCamera createCamera(Scan scan, int width) {
    Mesh mesh = scan.mesh();
    if (scan.pose() != null) {
      return createOcclusalCamera(
          mesh, scan.requirePose(), scan.jaw() == null ? Jaw.UPPER : scan.requireJaw(), width);
    }
    float[] areas = mesh.faceAreas();
    double area = IntStream.range(0, areas.length).mapToDouble(face -> areas[face]).sum();
    if (!(area > 0 && Double.isFinite(area))) {
      return OrthographicCamera.fitToMesh(mesh, Pose.IDENTITY, width, computeHeight(width));
    }
    PrincipalAxes axes = PrincipalAxes.of(mesh.faceCentres(), areas);
    Vec3 minorAxis = axes.axes().getLast();
    double normalProjection =
        IntStream.range(0, mesh.faceCount())
            .mapToDouble(f -> mesh.areaVector(f).dot(minorAxis))
            .sum();
    Pose view =
        Pose.of(
            axes.centroid(), axes.axes().get(1), minorAxis.times(normalProjection < 0 ? -1 : 1), 1);
    return OrthographicCamera.fitToMesh(mesh, view, width, computeHeight(width));
  }

  /**
   * Returns the occlusal view of {@code labels}, using the scan's pose or else {@code archFrame}.
   */
  public static OrthographicCamera createCamera(
      ToothLabels labels, int width, Function<ToothLabels, Pose> archFrame) {
    Scan scan = labels.scan();
    if (scan.pose() == null && labels.teeth().isEmpty()) {
      return createCamera(scan, width);
    }
    Pose archPose = scan.pose() == null ? archFrame.apply(labels) : scan.requirePose();
    return createOcclusalCamera(scan.mesh(), archPose, labels.jaw(), width);
  }

  public static RgbImage renderScan(Scan scan, OrthographicCamera camera) {
    return MeshScene.of(scan.mesh(), ColourPalette.UNLABELLED_SCAN).renderImage(camera);
  }

  /** Renders numbered bounding boxes on the scan; {@code camera} must have the occlusal view. */
  public static RgbImage renderBoxes(ToothBoxes boxes, OrthographicCamera camera) {
    RgbImage image = renderScan(boxes.scan(), camera);
    Pose archPose = boxes.scan().requirePose();
    for (ToothBox box : boxes.boxes()) {
      double[] path = new double[10];
      for (int corner = 0; corner < 5; corner++) {
        double x = corner == 1 || corner == 2 ? box.xMax() : box.xMin();
        double y = corner == 2 || corner == 3 ? box.yMax() : box.yMin();
        Vec3 position = camera.projectToPixels(archPose.applyInverse(new Vec3(x, y, 0)));
        path[2 * corner] = position.x();
        path[2 * corner + 1] = position.y();
      }
      image.drawPolyline(ColourPalette.getToothColour(box.fdi()), computeFontSize(image) / 4, path);
    }
    for (ToothBox box : boxes.boxes()) {
      Vec3 position =
          camera.projectToPixels(
              archPose.applyInverse(new Vec3(box.getCentreX(), box.getCentreY(), 0)));
      image.drawLabel(
          Integer.toString(box.fdi()), position.x(), position.y(), computeFontSize(image));
    }
    return image;
  }

  /** Renders the crop of each bounding box, in arch order. */
  public static RgbImage renderCrops(ToothBoxes boxes, int width) {
    Mesh upright = boxes.scan().upright();
    float[] centres = upright.faceCentres();
    List<RgbImage> crops =
        boxes.boxes().stream()
            .map(box -> renderCrop(upright, centres, box, width / CROPS_PER_ROW))
            .toList();
    return RgbImage.createMontage(crops, CROPS_PER_ROW);
  }

  /** Renders each tooth in its colour, with its FDI number. */
  public static RgbImage renderLabels(ToothLabels labels, OrthographicCamera camera) {
    return renderWithToothNumbers(labels, ColourPalette.getToothColours(labels.faces()), camera);
  }

  /** Renders the per-face confidence of the tooth class; empty if {@code labels} has none. */
  public static Optional<RgbImage> renderConfidence(ToothLabels labels, OrthographicCamera camera) {
    byte[] confidence = labels.certainty();
    if (confidence == null) {
      return Optional.empty();
    }
    ColourMap map = ColourMap.createViridis(0, 1);
    int[] colours =
        IntStream.range(0, confidence.length)
            .map(f -> map.mapValue(confidence[f] / 127.0))
            .toArray();
    return Optional.of(
        map.withLegend(renderWithToothNumbers(labels, colours, camera), "tooth confidence"));
  }

  /**
   * Renders the mesh with per-face {@code colours}, and each FDI number at the centroid of the
   * tooth's visible pixels.
   */
  public static RgbImage renderWithToothNumbers(
      ToothLabels labels, int[] colours, OrthographicCamera camera) {
    MeshScene scene = MeshScene.of(labels.scan().mesh(), colours);
    FaceIdBuffer raster = scene.rasterizeSupersampled(camera);
    RgbImage image = new DeferredShader(scene, raster, ColourPalette.BACKGROUND).renderImage();
    raster
        .computeToothCentroids(labels.faces())
        .forEach((fdi, position) ->
            image.drawLabel(
                formatToothNumber(labels, fdi),
                position.x() / 2,
                position.y() / 2,
                computeFontSize(image)));
    return image;
  }

  /** Appends a question mark if the confidence is below 0.5. */
  private static String formatToothNumber(ToothLabels labels, int fdi) {
    boolean lowConfidence = labels.tooth(fdi).filter(tooth -> tooth.confidence() < 0.5).isPresent();
    return fdi + (lowConfidence ? "?" : "");
  }

  private static RgbImage renderCrop(Mesh upright, float[] centres, ToothBox box, int size) {
    int[] faceIndices =
        IntStream.range(0, upright.faceCount())
            .filter(f -> Math.abs(centres[3 * f] - box.getCentreX()) <= box.getWidth() / 2)
            .filter(f -> Math.abs(centres[3 * f + 1] - box.getCentreY()) <= box.getHeight() / 2)
            .toArray();
    Mesh submesh = MeshOperations.extractSubmesh(upright, faceIndices);
    Vec3 outwards =
        box.getCentreX() == 0 && box.getCentreY() == 0
            ? Vec3.Y
            : new Vec3(box.getCentreX(), box.getCentreY(), 0).unit();
    Pose view = Pose.of(Vec3.ZERO, Vec3.Z, outwards.plus(Vec3.Z.times(1.6)), 1);
    RgbImage image =
        MeshScene.of(submesh, ColourPalette.UNLABELLED_SCAN)
            .renderImage(OrthographicCamera.fitToMesh(submesh, view, size, size));
    double fontSize = computeFontSize(image);
    image.drawLabel(Integer.toString(box.fdi()), 1.6 * fontSize, 1.2 * fontSize, fontSize);
    return image;
  }

  private static int computeHeight(int width) {
    return width * 7 / 8;
  }

  private static double computeFontSize(RgbImage image) {
    return Math.max(8, image.getWidth() / 54.0);
  }
}
