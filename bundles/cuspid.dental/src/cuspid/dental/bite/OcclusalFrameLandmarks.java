package cuspid.dental.bite;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Landmarks transformed to their occlusal frame, with the local direction of each arch. */
record OcclusalFrameLandmarks(Landmarks landmarks, Pose frame) {
  Optional<Vec3> findLandmark(int fdi, Landmark landmark) {
    return landmarks.find(fdi, landmark).map(frame::apply);
  }

  /** A landmark projected onto the occlusal plane. */
  Optional<Vec3> findProjectedLandmark(int fdi, Landmark landmark) {
    return findLandmark(fdi, landmark).map(point -> point.projectOntoPlane(Vec3.Z));
  }

  /** A jaw's teeth that have an edge or a cusp, from the patient's left to the right. */
  List<Integer> getTeeth(Jaw jaw) {
    return landmarks.teeth().stream()
        .map(Landmarks.Crown::fdi)
        .filter(fdi -> Fdi.jaw(fdi) == jaw && OcclusalFrame.findTip(landmarks, fdi).isPresent())
        .sorted(Comparator.comparingInt(fdi -> Fdi.position(fdi) * (jaw == Jaw.UPPER ? -1 : 1)))
        .toList();
  }

  /** The in-plane direction of the arch from one tooth to another, from their edges or cusps. */
  Vec3 computeArchDirection(int fromFdi, int toFdi) {
    Vec3 start = OcclusalFrame.findTip(landmarks, fromFdi).orElseThrow();
    Vec3 end = OcclusalFrame.findTip(landmarks, toFdi).orElseThrow();
    return frame.rotate(end.minus(start)).projectOntoPlane(Vec3.Z).unit();
  }
}
