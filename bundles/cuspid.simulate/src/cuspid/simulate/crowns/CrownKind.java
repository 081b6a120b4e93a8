package cuspid.simulate.crowns;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Vec3;

/**
 * One of the fourteen kinds of crown, from the upper central incisor to the lower second molar.
 * Left and right are mirror images, and third molars take the second molars' shape.
 */
public record CrownKind(int index) {
  static final int COUNT = 14;

  /** The typical labial or buccal inclination of the long axis, in degrees. */
  private static final double[] INCLINATIONS = {
    26, 24, 14, 4, 4, 6, 10, 18, 16, 8, -4, -9, -14, -18
  };

  public static CrownKind of(int fdi) {
    return new CrownKind((Fdi.jaw(fdi) == Jaw.UPPER ? 0 : 7) + Math.min(7, Fdi.type(fdi)) - 1);
  }

  public int getToothType() {
    return index % 7 + 1;
  }

  /** The typical inclination, in radians. */
  public double getInclination() {
    return Math.toRadians(INCLINATIONS[index]);
  }

  /** The occlusal plane's normal, in the frame of a crown at its typical inclination. */
  public Vec3 getOcclusalNormal() {
    return new Vec3(0, -Math.sin(getInclination()), Math.cos(getInclination()));
  }
}
