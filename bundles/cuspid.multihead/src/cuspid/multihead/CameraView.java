package cuspid.multihead;

import cuspid.data.Jaw;
import cuspid.data.Pose;
import cuspid.dental.bite.BiteAssembler;
import cuspid.render.DentalView;
import java.util.Locale;

/** The six views of a bite. In each, mirroring the bite flips the image horizontally. */
enum CameraView {
  FRONT,
  BACK,
  RIGHT,
  LEFT,
  /** The upper jaw alone, from below. */
  UPPER,
  /** The lower jaw alone, from above. */
  LOWER;

  String getKey() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The view whose flipped image equals this view of the mirrored bite. */
  CameraView getMirroredView() {
    return this == RIGHT ? LEFT : this == LEFT ? RIGHT : this;
  }

  boolean showsJaw(Jaw jaw) {
    return this != (jaw == Jaw.UPPER ? LOWER : UPPER);
  }

  /** The camera's pose in the bite's frame. */
  Pose getCameraPose() {
    return switch (this) {
      case FRONT -> DentalView.FRONT.getCameraPose(Pose.IDENTITY, Jaw.LOWER);
      case BACK -> DentalView.BACK.getCameraPose(Pose.IDENTITY, Jaw.LOWER);
      case RIGHT -> DentalView.RIGHT.getCameraPose(Pose.IDENTITY, Jaw.LOWER);
      case LEFT -> DentalView.LEFT.getCameraPose(Pose.IDENTITY, Jaw.LOWER);
      case UPPER -> DentalView.OCCLUSAL.getCameraPose(BiteAssembler.UPSIDE_DOWN, Jaw.UPPER);
      case LOWER -> DentalView.OCCLUSAL.getCameraPose(Pose.IDENTITY, Jaw.LOWER);
    };
  }
}
