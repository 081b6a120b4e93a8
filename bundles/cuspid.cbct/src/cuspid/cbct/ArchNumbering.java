package cuspid.cbct;

import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.labels.ToothNumbering;
import cuspid.dental.labels.ToothNumbering.PositionAssignment;
import cuspid.dental.labels.ToothNumbering.ToothCandidate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Numbers tooth instances by their order along each arch, and discards those that lie off it. The
 * mean arch is registered to the instances by RANSAC on the detector's most probable numbers.
 */
final class ArchNumbering {
  /** The scale of a tooth's distance from its expected location, in millimetres. */
  private static final double LOCATION_SCALE_MM = 8;

  /** An instance is discarded beyond these distances from the arch, in millimetres. */
  private static final double MAX_HORIZONTAL_DISTANCE_MM = 14;

  private static final double MAX_VERTICAL_DISTANCE_MM = 22;

  /** Added to each number's probability, so that the order can overrule the detector. */
  private static final double MIN_LIKELIHOOD = 1e-3;

  /** The likelihood of being a false positive for an instance whose objectness is 1. */
  private static final double MIN_FALSE_POSITIVE_LIKELIHOOD = 1e-6;

  /** Two fragments of a tooth are closer than this along the arch, and in space. */
  private static final double MAX_FRAGMENT_ARC_DISTANCE_MM = 3;

  private static final double MAX_FRAGMENT_DISTANCE_MM = 13;

  /** The two halves of a molar are closer than this. */
  private static final double MAX_ABSORPTION_DISTANCE_MM = 9;

  /** An arch is bone or noise unless it has a tooth of this confidence, or this many teeth. */
  private static final double MIN_BEST_CONFIDENCE = 0.4;

  private static final int MIN_UNCERTAIN_TOOTH_COUNT = 4;

  private final Jaw jaw;
  private final List<ToothInstance> instances;

  /** A rigid transform from the detector's grid to the arch frame, as a rotation about z. */
  private record ArchPose(double angle, Vec3 translation) {
    Vec3 apply(Vec3 point) {
      double cosine = Math.cos(angle);
      double sine = Math.sin(angle);
      return new Vec3(
              cosine * point.x() - sine * point.y(),
              sine * point.x() + cosine * point.y(),
              point.z())
          .plus(translation);
    }
  }

  private ArchNumbering(Jaw jaw, List<ToothInstance> instances) {
    this.jaw = jaw;
    this.instances = instances;
  }

  /** Returns the teeth of both jaws, sorted by FDI number. */
  static List<DetectedTooth> assignNumbers(List<ToothInstance> instances) {
    List<DetectedTooth> teeth = new ArrayList<>();
    for (Jaw jaw : Jaw.values()) {
      List<ToothInstance> members =
          instances.stream()
              .filter(
                  instance -> instance.computeJawProbability(Jaw.UPPER) > 0.5 == (jaw == Jaw.UPPER))
              .toList();
      if (!members.isEmpty()) {
        teeth.addAll(new ArchNumbering(jaw, members).numberArch());
      }
    }
    teeth.sort(Comparator.comparingInt(DetectedTooth::fdi));
    return List.copyOf(teeth);
  }

  private List<DetectedTooth> numberArch() {
    ArchPose pose = registerArch();
    List<ToothInstance> onArch =
        FragmentMerger.mergeFragments(
            instances.stream()
                .filter(instance -> isOnArch(pose.apply(getLocation(instance))))
                .toList(),
            (first, second) ->
                isSameSite(pose.apply(getLocation(first)), pose.apply(getLocation(second))));
    List<PositionAssignment> assignments =
        ToothNumbering.assignPositions(
            jaw, onArch.stream().map(instance -> toCandidate(instance, pose)).toList());
    List<ToothInstance> rejected =
        IntStream.range(0, onArch.size())
            .filter(index -> assignments.get(index).position() == ToothNumbering.NO_TOOTH)
            .mapToObj(onArch::get)
            .collect(Collectors.toCollection(ArrayList::new));
    List<DetectedTooth> teeth = new ArrayList<>();
    for (int index = 0; index < onArch.size(); index++) {
      PositionAssignment assignment = assignments.get(index);
      if (assignment.position() != ToothNumbering.NO_TOOTH) {
        ToothInstance instance = absorbRejected(onArch.get(index), assignment.position(), rejected);
        teeth.add(
            new DetectedTooth(
                Fdi.at(jaw, assignment.position()),
                assignment.probability()
                    * instance.computeJawProbability(jaw)
                    * instance.objectness(),
                instance.mask()));
      }
    }
    boolean isDentition =
        teeth.size() >= MIN_UNCERTAIN_TOOTH_COUNT
            || teeth.stream()
                .mapToDouble(DetectedTooth::confidence)
                .anyMatch(confidence -> confidence >= MIN_BEST_CONFIDENCE);
    return isDentition ? teeth : List.of();
  }

  /** Moves adjacent instances from {@code rejected} into a tooth that is too small without them. */
  private ToothInstance absorbRejected(
      ToothInstance tooth, int position, List<ToothInstance> rejected) {
    ToothInstance merged = tooth;
    for (ToothInstance fragment : List.copyOf(rejected)) {
      int voxelCount = merged.voxelCount();
      if (AnatomyPrior.computeSizeLikelihood(jaw, position, voxelCount + fragment.voxelCount())
              > AnatomyPrior.computeSizeLikelihood(jaw, position, voxelCount)
          && fragment.position().distance(tooth.position()) < MAX_ABSORPTION_DISTANCE_MM
          && FragmentMerger.areAdjacent(tooth.mask(), fragment.mask())) {
        merged = FragmentMerger.merge(merged, fragment);
        rejected.remove(fragment);
      }
    }
    return merged;
  }

  /** In the arch frame, x increases with the arch position: to the left in the upper jaw. */
  private Vec3 getLocation(ToothInstance instance) {
    Vec3 position = instance.position();
    return new Vec3(jaw == Jaw.UPPER ? -position.x() : position.x(), position.y(), position.z());
  }

  private Vec3 computeExpectedLocation(ToothInstance instance) {
    int position =
        IntStream.range(0, Fdi.POSITIONS)
            .boxed()
            .max(Comparator.comparingDouble(candidate -> instance.getProbability(jaw, candidate)))
            .orElseThrow();
    return ArchCurve.getPointAt(ArchCurve.getExpectedArcLength(jaw, position));
  }

  /** Each instance is a hypothesis for the translation; the best is refined by reweighting. */
  private ArchPose registerArch() {
    List<Vec3> expected = instances.stream().map(this::computeExpectedLocation).toList();
    ArchPose best = new ArchPose(0, Vec3.ZERO);
    double bestScore = -1;
    for (int index = 0; index < instances.size(); index++) {
      ArchPose pose = new ArchPose(0, expected.get(index).minus(getLocation(instances.get(index))));
      for (int iteration = 0; iteration < 8; iteration++) {
        pose = fitPose(expected, computeWeights(expected, pose));
      }
      double score = 0;
      for (double weight : computeWeights(expected, pose)) {
        score += weight;
      }
      if (score > bestScore) {
        best = pose;
        bestScore = score;
      }
    }
    return best;
  }

  private double[] computeWeights(List<Vec3> expected, ArchPose pose) {
    return IntStream.range(0, instances.size())
        .mapToDouble(index -> {
          ToothInstance instance = instances.get(index);
          double residual =
              pose.apply(getLocation(instance)).distance(expected.get(index)) / LOCATION_SCALE_MM;
          return instance.objectness() / Math.pow(1 + residual * residual, 2);
        })
        .toArray();
  }

  /** Weighted Procrustes analysis. A prior keeps the rotation near 0 where there are few teeth. */
  private ArchPose fitPose(List<Vec3> expected, double[] weights) {
    Vec3 sourceSum = Vec3.ZERO;
    Vec3 targetSum = Vec3.ZERO;
    double totalWeight = 0;
    for (int index = 0; index < weights.length; index++) {
      sourceSum = sourceSum.plus(getLocation(instances.get(index)).times(weights[index]));
      targetSum = targetSum.plus(expected.get(index).times(weights[index]));
      totalWeight += weights[index];
    }
    Vec3 sourceMean = sourceSum.times(1 / totalWeight);
    Vec3 targetMean = targetSum.times(1 / totalWeight);
    double cosineSum = LOCATION_SCALE_MM * LOCATION_SCALE_MM;
    double sineSum = 0;
    for (int index = 0; index < weights.length; index++) {
      Vec3 source = getLocation(instances.get(index)).minus(sourceMean);
      Vec3 target = expected.get(index).minus(targetMean);
      cosineSum += weights[index] * source.dot(target);
      sineSum += weights[index] * source.cross(target).z();
    }
    double angle = Math.atan2(sineSum, cosineSum);
    return new ArchPose(angle, targetMean.minus(new ArchPose(angle, Vec3.ZERO).apply(sourceMean)));
  }

  private static boolean isOnArch(Vec3 location) {
    double arcLength = ArchCurve.projectToArcLength(location.x(), location.y());
    double lastMolar = ArchCurve.getExpectedArcLength(Jaw.LOWER, Fdi.POSITIONS - 1);
    Vec3 offset =
        location.minus(ArchCurve.getPointAt(Math.clamp(arcLength, -lastMolar, lastMolar)));
    return Math.hypot(offset.x(), offset.y()) <= MAX_HORIZONTAL_DISTANCE_MM
        && Math.abs(offset.z()) <= MAX_VERTICAL_DISTANCE_MM;
  }

  /** Whether two locations are one above the other, too close along the arch for two teeth. */
  private static boolean isSameSite(Vec3 first, Vec3 second) {
    Vec3 offset = second.minus(first);
    Vec3 buccal = ArchCurve.getBuccalDirection(ArchCurve.projectToArcLength(first.x(), first.y()));
    return Math.abs(offset.dot(buccal.cross(Vec3.Z))) < MAX_FRAGMENT_ARC_DISTANCE_MM
        && Math.abs(offset.z()) > Math.abs(offset.dot(buccal))
        && offset.length() < MAX_FRAGMENT_DISTANCE_MM;
  }

  private ToothCandidate toCandidate(ToothInstance instance, ArchPose pose) {
    Vec3 location = pose.apply(getLocation(instance));
    double[] likelihoods =
        IntStream.range(0, Fdi.POSITIONS)
            .mapToDouble(position ->
                (instance.getProbability(jaw, position) + MIN_LIKELIHOOD)
                    * AnatomyPrior.computeSizeLikelihood(jaw, position, instance.voxelCount()))
            .toArray();
    return new ToothCandidate(
        location.x(),
        location.y(),
        likelihoods,
        MIN_FALSE_POSITIVE_LIKELIHOOD
            + Math.pow(2 * (1 - instance.objectness()), 4)
                * Arrays.stream(instance.numberProbabilities()).max().orElseThrow());
  }
}
