package cuspid.dental.bite;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.geometry.PrincipalAxes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Fits the occlusal plane and the sagittal direction to the teeth of both jaws. */
public final class OcclusalFrame {
  static final List<Landmark> BUCCAL_TIPS =
      List.of(Landmark.INCISAL_EDGE, Landmark.BUCCAL_CUSP, Landmark.DISTOBUCCAL_CUSP);

  private OcclusalFrame() {}

  /**
   * The frame whose x runs to the patient's right, y to the front and z up. Its plane is the least
   * squares fit to the incisal edges and buccal cusps, third molars excepted.
   */
  public static Pose of(Landmarks landmarks) {
    List<Vec3> tips = new ArrayList<>();
    Vec3 right = Vec3.ZERO;
    List<Vec3> anteriorMidpoints = new ArrayList<>();
    List<Vec3> posteriorMidpoints = new ArrayList<>();
    for (Landmarks.Crown tooth : landmarks.teeth()) {
      int fdi = tooth.fdi();
      if (Fdi.type(fdi) == 8) {
        continue;
      }
      BUCCAL_TIPS.forEach(tip -> landmarks.find(fdi, tip).ifPresent(tips::add));
      Optional<Vec3> toothTip = findTip(landmarks, fdi);
      Optional<Vec3> contralateralTip = findTip(landmarks, Fdi.getContralateral(fdi));
      if (isRightSide(fdi) && toothTip.isPresent() && contralateralTip.isPresent()) {
        right = right.plus(toothTip.get().minus(contralateralTip.get()));
        (Fdi.isAnterior(fdi) ? anteriorMidpoints : posteriorMidpoints)
            .add(toothTip.get().plus(contralateralTip.get()).times(0.5));
      }
    }
    if (anteriorMidpoints.isEmpty() || posteriorMidpoints.isEmpty()) {
      throw new CuspidException(
          "the occlusal plane requires an anterior tooth and a posterior tooth that are present on both sides");
    }
    float[] points = new float[3 * tips.size()];
    for (int i = 0; i < tips.size(); i++) {
      tips.get(i).writeTo(points, i);
    }
    float[] weights = new float[tips.size()];
    Arrays.fill(weights, 1);
    PrincipalAxes plane = PrincipalAxes.of(points, weights);
    Vec3 forward = computeMean(anteriorMidpoints).minus(computeMean(posteriorMidpoints)).unit();
    Vec3 normal = plane.axes().getLast();
    Vec3 up = normal.times(Math.signum(normal.dot(right.cross(forward))));
    // A midline shift biases the first of these directions, and unilateral drift the second.
    return Pose.of(plane.centroid(), forward.plus(up.cross(right).unit()), up, 1);
  }

  static boolean isRightSide(int fdi) {
    return Fdi.position(fdi) < 8 == (Fdi.jaw(fdi) == Jaw.UPPER);
  }

  static Optional<Vec3> findTip(Landmarks landmarks, int fdi) {
    return landmarks.find(fdi, Fdi.type(fdi) <= 2 ? Landmark.INCISAL_EDGE : Landmark.BUCCAL_CUSP);
  }

  private static Vec3 computeMean(List<Vec3> points) {
    return points.stream().reduce(Vec3.ZERO, Vec3::plus).times(1.0 / points.size());
  }
}
