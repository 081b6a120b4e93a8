package cuspid.io.labels;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.io.mesh.MeshArray;
import java.util.Optional;

/** The face colours that encode labels in 3D-IOSSeg (Li et al., Comput Biol Med 168:107821). */
final class IosSegPalette {
  /** Indexed by jaw: gingiva, teeth 1 to 8 of the first quadrant, then those of the second. */
  private static final int[][] COLOURS = {
    {
      0xffffff, 0xff0000, 0x0000ff, 0x00ff00, 0xffff00, 0x00ffff, 0xff00ff, 0x1e90ff, 0x00ff7f,
      0x7fff00, 0xfff68f, 0x3cb371, 0xff6a6a, 0x836fff, 0xffd39b, 0xff6347, 0x9b30ff
    },
    {
      0xffffff, 0xff3030, 0x00bfff, 0xffa500, 0xcaff70, 0xc8ffff, 0xffe4ff, 0xff9bff, 0xff4500,
      0x8b0000, 0x90ee90, 0x008b8b, 0x00008b, 0x8b008b, 0xff69b4, 0xe6e6fa, 0xffe4b5
    }
  };

  /** A few faces in the data set do not match the palette; in a natural-colour scan, none does. */
  private static final double MIN_PALETTE_MATCH_FRACTION = 0.9;

  private IosSegPalette() {}

  /** Returns the FDI number of each face; empty if {@code colours} do not match the palette. */
  static Optional<byte[]> decodeLabels(MeshArray colours, int faceCount) {
    int maxToothFaceCount = 0;
    Optional<byte[]> bestLabels = Optional.empty();
    for (Jaw jaw : Jaw.values()) {
      int[] palette = COLOURS[jaw.ordinal()];
      byte[] labels = new byte[faceCount];
      int exactMatchCount = 0;
      int toothFaceCount = 0;
      for (int face = 0; face < faceCount; face++) {
        int rgb = colours.getRgb(face);
        int paletteIndex = findNearestColour(palette, rgb);
        if (palette[paletteIndex] == rgb) {
          exactMatchCount++;
          toothFaceCount += paletteIndex > 0 ? 1 : 0;
        }
        labels[face] =
            (byte)
                (paletteIndex == 0
                    ? Fdi.GINGIVA
                    : Fdi.at(jaw, paletteIndex <= 8 ? 8 - paletteIndex : paletteIndex - 1));
      }
      // A uniformly coloured mesh is not a labelled arch, even if its colour is a tooth's.
      if (toothFaceCount > maxToothFaceCount
          && toothFaceCount < exactMatchCount
          && exactMatchCount >= MIN_PALETTE_MATCH_FRACTION * faceCount) {
        maxToothFaceCount = toothFaceCount;
        bestLabels = Optional.of(labels);
      }
    }
    return bestLabels;
  }

  private static int findNearestColour(int[] palette, int rgb) {
    int bestIndex = 0;
    int minDistance = Integer.MAX_VALUE;
    for (int paletteIndex = 0; paletteIndex < palette.length && minDistance > 0; paletteIndex++) {
      int red = (palette[paletteIndex] >> 16) - (rgb >> 16);
      int green = (palette[paletteIndex] >> 8 & 0xff) - (rgb >> 8 & 0xff);
      int blue = (palette[paletteIndex] & 0xff) - (rgb & 0xff);
      int distance = red * red + green * green + blue * blue;
      if (distance < minDistance) {
        bestIndex = paletteIndex;
        minDistance = distance;
      }
    }
    return bestIndex;
  }
}
