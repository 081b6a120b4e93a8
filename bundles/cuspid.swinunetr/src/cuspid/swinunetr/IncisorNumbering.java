package cuspid.swinunetr;

import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.PrincipalAxes;
import cuspid.geometry.VolumeResampler;
import cuspid.stats.HungarianAlgorithm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Matches incisors and tooth numbers one to one. Voxelwise classification may give an apex the
 * adjacent tooth's number, or a canine the lateral incisor's.
 */
final class IncisorNumbering {
  /** In cubic millimetres. */
  private static final double MIN_TOOTH_VOLUME = 30;

  /** The minimum fraction of a component's voxels that were predicted as its assigned class. */
  private static final double MIN_VOTE_FRACTION = 0.15;

  /**
   * In millimetres: a detached component within these distances of a tooth's axis and centroid may
   * be part of its root.
   */
  private static final double MAX_AXIS_DISTANCE = 2;

  private static final double MAX_CENTROID_DISTANCE = 18;

  /** In millimetres: how far the voxelwise prediction may move the boundary between two teeth. */
  private static final double MAX_BOUNDARY_SHIFT = 2;

  /** In millimetres: voxels deeper inside a tooth are never reassigned to an adjacent tooth. */
  private static final double CORE_DEPTH = 1.3;

  private final VoxelGrid grid;
  private final byte[] predicted;
  private final byte[] assigned;
  private final Watershed watershed;

  private record ToothComponent(
      int[] voxels, float[] points, double[] votes, PrincipalAxes principalAxes) {}

  private IncisorNumbering(ForegroundPrediction prediction) {
    grid = prediction.probability().grid();
    predicted = prediction.classes().labels();
    assigned = new byte[predicted.length];
    watershed = new Watershed(grid, prediction.probability().values());
  }

  /** Returns {@code prediction} with one class per tooth, and class 0 for unassigned components. */
  static ForegroundPrediction assignNumbers(ForegroundPrediction prediction, int classCount) {
    IncisorNumbering numbering = new IncisorNumbering(prediction);
    numbering.numberComponents(classCount);
    numbering.refineBoundaries(prediction.probability().values());
    return new ForegroundPrediction(
        prediction.probability(), new LabelMap(numbering.grid, numbering.assigned));
  }

  private void numberComponents(int classCount) {
    List<ToothComponent> components =
        watershed.getBasins().stream().map(voxels -> createComponent(voxels, classCount)).toList();
    double voxelVolume = Math.abs(grid.getSignedVoxelVolume());
    List<ToothComponent> candidates =
        components.stream()
            .filter(component -> component.voxels.length * voxelVolume > MIN_TOOTH_VOLUME)
            .toList();
    int[] assignment =
        HungarianAlgorithm.solveAssignment(
            candidates.stream()
                .map(component -> Arrays.stream(component.votes).map(votes -> -votes).toArray())
                .toArray(double[][]::new));
    List<ToothComponent> teeth = new ArrayList<>();
    for (int i = 0; i < assignment.length; i++) {
      ToothComponent component = candidates.get(i);
      if (assignment[i] > 0
          && component.votes[assignment[i]] > MIN_VOTE_FRACTION * component.voxels.length) {
        teeth.add(component);
        assignClass(component, assignment[i]);
      }
    }
    // Detached root fragments must be kept, or the tooth would be measured as resorbed.
    for (ToothComponent component :
        components.stream().filter(other -> assigned[other.voxels[0]] == 0).toList()) {
      teeth.stream()
          .filter(tooth -> isRootFragment(component, tooth))
          .min(
              Comparator.comparing(tooth ->
                  tooth.principalAxes.centroid().distance(component.principalAxes.centroid())))
          .ifPresent(tooth -> assignClass(component, assigned[tooth.voxels[0]]));
    }
  }

  private ToothComponent createComponent(int[] voxels, int classCount) {
    double[] votes = new double[classCount];
    float[] points = new float[3 * voxels.length];
    for (int i = 0; i < voxels.length; i++) {
      grid.toWorld(voxels[i]).writeTo(points, i);
      votes[predicted[voxels[i]]]++;
    }
    float[] weights = new float[voxels.length];
    Arrays.fill(weights, 1);
    return new ToothComponent(voxels, points, votes, PrincipalAxes.of(points, weights));
  }

  /**
   * True if {@code component} is on the tooth's axis and touches it or lies beyond its end. A
   * fragment beside it is bone.
   */
  private boolean isRootFragment(ToothComponent component, ToothComponent tooth) {
    Vec3 axis = tooth.principalAxes.axes().getFirst();
    Vec3 centroid = component.principalAxes.centroid();
    Vec3 offset = centroid.minus(tooth.principalAxes.centroid());
    if (offset.length() > MAX_CENTROID_DISTANCE
        || offset.projectOntoPlane(axis).length() > MAX_AXIS_DISTANCE) {
      return false;
    }
    Vec3 outwards = axis.times(offset.dot(axis));
    return IntStream.range(0, tooth.voxels.length)
            .allMatch(i -> centroid.minus(Vec3.at(tooth.points, i)).dot(outwards) > 0)
        || Arrays.stream(component.voxels)
            .flatMap(index -> Arrays.stream(watershed.getNeighbourhood(index)))
            .anyMatch(index -> assigned[index] == assigned[tooth.voxels[0]]);
  }

  private void assignClass(ToothComponent component, int classIndex) {
    Arrays.stream(component.voxels).forEach(index -> assigned[index] = (byte) classIndex);
  }

  /**
   * Moves the contacts to the predicted boundaries, and dilates the classes by one voxel for
   * interpolation.
   */
  private void refineBoundaries(float[] probability) {
    int[] shell =
        IntStream.range(0, assigned.length)
            .filter(index -> probability[index] > 0.5 && watershed.getDistance(index) < CORE_DEPTH)
            .toArray();
    for (int step = 0;
        step < MAX_BOUNDARY_SHIFT / VolumeResampler.computeMeanSpacing(grid);
        step++) {
      Arrays.stream(
              Arrays.stream(shell)
                  .filter(index -> assigned[index] != 0 && assigned[index] != predicted[index])
                  .filter(index ->
                      Arrays.stream(watershed.getNeighbourhood(index))
                          .anyMatch(n -> assigned[n] == predicted[index]))
                  .toArray())
          .forEach(index -> assigned[index] = predicted[index]);
    }
    for (int index : shell) {
      for (int neighbour : watershed.getNeighbourhood(index)) {
        if (probability[neighbour] <= 0.5
            && (assigned[neighbour] == 0 || assigned[index] == predicted[neighbour])) {
          assigned[neighbour] = assigned[index];
        }
      }
    }
  }
}
