package cuspid.occlusion.report;

import cuspid.data.Block;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.dental.bite.LinearMeasurement;
import cuspid.dental.bite.StudyModelAnalysis;
import cuspid.dental.bite.StudyModelAnalysis.BiteDistance;
import cuspid.render.ColourPalette;
import cuspid.render.OrthographicCamera;
import cuspid.render.RgbImage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws the inter-arch measurements on the jaws in occlusion. */
record SideViews(StudyCastRenderer renderer, StudyModelAnalysis studyModel) {
  private static final int PLANE_COLOUR = 0x8a94a0;
  private static final List<Block.Swatch> LEGEND =
      List.of(
          new Block.Swatch(AnnotationCanvas.UPPER_COLOUR, "upper jaw"),
          new Block.Swatch(AnnotationCanvas.LOWER_COLOUR, "lower jaw"),
          new Block.Swatch(PLANE_COLOUR, "occlusal plane"));

  Block.Gallery createBuccalGallery() {
    String molarCaption = ": the upper first molar's mesiobuccal cusp against the lower's groove.";
    String canineCaption = ": the upper canine's tip against the lower's distal contact.";
    return new Block.Gallery(
        "Molars and canines",
        Stream.<Supplier<Block.Image>>of(
                () ->
                    drawBuccalView(BiteDistance.MOLAR_RIGHT, 1, "molar")
                        .toImageBlock("Right" + molarCaption),
                () ->
                    drawBuccalView(BiteDistance.MOLAR_LEFT, -1, "molar")
                        .toImageBlock("Left" + molarCaption),
                () ->
                    drawBuccalView(BiteDistance.CANINE_RIGHT, 1, "canine")
                        .toImageBlock("Right" + canineCaption),
                () ->
                    drawBuccalView(BiteDistance.CANINE_LEFT, -1, "canine")
                        .toImageBlock("Left" + canineCaption))
            .parallel()
            .map(Supplier::get)
            .toList(),
        LEGEND);
  }

  Block.Gallery createIncisorGallery() {
    List<Block.Image> images = new ArrayList<>();
    findMeasurement(BiteDistance.OVERJET)
        .map(measurement -> drawSagittalSection(measurement, Vec3.Z.times(-6), "overjet"))
        .map(canvas ->
            canvas.toImageBlock("Overjet: a section through the most prominent upper edge."))
        .ifPresent(images::add);
    findMeasurement(BiteDistance.OVERBITE)
        .map(measurement -> drawSagittalSection(measurement, Vec3.Y.times(4), "overbite"))
        .map(canvas ->
            canvas.toImageBlock(
                "Overbite: the mean of the central incisors, on a section through one."))
        .ifPresent(images::add);
    AnnotationCanvas frontalView = renderer.renderSideView(Vec3.Y, Vec3.ZERO, 44);
    drawOcclusalPlane(frontalView);
    findMeasurement(BiteDistance.MIDLINE)
        .ifPresent(measurement -> {
          frontalView.drawLine(
              measurement.from(),
              measurement.from().plus(Vec3.Z.times(7)),
              AnnotationCanvas.UPPER_COLOUR,
              1.8);
          frontalView.drawDimension(
              measurement,
              AnnotationCanvas.UPPER_COLOUR,
              AnnotationCanvas.LOWER_COLOUR,
              Vec3.Z.times(-12),
              "midline");
        });
    images.add(frontalView.toImageBlock("Midline: the contacts of the central incisors."));
    return new Block.Gallery("Incisors", images, LEGEND);
  }

  /** The view is perpendicular to the arch, so that an offset is not foreshortened. */
  private AnnotationCanvas drawBuccalView(BiteDistance offset, int sign, String name) {
    Optional<LinearMeasurement> measurement = findMeasurement(offset);
    Vec3 mesial = measurement.map(LinearMeasurement::direction).orElse(new Vec3(-0.3 * sign, 1, 0));
    Vec3 centre = measurement.map(LinearMeasurement::from).orElse(new Vec3(20 * sign, 0, 0));
    AnnotationCanvas canvas =
        renderer.renderSideView(
            mesial.cross(Vec3.Z).times(sign), centre, measurement.isEmpty() ? 56 : 36);
    drawOcclusalPlane(canvas);
    measurement.ifPresent(value ->
        canvas.drawDimension(
            value,
            AnnotationCanvas.LOWER_COLOUR,
            AnnotationCanvas.UPPER_COLOUR,
            Vec3.Z.times(-9),
            name));
    return canvas;
  }

  /**
   * The contour of both jaws in the sagittal plane through a measurement's start, seen from the
   * right.
   */
  private AnnotationCanvas drawSagittalSection(
      LinearMeasurement measurement, Vec3 labelOffset, String name) {
    OrthographicCamera camera =
        StudyCastRenderer.createHorizontalCamera(
            Vec3.X, measurement.from().plus(measurement.to()).times(0.5), 32);
    var canvas =
        new AnnotationCanvas(
            camera, new RgbImage(camera.width(), camera.height(), ColourPalette.BACKGROUND));
    drawOcclusalPlane(canvas);
    for (Jaw jaw : Jaw.values()) {
      drawContour(
          canvas,
          renderer.getMesh(jaw),
          measurement.from().x(),
          jaw == Jaw.UPPER ? AnnotationCanvas.UPPER_COLOUR : AnnotationCanvas.LOWER_COLOUR);
    }
    canvas.drawDimension(
        measurement,
        AnnotationCanvas.UPPER_COLOUR,
        AnnotationCanvas.LOWER_COLOUR,
        labelOffset,
        name);
    return canvas;
  }

  private static void drawContour(AnnotationCanvas canvas, Mesh mesh, double x, int rgb) {
    List<Vec3> crossings = new ArrayList<>();
    for (int face = 0; face < mesh.faceCount(); face++) {
      for (int corner = 0; corner < 3; corner++) {
        double from = mesh.vertices()[3 * mesh.faces()[3 * face + corner]] - x;
        double to = mesh.vertices()[3 * mesh.faces()[3 * face + (corner + 1) % 3]] - x;
        if (from < 0 != to < 0) {
          Vec3 start = mesh.corner(face, corner);
          Vec3 edge = mesh.corner(face, (corner + 1) % 3).minus(start);
          crossings.add(start.plus(edge.times(from / (from - to))));
        }
      }
    }
    for (int i = 0; i + 1 < crossings.size(); i += 2) {
      canvas.drawLine(crossings.get(i), crossings.get(i + 1), rgb, 2.6);
    }
  }

  private static void drawOcclusalPlane(AnnotationCanvas canvas) {
    double row = canvas.camera().projectToPixels(Vec3.ZERO).y();
    canvas.image().drawPolyline(PLANE_COLOUR, 1, 0, row, canvas.camera().width(), row);
  }

  private Optional<LinearMeasurement> findMeasurement(BiteDistance distance) {
    return Optional.ofNullable(studyModel.distances().get(distance));
  }
}
