package cuspid.occlusion.landmarks;

import cuspid.data.Vec3;

/**
 * A crown's local frame: x mesial, y buccal and z occlusal. It is left-handed in two quadrants, so
 * that one rule applies to a tooth and its contralateral.
 */
record CrownFrame(Vec3 origin, Vec3 mesial, Vec3 buccal, Vec3 occlusal) {
  /** Transforms a point from this frame to the arch frame. */
  Vec3 toArchFrame(Vec3 local) {
    return origin.plus(toArchDirection(local));
  }

  CrownFrame withOriginAt(Vec3 local) {
    return new CrownFrame(toArchFrame(local), mesial, buccal, occlusal);
  }

  /** Rotates about the occlusal axis, from mesial towards buccal. */
  CrownFrame rotateAboutOcclusal(double radians) {
    double cos = Math.cos(radians);
    double sin = Math.sin(radians);
    return new CrownFrame(
        origin,
        toArchDirection(new Vec3(cos, sin, 0)),
        toArchDirection(new Vec3(-sin, cos, 0)),
        occlusal);
  }

  /** Tilts the occlusal axis by the given slopes. */
  CrownFrame tiltOcclusalAxis(double mesialSlope, double buccalSlope) {
    Vec3 axis = toArchDirection(new Vec3(mesialSlope, buccalSlope, 1)).unit();
    Vec3 newMesial = mesial.projectOntoPlane(axis).unit();
    return new CrownFrame(
        origin, newMesial, buccal.projectOntoPlane(axis).projectOntoPlane(newMesial).unit(), axis);
  }

  private Vec3 toArchDirection(Vec3 local) {
    return mesial.times(local.x()).plus(buccal.times(local.y())).plus(occlusal.times(local.z()));
  }
}
