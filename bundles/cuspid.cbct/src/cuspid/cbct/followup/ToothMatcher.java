package cuspid.cbct.followup;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Pairs the teeth of two time points by their grey values, since either numbering may be wrong. */
final class ToothMatcher {
  /** Below this gradient correlation, two images do not show the same tooth. */
  private static final double MIN_SIMILARITY = 0.85;

  /** No other initialisation or tooth is tried after a correlation this high. */
  private static final double CERTAIN_SIMILARITY = 0.97;

  private static final double COARSE_SPACING_MM = 1;
  private static final double FINE_SPACING_MM = 0.5;
  private static final double SEARCH_MARGIN_MM = 4;

  /** Initial rotations about the long axis in radians, for teeth that treatment has derotated. */
  private static final double[] INITIAL_AXIAL_ROTATIONS = {0, 0.6, -0.6};

  /** A tooth at T0, the number of its counterpart at T1, and their registration. */
  record Match(int earlierFdi, int laterFdi, Pose pose, double similarity) {
    boolean isSameTooth() {
      return similarity >= MIN_SIMILARITY;
    }
  }

  private record MovingTooth(int fdi, ToothAxis axis, Volume coarseCrop, Volume fineCrop) {}

  private final TimePoint before;
  private final List<MovingTooth> laterTeeth;

  ToothMatcher(TimePoint before, TimePoint after) {
    this.before = before;
    laterTeeth =
        after.detections().teeth().stream()
            .map(tooth ->
                new MovingTooth(
                    tooth.fdi(),
                    ToothAxis.of(tooth),
                    IntensityRegistration.createCrop(
                        after, tooth, COARSE_SPACING_MM, SEARCH_MARGIN_MM),
                    IntensityRegistration.createCrop(
                        after, tooth, FINE_SPACING_MM, SEARCH_MARGIN_MM)))
            .toList();
  }

  /** Returns the matches by number at T0; throws unless both volumes show one patient alike. */
  static Map<Integer, Match> matchTeeth(TimePoint before, TimePoint after, Progress progress) {
    if (before.detections().headDown() != after.detections().headDown()
        || before.detections().backToFront() != after.detections().backToFront()) {
      throw new CuspidException(
          "only one of t0 and t1 contradicts the orientation in its header, so their sides cannot be paired: export both alike");
    }
    Map<Integer, Match> matches = new ToothMatcher(before, after).assignTeeth(progress);
    // A mirrored contralateral tooth can pass for the same tooth.
    double similarity = computeMedianSimilarity(matches);
    if (similarity < CERTAIN_SIMILARITY) {
      double mirroredSimilarity =
          computeMedianSimilarity(new ToothMatcher(before, after.mirror()).assignTeeth(progress));
      if (mirroredSimilarity > Math.max(similarity, MIN_SIMILARITY)) {
        throw new CuspidException(
            "t1 is a mirror image of t0: one header has left and right swapped");
      }
    }
    requireSamePatient(matches);
    return matches;
  }

  private static double computeMedianSimilarity(Map<Integer, Match> matches) {
    return matches.values().stream()
        .mapToDouble(Match::similarity)
        .sorted()
        .skip(matches.size() / 2)
        .findFirst()
        .orElse(0);
  }

  /** Assigns each tooth at most one counterpart, best first. */
  Map<Integer, Match> assignTeeth(Progress progress) {
    List<Match> candidates = new ArrayList<>();
    for (DetectedTooth tooth : before.detections().teeth()) {
      progress.checkCancelled();
      candidates.addAll(registerCandidates(tooth));
    }
    candidates.sort(Comparator.comparingDouble(Match::similarity).reversed());
    Map<Integer, Match> matches = new TreeMap<>();
    Set<Integer> assignedTeeth = new HashSet<>();
    for (Match match : candidates) {
      if (!matches.containsKey(match.earlierFdi) && assignedTeeth.add(match.laterFdi)) {
        matches.put(match.earlierFdi, match);
      }
    }
    return matches;
  }

  /** Throws unless most of {@code matches} show the same tooth. */
  private static void requireSamePatient(Map<Integer, Match> matches) {
    // A tooth that is mostly outside either field of view has a similarity of 0.
    List<Match> comparable =
        matches.values().stream().filter(match -> match.similarity != 0).toList();
    long similarCount = comparable.stream().filter(Match::isSameTooth).count();
    if (comparable.isEmpty()) {
      throw new CuspidException("t0 and t1 have no tooth in common");
    }
    if (2 * similarCount <= comparable.size()) {
      throw new CuspidException(
          String.format(
              Locale.ROOT,
              "t0 and t1 do not show the same patient's teeth: only %d of %d match in their grey values",
              similarCount,
              comparable.size()));
    }
  }

  /** Registers the tooth of the same number, and then its neighbours unless that one is certain. */
  private List<Match> registerCandidates(DetectedTooth tooth) {
    ToothAxis axis = ToothAxis.of(tooth);
    var coarse = new IntensityRegistration(before, tooth, axis, COARSE_SPACING_MM);
    var fine = new IntensityRegistration(before, tooth, axis, FINE_SPACING_MM);
    List<MovingTooth> neighbours =
        laterTeeth.stream()
            .filter(other -> Fdi.jaw(other.fdi) == Fdi.jaw(tooth.fdi()))
            .filter(other -> Math.abs(Fdi.position(other.fdi) - Fdi.position(tooth.fdi())) <= 1)
            .sorted(Comparator.comparing(other -> other.fdi != tooth.fdi()))
            .toList();
    List<Match> matches = new ArrayList<>();
    for (MovingTooth other : neighbours) {
      var result = fine.register(other.fineCrop, searchInitialPose(coarse, axis, other));
      matches.add(new Match(tooth.fdi(), other.fdi, result.pose(), result.similarity()));
      if (result.similarity() >= CERTAIN_SIMILARITY) {
        break;
      }
    }
    return matches;
  }

  private static Pose searchInitialPose(
      IntensityRegistration registration, ToothAxis axis, MovingTooth other) {
    Vec3 source = axis.centroid();
    Vec3 target = other.axis.centroid();
    var best =
        registration.register(
            other.coarseCrop, CropOperations.createRigidTransform(source, Vec3.ZERO, target));
    Vec3 tilt = axis.direction().cross(other.axis.direction());
    for (double angle : INITIAL_AXIAL_ROTATIONS) {
      if (best.similarity() < CERTAIN_SIMILARITY) {
        Pose initialPose =
            CropOperations.createRigidTransform(source, axis.direction().times(angle), source)
                .andThen(CropOperations.createRigidTransform(source, tilt, target));
        var result = registration.register(other.coarseCrop, initialPose);
        best = result.similarity() > best.similarity() ? result : best;
      }
    }
    return best.pose();
  }
}
