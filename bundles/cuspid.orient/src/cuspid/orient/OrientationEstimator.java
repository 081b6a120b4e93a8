package cuspid.orient;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.dental.arch.LengthUnit;
import cuspid.dental.arch.OcclusalImage;
import cuspid.geometry.MeshOperations;
import cuspid.geometry.PrincipalAxes;
import cuspid.nn.ComputeConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Evaluates the plausible units and poses of a mesh, and selects the one with the largest detected
 * crown area.
 */
record OrientationEstimator(
    PoseRegressionNetwork poseNetwork, CrownPatchNetwork crownNetwork, ComputeConfig compute)
    implements AutoCloseable {
  /** A complete arch's root-mean-square radius. */
  private static final double TYPICAL_RADIUS_MM = 26;

  /** The range covers scans from three incisors to a cast on a tall base. */
  private static final double MIN_RADIUS_MM = 5;

  private static final double MAX_RADIUS_MM = 60;

  /** Square millimetres of crowns in the occlusal view; a complete arch has 550 to 850. */
  private static final double EARLY_STOP_CROWN_AREA = 400;

  private static final double MIN_CROWN_AREA = 70;

  /** Three lower incisors have a smaller area, which is accepted for a small anterior scan. */
  private static final double MIN_INCISOR_CROWN_AREA = 45;

  private static final double MAX_INCISOR_SCAN_AREA = 1500;
  private static final double MIN_ANTERIOR_Y = 15;

  /** Above this majority fraction, no test-time augmentation is needed. */
  private static final double CONFIDENT_JAW_FRACTION = 0.85;

  /** The height above the crown centres at which a jaw has at most fragments of cheek. */
  private static final double CLEARANCE_MM = 9;

  private static final double MAX_OVERHEAD_FRACTION = 0.2;

  /** A candidate pose and unit of a mesh. */
  record OrientationHypothesis(
      Pose pose,
      LengthUnit unit,
      CrownPatchNetwork.CrownAreaEstimate crownArea,
      boolean insideOut) {}

  static OrientationEstimator loadModels(Model poseModel, Model crownModel, ComputeConfig compute) {
    var estimator =
        new OrientationEstimator(new PoseRegressionNetwork(), new CrownPatchNetwork(), compute);
    estimator.poseNetwork.load(compute, poseModel.requireTask(PoseRegressionNetwork.TASK));
    estimator.crownNetwork.load(compute, crownModel.requireTask(CrownPatchNetwork.TASK));
    return estimator;
  }

  /** {@code components} holds the mesh's large connected components, if it has several. */
  OrientationHypothesis estimateOrientation(
      Mesh mesh, List<Mesh> components, Optional<LengthUnit> specifiedUnit) {
    ScanPointCloud cloud = ScanPointCloud.of(mesh);
    OrientationHypothesis best =
        findBestHypothesis(mesh, cloud, specifiedUnit)
            .orElseThrow(() ->
                new CuspidException(
                    String.format(
                        Locale.ROOT,
                        "the mesh is not a dental arch: its diameter of about %.3g units is implausible in %s",
                        2 * cloud.computePrincipalAxes().computeRmsRadius(),
                        specifiedUnit
                            .map(unit -> unit.name().toLowerCase(Locale.ROOT))
                            .orElse("any unit"))));
    double componentCrownArea =
        components.stream()
            .flatMap(component ->
                findBestHypothesis(component, ScanPointCloud.of(component), specifiedUnit).stream())
            .mapToDouble(hypothesis -> hypothesis.crownArea.getTotalArea())
            .sum();
    // The components of a single arch have no more crown area separately than together.
    if (componentCrownArea > 1.25 * best.crownArea.getTotalArea() + MIN_CROWN_AREA) {
      throw new CuspidException(
          "the mesh contains more than one dental arch: save each jaw in a separate file");
    }
    boolean isIncisorSegment =
        cloud.area() * Math.pow(best.unit.getMillimetres(), 2) < MAX_INCISOR_SCAN_AREA
            && best.pose.apply(cloud.computePrincipalAxes().centroid()).y() > MIN_ANTERIOR_Y;
    if (best.crownArea.getTotalArea()
        < (isIncisorSegment ? MIN_INCISOR_CROWN_AREA : MIN_CROWN_AREA)) {
      throw new CuspidException(
          "the mesh is not a dental arch: no row of three or more crowns is detected in any pose (an edentulous"
              + " jaw, or both jaws in occlusion in one file, also gives this result)");
    }
    if (cloud.computeFractionAbove(best.pose, CLEARANCE_MM) > MAX_OVERHEAD_FRACTION) {
      throw new CuspidException(
          "much of the mesh lies above the teeth, possibly a second jaw: save one jaw per file");
    }
    return best.crownArea.getMajorityFraction() > CONFIDENT_JAW_FRACTION
        ? best
        : refineJawWithAugmentation(mesh, best);
  }

  /**
   * Re-estimates the jaw by test-time augmentation on six images: three rotations, each also
   * mirrored.
   */
  private OrientationHypothesis refineJawWithAugmentation(
      Mesh mesh, OrientationHypothesis hypothesis) {
    List<CrownPatchNetwork.CrownAreaEstimate> estimates = new ArrayList<>();
    for (double yawSlope : new double[] {-0.25, 0, 0.25}) {
      Mesh rotated =
          mesh.transformTo(
              hypothesis.pose.andThen(Pose.of(Vec3.ZERO, new Vec3(yawSlope, 1, 0), Vec3.Z, 1)));
      estimates.add(
          crownNetwork.estimateCrownArea(CrownPatchNetwork.renderInput(rotated), compute));
      estimates.add(
          crownNetwork.estimateCrownArea(
              CrownPatchNetwork.renderInput(MeshOperations.mirrorX(rotated)), compute));
    }
    var mean =
        new CrownPatchNetwork.CrownAreaEstimate(
            estimates.stream().mapToDouble(CrownPatchNetwork.CrownAreaEstimate::upper).sum()
                / estimates.size(),
            estimates.stream().mapToDouble(CrownPatchNetwork.CrownAreaEstimate::lower).sum()
                / estimates.size());
    return new OrientationHypothesis(hypothesis.pose, hypothesis.unit, mean, hypothesis.insideOut);
  }

  /** Empty if no unit gives the mesh a plausible size. */
  private Optional<OrientationHypothesis> findBestHypothesis(
      Mesh mesh, ScanPointCloud cloud, Optional<LengthUnit> specifiedUnit) {
    PrincipalAxes axes = cloud.computePrincipalAxes();
    OrientationHypothesis best = null;
    for (LengthUnit unit :
        specifiedUnit
            .map(List::of)
            .orElseGet(
                () -> LengthUnit.rankByPlausibility(axes.computeRmsRadius(), TYPICAL_RADIUS_MM))) {
      double radius = axes.computeRmsRadius() * unit.getMillimetres();
      if (radius < MIN_RADIUS_MM || radius > MAX_RADIUS_MM) {
        continue;
      }
      for (Pose pose :
          PoseSearch.findPoses(poseNetwork, cloud, axes, unit.getMillimetres(), compute)) {
        OrientationHypothesis hypothesis = evaluateHypothesis(mesh, pose, unit);
        if (best == null || hypothesis.crownArea.getTotalArea() > best.crownArea.getTotalArea()) {
          best = hypothesis;
        }
      }
      if (best != null && best.crownArea.getTotalArea() > EARLY_STOP_CROWN_AREA) {
        break;
      }
    }
    return Optional.ofNullable(best);
  }

  private OrientationHypothesis evaluateHypothesis(Mesh mesh, Pose pose, LengthUnit unit) {
    Mesh orientedMesh = mesh.transformTo(pose);
    OcclusalImage image = CrownPatchNetwork.renderInput(orientedMesh);
    // Faces visible from above have upward normals, unless the file's winding is inverted.
    int windingVotes = 0;
    for (int face : image.heightMap().faces()) {
      windingVotes += face < 0 ? 0 : (int) Math.signum(orientedMesh.areaVector(face).z());
    }
    return new OrientationHypothesis(
        pose, unit, crownNetwork.estimateCrownArea(image, compute), windingVotes < 0);
  }

  @Override
  public void close() {
    poseNetwork.close();
    crownNetwork.close();
  }
}
