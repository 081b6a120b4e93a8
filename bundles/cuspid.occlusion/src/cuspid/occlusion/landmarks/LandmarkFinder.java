package cuspid.occlusion.landmarks;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Pose;
import cuspid.data.Tooth;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.arch.ArchFrame;
import cuspid.geometry.MeshOperations;
import cuspid.geometry.SurfaceSampler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Detects the landmarks of one jaw's crowns. It uses only the crowns, so it is invariant to their
 * pose.
 */
public final class LandmarkFinder {
  /** The Gaussian sigma along the arch with which other teeth contribute to its local direction. */
  private static final double NEIGHBOURHOOD_SIGMA_MM = 7;

  /** Faces further than this from a crown's centre are label noise. */
  private static final double MAX_CROWN_RADIUS_MM = 9;

  private LandmarkFinder() {}

  /** The landmarks of the permanent teeth, in the file's coordinate axes, in millimetres. */
  public static Landmarks findLandmarks(ToothLabels labels) {
    Pose fitted = ArchFrame.of(labels);
    // An oriented scan has a unit, which the user may have specified.
    Pose scanPose = labels.scan().pose();
    Pose archPose =
        new Pose(
            fitted.origin(),
            fitted.y(),
            fitted.z(),
            (scanPose == null ? fitted : scanPose).scale());
    byte[] faceLabels = labels.faces();
    int[] toothFaces =
        IntStream.range(0, faceLabels.length).filter(f -> faceLabels[f] != Fdi.GINGIVA).toArray();
    SurfaceSampler crowns =
        SurfaceSampler.of(
            MeshOperations.extractSubmesh(labels.scan().mesh(), toothFaces).transformTo(archPose));
    List<Landmarks.Crown> crownLandmarks = new ArrayList<>();
    for (Tooth tooth : labels.teeth()) {
      int fdi = tooth.fdi();
      if (!Fdi.isPrimary(fdi)) {
        int[] crownFaces =
            IntStream.range(0, toothFaces.length)
                .filter(i -> faceLabels[toothFaces[i]] == fdi)
                .toArray();
        CrownFrame frame = createInitialFrame(labels, archPose, tooth);
        CrownPointCloud crown =
            CrownPointCloud.of(crowns, crownFaces)
                .filterPoints(
                    (x, y, z) -> new Vec3(x, y, z).distance(frame.origin()) < MAX_CROWN_RADIUS_MM);
        Map<Landmark, Vec3> points = CrownLandmarks.findLandmarks(fdi, crown, frame);
        points.replaceAll((_, point) -> archPose.applyInverse(point).times(archPose.scale()));
        // The geometric rules are deterministic, so a point is as reliable as its tooth's label.
        Map<Landmark, Double> confidences = new TreeMap<>();
        points
            .keySet()
            .forEach(landmark -> confidences.put(landmark, Math.clamp(tooth.confidence(), 0, 1)));
        crownLandmarks.add(new Landmarks.Crown(fdi, points, confidences));
      }
    }
    return new Landmarks(crownLandmarks);
  }

  /** The frame of an upright tooth that is aligned with its neighbours. */
  private static CrownFrame createInitialFrame(ToothLabels labels, Pose archPose, Tooth tooth) {
    Jaw jaw = labels.jaw();
    double arcLength = ArchCurve.getExpectedArcLength(jaw, Fdi.position(tooth.fdi()));
    Vec3 centre = archPose.apply(tooth.centre());
    // The mean arch provides the direction for a tooth without neighbours.
    Vec3 tangent = ArchCurve.getBuccalDirection(arcLength).cross(Vec3.Z).times(0.5);
    for (Tooth other : labels.teeth()) {
      double normalisedDistance =
          (ArchCurve.getExpectedArcLength(jaw, Fdi.position(other.fdi())) - arcLength)
              / NEIGHBOURHOOD_SIGMA_MM;
      Vec3 offset = archPose.apply(other.centre()).minus(centre).projectOntoPlane(Vec3.Z);
      tangent =
          tangent.plus(
              offset.times(
                  normalisedDistance * Math.exp(-normalisedDistance * normalisedDistance / 2)));
    }
    tangent = tangent.unit();
    return new CrownFrame(
        centre, tangent.times(-Math.signum(arcLength)), Vec3.Z.cross(tangent), Vec3.Z);
  }
}
