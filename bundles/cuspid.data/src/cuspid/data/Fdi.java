package cuspid.data;

/**
 * FDI tooth numbers: a quadrant (1 to 4, or 5 to 8 for primary teeth), then a type from 1 (central
 * incisor) to 8 (third molar).
 *
 * <p>An arch <em>position</em> counts the permanent teeth of either jaw from 0 to 15, from the
 * third molar on the -x side of the arch frame (see {@link Pose}) to the one on the +x side.
 */
public final class Fdi {
  /** The background label, for everything that is not a tooth. */
  public static final int GINGIVA = 0;

  /** An array of this length can be indexed by any label. */
  public static final int LIMIT = 86;

  public static final int POSITIONS = 16;

  private Fdi() {}

  public static boolean isTooth(int fdi) {
    int quadrant = fdi / 10;
    return quadrant >= 1 && quadrant <= 8 && type(fdi) >= 1 && type(fdi) <= (quadrant <= 4 ? 8 : 5);
  }

  public static boolean isPrimary(int fdi) {
    return fdi > 50;
  }

  /** Incisors and canines. */
  public static boolean isAnterior(int fdi) {
    return type(fdi) <= 3;
  }

  public static int type(int fdi) {
    return fdi % 10;
  }

  public static Jaw jaw(int fdi) {
    return getPermanentQuadrant(fdi) <= 2 ? Jaw.UPPER : Jaw.LOWER;
  }

  /** A tooth's arch position; a primary tooth has its successor's. */
  public static int position(int fdi) {
    return getPermanentQuadrant(fdi) % 2 == 1 ? 8 - type(fdi) : 7 + type(fdi);
  }

  /** The permanent tooth at an arch position. */
  public static int at(Jaw jaw, int position) {
    return (jaw == Jaw.UPPER ? 10 : 30) + (position < 8 ? 0 : 10) + typeAt(position);
  }

  public static int typeAt(int position) {
    return position < 8 ? 8 - position : position - 7;
  }

  /** Returns the contralateral tooth, or {@link #GINGIVA} for gingiva. */
  public static int getContralateral(int fdi) {
    return fdi == GINGIVA ? fdi : fdi + (fdi / 10 % 2 == 1 ? 10 : -10);
  }

  private static int getPermanentQuadrant(int fdi) {
    return (fdi / 10 - 1) % 4 + 1;
  }
}
