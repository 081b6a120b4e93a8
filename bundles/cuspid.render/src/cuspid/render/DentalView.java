package cuspid.render;

import cuspid.data.Jaw;
import cuspid.data.Pose;
import cuspid.data.Vec3;

/** The standard views of a dental arch. Right and left are the patient's. */
public enum DentalView {
  /**
   * As in a dental chart: the patient's right on the left, upper incisors at the top, lower
   * incisors at the bottom.
   */
  OCCLUSAL,
  FRONT,
  RIGHT,
  LEFT,
  /** The posterior view. */
  BACK,
  /** The view of the model base, opposite to the occlusal view. */
  BASE;

  /**
   * Returns the camera pose for a jaw in the arch frame {@code archPose}. In the horizontal views,
   * upper teeth point down. A pair in occlusion is viewed in the frame of its lower jaw.
   */
  public Pose getCameraPose(Pose archPose, Jaw jaw) {
    double sign = jaw == Jaw.UPPER ? -1 : 1;
    Vec3 towardsViewer =
        switch (this) {
          case OCCLUSAL -> Vec3.Z;
          case BASE -> Vec3.Z.times(-1);
          case FRONT -> Vec3.Y;
          case BACK -> Vec3.Y.times(-1);
          case RIGHT -> Vec3.X.times(sign);
          case LEFT -> Vec3.X.times(-sign);
        };
    Vec3 up = this == OCCLUSAL || this == BASE ? Vec3.Y.times(-sign) : Vec3.Z.times(sign);
    return archPose.andThen(Pose.of(Vec3.ZERO, up, towardsViewer, 1));
  }
}
