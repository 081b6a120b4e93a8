package cuspid.simulate.anatomy;

import cuspid.geometry.BlurFilters;

/** A scalar field on a grid over the occlusal plane, large enough for any jaw. */
final class OcclusalPlaneField {
  static final double CELL_SIZE_MM = 0.5;
  static final int COLUMNS = 220;
  static final int ROWS = 216;
  private static final double MIN_X = -55;
  private static final double MIN_Y = -58;

  final float[] values = new float[COLUMNS * ROWS];

  static double getCellX(int cell) {
    return MIN_X + cell % COLUMNS * CELL_SIZE_MM;
  }

  static double getCellY(int cell) {
    int row = cell / COLUMNS;
    return MIN_Y + row * CELL_SIZE_MM;
  }

  /** Bilinear interpolation, clamped at the grid's border. */
  double sampleBilinear(double x, double y) {
    double u = Math.clamp((x - MIN_X) / CELL_SIZE_MM, 0, COLUMNS - 1.001);
    double v = Math.clamp((y - MIN_Y) / CELL_SIZE_MM, 0, ROWS - 1.001);
    int index = (int) v * COLUMNS + (int) u;
    double fractionX = u - (int) u;
    return SdfMath.lerp(
        SdfMath.lerp(values[index], values[index + 1], fractionX),
        SdfMath.lerp(values[index + COLUMNS], values[index + COLUMNS + 1], fractionX),
        v - (int) v);
  }

  /** Returns a copy blurred with a radius of about {@code radiusMm}. */
  OcclusalPlaneField applyBlur(double radiusMm) {
    OcclusalPlaneField blurred = new OcclusalPlaneField();
    System.arraycopy(values, 0, blurred.values, 0, values.length);
    BlurFilters.applyBoxBlur(
        blurred.values, COLUMNS, ROWS, (int) Math.round(radiusMm / CELL_SIZE_MM));
    return blurred;
  }
}
