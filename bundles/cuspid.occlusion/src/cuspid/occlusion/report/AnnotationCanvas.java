package cuspid.occlusion.report;

import cuspid.data.Block;
import cuspid.data.Vec3;
import cuspid.dental.bite.LinearMeasurement;
import cuspid.findings.ReportFormat;
import cuspid.render.ColourPalette;
import cuspid.render.OrthographicCamera;
import cuspid.render.RgbImage;

/** A rendered image of teeth, annotated in millimetres of the occlusal frame. */
record AnnotationCanvas(OrthographicCamera camera, RgbImage image) {
  static final int UPPER_COLOUR = 0x0060a8;
  static final int LOWER_COLOUR = 0xd04a00;
  static final double TEXT_SIZE = 16;

  AnnotationCanvas copy() {
    return new AnnotationCanvas(camera, image.padBottom(0));
  }

  Block.Image toImageBlock(String caption) {
    return new Block.Image(caption, image.toPng());
  }

  void drawLine(Vec3 from, Vec3 to, int rgb, double thickness) {
    Vec3 start = camera.projectToPixels(from);
    Vec3 end = camera.projectToPixels(to);
    image.drawPolyline(rgb, thickness, start.x(), start.y(), end.x(), end.y());
  }

  void drawPoint(Vec3 position, int rgb) {
    drawLine(position, position, ColourPalette.BACKGROUND, 8.5);
    drawLine(position, position, rgb, 6);
  }

  void drawLabel(Vec3 position, String text, double size) {
    Vec3 projected = camera.projectToPixels(position);
    double halfWidth = RgbImage.measureTextWidth(text, size) / 2 + size;
    image.drawLabel(
        text,
        Math.clamp(projected.x(), halfWidth, camera.width() - halfWidth),
        Math.clamp(projected.y(), size, camera.height() - size),
        size);
  }

  /** Draws a line between a measurement's endpoints, labelled with its length. */
  void drawRuler(LinearMeasurement measurement, double size) {
    drawLine(measurement.from(), measurement.to(), ColourPalette.FOREGROUND, 1.6);
    drawPoint(measurement.from(), ColourPalette.FOREGROUND);
    drawPoint(measurement.to(), ColourPalette.FOREGROUND);
    drawLabel(
        measurement.from().plus(measurement.to()).times(0.5),
        formatNumber(measurement.getMillimetres()),
        size);
  }

  /**
   * Draws a dimension line with extension lines, as in a technical drawing.
   *
   * @param labelOffset the offset of the dimension line, perpendicular to the measurement's
   *     direction
   */
  void drawDimension(
      LinearMeasurement measurement, int fromRgb, int toRgb, Vec3 labelOffset, String name) {
    Vec3 start = measurement.from().plus(labelOffset);
    Vec3 end = start.plus(measurement.direction().times(measurement.getMillimetres()));
    Vec3 extension = labelOffset.unit().times(8 * camera.pixelSize());
    drawLine(measurement.from(), start.plus(extension), fromRgb, 1.8);
    drawLine(measurement.to(), end.plus(extension), toRgb, 1.8);
    drawLine(start, end, ColourPalette.FOREGROUND, 3);
    drawPoint(measurement.from(), fromRgb);
    drawPoint(measurement.to(), toRgb);
    String text = name + " " + formatNumber(measurement.getMillimetres()) + " mm";
    double horizontalComponent = Math.abs(camera.pose().rotate(labelOffset.unit()).x());
    double labelClearance =
        3 + horizontalComponent * RgbImage.measureTextWidth(text, TEXT_SIZE) / 16;
    drawLabel(start.plus(end).times(0.5).plus(extension.times(labelClearance)), text, TEXT_SIZE);
  }

  /** The stroke font has a hyphen but no minus sign. */
  static String formatNumber(double mm) {
    return ReportFormat.formatNumber(mm, 1).replace('−', '-');
  }
}
