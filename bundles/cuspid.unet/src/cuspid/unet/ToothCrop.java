package cuspid.unet;

import cuspid.data.ToothBox;
import cuspid.data.Vec3;
import cuspid.geometry.SurfaceSampler;
import java.util.stream.IntStream;

/**
 * The network input for the region around one tooth.
 *
 * @param voxels the grid, channels-last with x varying fastest
 * @param faces the scan's faces that may belong to the tooth
 * @param points their centres, in voxels from the grid's corner
 * @param normals their normals
 */
record ToothCrop(float[] voxels, int[] faces, float[] points, float[] normals) {
  /** The given faces whose centres project into {@code box}. */
  static IntStream selectFacesInBox(SurfaceSampler surface, IntStream faces, ToothBox box) {
    float[] centres = surface.centres();
    return faces.filter(face ->
        centres[3 * face] >= box.xMin()
            && centres[3 * face] <= box.xMax()
            && centres[3 * face + 1] >= box.yMin()
            && centres[3 * face + 1] <= box.yMax());
  }

  /** All faces whose centres project into {@code box}. */
  static int[] selectFacesInBox(SurfaceSampler surface, ToothBox box) {
    return selectFacesInBox(surface, IntStream.range(0, surface.areas().length), box).toArray();
  }

  /** A crop whose grid starts at {@code corner} and has {@code voxelsPerMm} on each axis. */
  static ToothCrop of(
      float[] voxels, SurfaceSampler surface, int[] faces, Vec3 corner, Vec3 voxelsPerMm) {
    var crop =
        new ToothCrop(voxels, faces, new float[3 * faces.length], new float[3 * faces.length]);
    for (int i = 0; i < faces.length; i++) {
      Vec3 offset = Vec3.at(surface.centres(), faces[i]).minus(corner);
      new Vec3(
              offset.x() * voxelsPerMm.x(),
              offset.y() * voxelsPerMm.y(),
              offset.z() * voxelsPerMm.z())
          .writeTo(crop.points, i);
      Vec3.at(surface.normals(), faces[i]).writeTo(crop.normals, i);
    }
    return crop;
  }
}
