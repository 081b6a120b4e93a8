package cuspid.render;

import cuspid.data.Pose;
import cuspid.data.Vec3;

/**
 * Shades a 2 by 2 supersampled face buffer with a key light, a headlight and screen-space ambient
 * occlusion.
 */
final class DeferredShader {
  private static final Vec3 KEY_LIGHT_DIRECTION = new Vec3(-0.4, 0.55, 0.73).unit();
  private static final Vec3 HALF_VECTOR = KEY_LIGHT_DIRECTION.plus(Vec3.Z).unit();
  private static final float AMBIENT = 0.30f;
  private static final float HEAD_LIGHT = 0.36f;
  private static final float KEY_LIGHT = 0.44f;
  private static final float SPECULAR_INTENSITY = 34;

  /**
   * Flat shading is used where the cosine between the interpolated normal and the face normal is
   * below this value.
   */
  private static final float CREASE_COSINE = 0.8f;

  /** Samples whose depths differ by more than this, in sample widths, are on different surfaces. */
  private static final float DEPTH_DISCONTINUITY = 6;

  private final int[] corners;
  private final int[] colours;
  private final int[] faces;
  private final float[] depths;
  private final float[] projectedVertices;
  private final float[] normals;
  private final int width;
  private final int height;
  private final int background;
  private final int occlusionRadius;

  DeferredShader(MeshScene scene, FaceIdBuffer samples, int background) {
    this.background = background;
    corners = scene.mesh.faces();
    colours = scene.colours;
    faces = samples.faces;
    depths = samples.depths;
    projectedVertices = samples.projectedVertices;
    Pose pose = samples.camera.pose();
    normals = new Pose(Vec3.ZERO, pose.y(), pose.z(), 1).apply(scene.normals);
    width = samples.camera.width();
    height = samples.camera.height();
    occlusionRadius = Math.max(2, width / 90);
  }

  RgbImage renderImage() {
    RgbImage image = new RgbImage(width / 2, height / 2, background);
    for (int y = 0; y < height; y += 2) {
      shadeRow(y, image.getPixels());
    }
    return image;
  }

  private void shadeRow(int y, int[] pixels) {
    for (int x = 0; x < width; x += 2) {
      int i = y * width + x;
      if ((faces[i] & faces[i + 1] & faces[i + width] & faces[i + width + 1])
          != FaceIdBuffer.NONE) {
        pixels[y / 2 * (width / 2) + x / 2] = shadePixel(x, y, i);
      }
    }
  }

  /** Only pixels on a silhouette or a colour boundary need all four samples shaded. */
  private int shadePixel(int x, int y, int i) {
    if (isSameSurface(i, i + 1) && isSameSurface(i, i + width) && isSameSurface(i, i + width + 1)) {
      return shadeSample(x, y);
    }
    int redAndBlue = 0;
    int green = 0;
    for (int sample = 0; sample < 4; sample++) {
      int rgb = shadeSample(x + sample % 2, y + sample / 2);
      redAndBlue += rgb & 0xff00ff;
      green += rgb & 0xff00;
    }
    return (redAndBlue >> 2 & 0xff00ff) | (green >> 2 & 0xff00);
  }

  private boolean isSameSurface(int i, int j) {
    return Math.abs(depths[i] - depths[j]) < DEPTH_DISCONTINUITY
        && colours[faces[i]] == colours[faces[j]];
  }

  private int shadeSample(int x, int y) {
    int face = faces[y * width + x];
    if (face == FaceIdBuffer.NONE) {
      return background;
    }
    int a = 3 * corners[3 * face];
    int b = 3 * corners[3 * face + 1];
    int c = 3 * corners[3 * face + 2];
    // Two edge vectors and the face normal, with y pointing up.
    float bx = projectedVertices[b] - projectedVertices[a];
    float by = projectedVertices[a + 1] - projectedVertices[b + 1];
    float bz = projectedVertices[b + 2] - projectedVertices[a + 2];
    float cx = projectedVertices[c] - projectedVertices[a];
    float cy = projectedVertices[a + 1] - projectedVertices[c + 1];
    float cz = projectedVertices[c + 2] - projectedVertices[a + 2];
    float fx = by * cz - bz * cy;
    float fy = bz * cx - bx * cz;
    float fz = bx * cy - by * cx;
    float px = x + 0.5f - projectedVertices[a];
    float py = projectedVertices[a + 1] - y - 0.5f;
    float inverse = 1 / fz;
    float u = (px * cy - py * cx) * inverse;
    float v = (py * bx - px * by) * inverse;
    float w = 1 - u - v;
    float nx = w * normals[a] + u * normals[b] + v * normals[c];
    float ny = w * normals[a + 1] + u * normals[b + 1] + v * normals[c + 1];
    float nz = w * normals[a + 2] + u * normals[b + 2] + v * normals[c + 2];
    float normalDot = nx * fx + ny * fy + nz * fz;
    float facingSign = Math.copySign(1, fz);
    boolean smooth =
        normalDot * Math.abs(normalDot)
            > CREASE_COSINE * CREASE_COSINE * (fx * fx + fy * fy + fz * fz);
    float visibility = computeAmbientVisibility(x, y);
    return smooth
        ? applyLighting(
            colours[face], facingSign * nx, facingSign * ny, facingSign * nz, visibility)
        : applyLighting(
            colours[face], facingSign * fx, facingSign * fy, facingSign * fz, visibility);
  }

  private static int applyLighting(int rgb, float x, float y, float z, float visibility) {
    float inverse = 1 / (float) Math.sqrt(x * x + y * y + z * z);
    float diffuse =
        clampToPositive(
            (x * (float) KEY_LIGHT_DIRECTION.x()
                    + y * (float) KEY_LIGHT_DIRECTION.y()
                    + z * (float) KEY_LIGHT_DIRECTION.z())
                * inverse);
    float specular =
        clampToPositive(
            (x * (float) HALF_VECTOR.x()
                    + y * (float) HALF_VECTOR.y()
                    + z * (float) HALF_VECTOR.z())
                * inverse);
    for (int squarings = 0; squarings < 5; squarings++) {
      // The epsilon keeps the powers out of the slow subnormal range.
      specular = specular * specular + 1e-6f;
    }
    int light =
        (int)
            (256
                * visibility
                * (AMBIENT + HEAD_LIGHT * clampToPositive(z * inverse) + KEY_LIGHT * diffuse));
    int highlight = (int) (SPECULAR_INTENSITY * specular * visibility);
    return Math.min(255, ((rgb >> 16 & 0xff) * light >> 8) + highlight) << 16
        | Math.min(255, ((rgb >> 8 & 0xff) * light >> 8) + highlight) << 8
        | Math.min(255, ((rgb & 0xff) * light >> 8) + highlight);
  }

  /** Ambient occlusion factor: below 1 in concavities such as fissures and interdental spaces. */
  private float computeAmbientVisibility(int x, int y) {
    if (x < occlusionRadius
        || y < occlusionRadius
        || x >= width - occlusionRadius
        || y >= height - occlusionRadius) {
      return 1;
    }
    int i = y * width + x;
    float concavity =
        computeConcavity(i, occlusionRadius) + computeConcavity(i, occlusionRadius * width);
    return 1 - 0.4f * concavity / (concavity + 2.5f * occlusionRadius);
  }

  private float computeConcavity(int i, int offset) {
    float secondDifference = depths[i - offset] + depths[i + offset] - 2 * depths[i];
    // Range falloff: a distant foreground surface causes no occlusion.
    return secondDifference > 0
        ? secondDifference
            / (1 + secondDifference * secondDifference / (16f * occlusionRadius * occlusionRadius))
        : 0;
  }

  private static float clampToPositive(float value) {
    return (value + Math.abs(value)) / 2;
  }
}
