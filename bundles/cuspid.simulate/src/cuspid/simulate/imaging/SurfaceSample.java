package cuspid.simulate.imaging;

import cuspid.data.Vec3;

/**
 * The surface at one pixel of a photograph, before shading.
 *
 * @param point in the camera's frame: x to the right, y up, z towards the lens, in millimetres
 * @param colour red, green and blue from 0 to 1, as sRGB
 * @param gloss the specular intensity
 */
record SurfaceSample(Vec3 point, Vec3 normal, Vec3 colour, double gloss) {
  static Vec3 unpackRgb(int rgb) {
    return new Vec3(rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff).times(1 / 255.0);
  }

  static Vec3 lerp(Vec3 from, Vec3 to, double fraction) {
    return from.plus(to.minus(from).times(fraction));
  }
}
