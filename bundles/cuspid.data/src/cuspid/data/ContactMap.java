package cuspid.data;

import java.util.Map;

/**
 * The signed distance from each crown to the opposing jaw, in millimetres.
 *
 * @param upper for each face; negative where the jaws interpenetrate, and NaN on gingiva and beyond
 *     {@link #MAX_DISTANCE}
 * @param touching the maximum distance of a face in contact
 * @param areas each tooth's contact area, in square millimetres
 */
public record ContactMap(
    float[] upper, float[] lower, double touching, Map<Integer, Double> areas) {
  public static final double MAX_DISTANCE = 2;

  public float[] getDistances(Jaw jaw) {
    return jaw == Jaw.UPPER ? upper : lower;
  }
}
