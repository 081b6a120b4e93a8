package cuspid.render;

import cuspid.data.Fdi;

/** The colours of teeth and annotations, as 0xRRGGBB. */
public final class ColourPalette {
  public static final int BACKGROUND = 0xffffff;
  public static final int FOREGROUND = 0x1c2430;
  public static final int GINGIVA = 0xe8dcd8;

  /** The colour of a scan without labels. */
  public static final int UNLABELLED_SCAN = 0xe9e1d0;

  /**
   * The Okabe-Ito palette plus a violet, repeated along the arch. The order keeps adjacent teeth,
   * also across a missing tooth, distinguishable with each type of colour vision deficiency.
   */
  private static final int[] TOOTH_COLOURS = {
    0x0072b2, 0xe69f00, 0x009e73, 0x53368f, 0xcc79a7, 0xf0e442, 0x56b4e9, 0xd55e00
  };

  private ColourPalette() {}

  /** Returns the colour of a label. A primary tooth has the colour of its successor. */
  public static int getToothColour(int fdi) {
    return fdi == Fdi.GINGIVA ? GINGIVA : TOOTH_COLOURS[Fdi.position(fdi) % TOOTH_COLOURS.length];
  }

  /** Returns the colour of each label. */
  public static int[] getToothColours(byte[] labels) {
    int[] colours = new int[labels.length];
    for (int i = 0; i < colours.length; i++) {
      colours[i] = getToothColour(labels[i]);
    }
    return colours;
  }

  /** Interpolates linearly between two colours; {@code fraction} is from 0 to 1. */
  public static int interpolateColour(int from, int to, double fraction) {
    int rgb = 0;
    for (int shift = 0; shift <= 16; shift += 8) {
      int start = from >> shift & 0xff;
      rgb |= (int) (start + fraction * ((to >> shift & 0xff) - start) + 0.5) << shift;
    }
    return rgb;
  }
}
