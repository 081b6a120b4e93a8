package cuspid.occlusion.report;

import cuspid.data.Block;
import cuspid.data.ContactMap;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Vec3;
import cuspid.dental.bite.LinearMeasurement;
import cuspid.dental.bite.StudyModelAnalysis;
import cuspid.dental.bite.StudyModelAnalysis.BiteDistance;
import cuspid.occlusion.BiteAnalysis;
import cuspid.render.ColourMap;
import cuspid.render.ColourPalette;
import cuspid.render.OrthographicCamera;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Draws landmarks, widths and contacts on the occlusal view of each arch. */
final class OcclusalViews {
  private static final int HEIGHT = 560;
  private static final double SMALL_TEXT_SIZE = 11;
  private static final int CONTACT_COLOUR = 0x0072b2;
  private static final int BUCCAL_COLOUR = 0xd02020;
  private static final int LINGUAL_COLOUR = 0x8a3fb0;
  private static final int GROOVE_COLOUR = 0x009e50;
  private static final int PENETRATION_COLOUR = 0x7a0060;
  private static final ColourMap GAP_COLOUR_MAP =
      ColourMap.createOcclusalClearance(ContactMap.MAX_DISTANCE);

  private final StudyCastRenderer renderer;
  private final Landmarks landmarks;
  private final StudyModelAnalysis studyModel;
  private final Map<Jaw, AnnotationCanvas> baseCanvases = new ConcurrentHashMap<>();

  OcclusalViews(StudyCastRenderer renderer, BiteAnalysis analysis) {
    this.renderer = renderer;
    landmarks = analysis.landmarks();
    studyModel = analysis.studyModel();
  }

  Block.Gallery createLandmarkGallery() {
    return new Block.Gallery(
        "Landmarks",
        drawBothJaws(this::drawLandmarks),
        List.of(
            new Block.Swatch(BUCCAL_COLOUR, "edge, tip or buccal cusp"),
            new Block.Swatch(GROOVE_COLOUR, "buccal groove"),
            new Block.Swatch(LINGUAL_COLOUR, "lingual cusp"),
            new Block.Swatch(CONTACT_COLOUR, "contact point")));
  }

  Block.Gallery createWidthGallery() {
    return new Block.Gallery(
        "Tooth and arch widths, in mm", drawBothJaws(this::drawWidths), List.of());
  }

  Block.Gallery createAlignmentGallery() {
    List<Block.Image> images = new ArrayList<>(List.of(drawBuccalOverjet()));
    if (!studyModel.littleDisplacements().isEmpty()) {
      images.add(drawLittleIndex());
    }
    return new Block.Gallery(
        "Crossbite and irregularity, in mm",
        images,
        List.of(
            new Block.Swatch(AnnotationCanvas.UPPER_COLOUR, "upper buccal cusp, or contact point"),
            new Block.Swatch(BUCCAL_COLOUR, "upper buccal cusp in crossbite or scissor bite"),
            new Block.Swatch(AnnotationCanvas.LOWER_COLOUR, "line of the lower buccal cusps")));
  }

  Block.Gallery createContactGallery(ContactMap contacts) {
    return new Block.Gallery(
        "Contact map",
        drawBothJaws(jaw -> drawContacts(jaw, contacts)),
        List.of(new Block.Swatch(PENETRATION_COLOUR, "interpenetration of the scans")));
  }

  private Block.Image drawLandmarks(Jaw jaw) {
    AnnotationCanvas canvas = createCanvas(jaw);
    for (Landmarks.Crown tooth : landmarks.teeth()) {
      if (Fdi.jaw(tooth.fdi()) == jaw) {
        tooth
            .points()
            .forEach((landmark, position) ->
                drawLandmark(canvas, landmark, studyModel.frame().apply(position)));
      }
    }
    studyModel
        .widths()
        .forEach((fdi, width) -> {
          if (Fdi.jaw(fdi) == jaw) {
            canvas.drawLabel(
                getLabelPosition(width, getLabelOffset(fdi)), fdi.toString(), SMALL_TEXT_SIZE);
          }
        });
    return canvas.toImageBlock(getCaption(jaw));
  }

  private static void drawLandmark(AnnotationCanvas canvas, Landmark landmark, Vec3 position) {
    switch (landmark.getCategory()) {
      case CONTACT_POINT -> canvas.drawPoint(position, CONTACT_COLOUR);
      case BUCCAL_CUSP -> canvas.drawPoint(position, BUCCAL_COLOUR);
      case LINGUAL_CUSP -> canvas.drawPoint(position, LINGUAL_COLOUR);
      case GROOVE -> canvas.drawPoint(position, GROOVE_COLOUR);
      case FACIAL_AXIS, OTHER -> {}
    }
  }

  private Block.Image drawWidths(Jaw jaw) {
    AnnotationCanvas canvas = createCanvas(jaw);
    for (BiteDistance distance :
        jaw == Jaw.UPPER
            ? List.of(BiteDistance.UPPER_INTERCANINE, BiteDistance.UPPER_INTERMOLAR)
            : List.of(BiteDistance.LOWER_INTERCANINE, BiteDistance.LOWER_INTERMOLAR)) {
      LinearMeasurement measurement = studyModel.distances().get(distance);
      if (measurement != null) {
        canvas.drawRuler(measurement, AnnotationCanvas.TEXT_SIZE);
      }
    }
    studyModel
        .widths()
        .forEach((fdi, width) -> {
          if (Fdi.jaw(fdi) == jaw) {
            canvas.drawLine(
                width.from(),
                width.to(),
                Fdi.position(fdi) % 2 == 0 ? CONTACT_COLOUR : GROOVE_COLOUR,
                2.4);
            canvas.drawLabel(
                getLabelPosition(width, getLabelOffset(fdi)),
                AnnotationCanvas.formatNumber(width.getMillimetres()),
                SMALL_TEXT_SIZE);
          }
        });
    return canvas.toImageBlock(getCaption(jaw));
  }

  private Block.Image drawBuccalOverjet() {
    AnnotationCanvas canvas = createCanvas(Jaw.LOWER);
    studyModel
        .buccalCusps()
        .forEach((fdi, measurement) -> {
          boolean abnormal =
              studyModel.measures().crossbite().contains(fdi)
                  || studyModel.measures().scissorBite().contains(fdi);
          canvas.drawLine(measurement.from(), measurement.to(), ColourPalette.FOREGROUND, 1.6);
          canvas.drawPoint(measurement.from(), AnnotationCanvas.LOWER_COLOUR);
          canvas.drawPoint(
              measurement.to(), abnormal ? BUCCAL_COLOUR : AnnotationCanvas.UPPER_COLOUR);
          canvas.drawLabel(
              measurement.from().minus(Vec3.X.times(Math.copySign(11, measurement.from().x()))),
              fdi + ": " + AnnotationCanvas.formatNumber(measurement.getMillimetres()),
              SMALL_TEXT_SIZE);
        });
    return canvas.toImageBlock(
        "The upper buccal cusps over the lower arch, each with its buccal overjet.");
  }

  private Block.Image drawLittleIndex() {
    OrthographicCamera camera =
        renderer.createOcclusalCamera(
            Jaw.LOWER, f -> f != Fdi.GINGIVA && Fdi.isAnterior(f), HEIGHT);
    AnnotationCanvas canvas =
        renderer.renderJaw(Jaw.LOWER, renderer.getFaceColours(Jaw.LOWER), camera);
    for (LinearMeasurement displacement : studyModel.littleDisplacements()) {
      canvas.drawLine(displacement.from(), displacement.to(), ColourPalette.FOREGROUND, 3);
      canvas.drawPoint(displacement.from(), AnnotationCanvas.UPPER_COLOUR);
      canvas.drawPoint(displacement.to(), AnnotationCanvas.UPPER_COLOUR);
      canvas.drawLabel(
          getLabelPosition(displacement, 4),
          AnnotationCanvas.formatNumber(displacement.getMillimetres()),
          AnnotationCanvas.TEXT_SIZE);
    }
    return canvas.toImageBlock(
        "The five contact point displacements of Little's irregularity index.");
  }

  private Block.Image drawContacts(Jaw jaw, ContactMap contacts) {
    int[] colours = renderer.getFaceColours(jaw);
    float[] gaps = contacts.getDistances(jaw);
    for (int face = 0; face < colours.length; face++) {
      if (gaps[face] < -contacts.touching()) {
        colours[face] = PENETRATION_COLOUR;
      } else if (!Float.isNaN(gaps[face])) {
        colours[face] = GAP_COLOUR_MAP.mapValue(gaps[face]);
      } else if (colours[face] != ColourPalette.GINGIVA) {
        colours[face] = ColourPalette.BACKGROUND;
      }
    }
    AnnotationCanvas canvas = renderer.renderJaw(jaw, colours, createCanvas(jaw).camera());
    return new Block.Image(
        getCaption(jaw),
        GAP_COLOUR_MAP.withLegend(canvas.image(), "mm from the opposing jaw").toPng());
  }

  private AnnotationCanvas createCanvas(Jaw jaw) {
    return baseCanvases
        .computeIfAbsent(
            jaw,
            _ ->
                renderer.renderJaw(
                    jaw,
                    renderer.getFaceColours(jaw),
                    renderer.createOcclusalCamera(jaw, Fdi::isTooth, HEIGHT)))
        .copy();
  }

  private static double getLabelOffset(int fdi) {
    return Fdi.type(fdi) <= 2 ? 4.5 : Fdi.type(fdi) <= 5 ? 7 : 8.5;
  }

  /** A label position outside the arch. Posterior to the origin, the offset is purely lateral. */
  private static Vec3 getLabelPosition(LinearMeasurement measurement, double offsetMm) {
    Vec3 midpoint = measurement.from().plus(measurement.to()).times(0.5);
    return midpoint.plus(
        new Vec3(midpoint.x(), Math.max(0, midpoint.y()), 0).unit().times(offsetMm));
  }

  private static List<Block.Image> drawBothJaws(Function<Jaw, Block.Image> view) {
    return Stream.of(Jaw.values()).parallel().map(view).toList();
  }

  private static String getCaption(Jaw jaw) {
    return (jaw == Jaw.UPPER ? "Upper" : "Lower") + " arch; the patient's right is on the left.";
  }
}
