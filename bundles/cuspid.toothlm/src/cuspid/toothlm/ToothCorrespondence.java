package cuspid.toothlm;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Vec3;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.DoubleStream;

/**
 * Verifies that equal numbers at two time points denote the same teeth of the same patient.
 *
 * @param registrations by FDI number, for each tooth that is intact at both time points
 * @param renumberedTeeth the numbers that denote different teeth at the two time points
 */
record ToothCorrespondence(
    Map<Integer, CrownRegistration> registrations, Set<Integer> renumberedTeeth) {
  /** Restorations and outlining errors affect single teeth; another patient affects most. */
  private static final double MAX_MISMATCH_FRACTION = 0.3;

  /** Of the median error to the tolerance. Two patients' lower incisors can be nearly alike. */
  private static final double MAX_MEDIAN_RATIO = 0.85;

  /** Treatment turns the line between two teeth by less than this cosine's 110 degrees. */
  private static final double REVERSED_ORDER_COSINE = -0.35;

  /** Another tooth is the better match if its registration error is lower by this ratio. */
  private static final double BETTER_MATCH_RATIO = 0.8;

  static ToothCorrespondence of(TimePointTeeth before, TimePointTeeth after) {
    Map<Integer, CrownRegistration> registrations = new TreeMap<>();
    before
        .teeth()
        .forEach((fdi, earlier) -> {
          TimePointTeeth.MeasuredTooth later = after.teeth().get(fdi);
          if (earlier.defect() == null && later != null && later.defect() == null) {
            registrations.put(fdi, CrownRegistration.of(earlier, later));
          }
        });
    Set<Integer> renumberedTeeth = findExchangedTeeth(before, after, registrations);
    registrations.forEach((fdi, registration) -> {
      if (hasShiftedNumber(before, after, fdi, registration.rmsError())) {
        renumberedTeeth.add(fdi);
      }
    });
    return new ToothCorrespondence(registrations, renumberedTeeth);
  }

  /** Throws if too many teeth differ by more than {@code tolerance}, in millimetres RMS. */
  void requireSamePatient(double tolerance) {
    double[] errors =
        registrations.entrySet().stream()
            .filter(entry -> !renumberedTeeth.contains(entry.getKey()))
            .map(Map.Entry::getValue)
            .mapToDouble(tooth -> Math.max(tooth.rmsError(), tooth.computeCoronalRootError()))
            .sorted()
            .toArray();
    long mismatchCount = DoubleStream.of(errors).filter(error -> error > tolerance).count();
    if (errors.length < 2) {
      return;
    }
    double median = errors[(errors.length - 1) / 2];
    if (mismatchCount >= Math.max(2, MAX_MISMATCH_FRACTION * errors.length)
        || median > MAX_MEDIAN_RATIO * tolerance) {
      throw new CuspidException(
          String.format(
              Locale.ROOT,
              "t0 and t1 do not show the same patient's teeth: %d of %d differ by more than tolerance (%s mm RMS), and the median is %.2f mm",
              mismatchCount,
              errors.length,
              tolerance,
              median));
    }
  }

  /** Finds the teeth whose order along the arch is reversed, which similar crowns do not reveal. */
  private static Set<Integer> findExchangedTeeth(
      TimePointTeeth before, TimePointTeeth after, Map<Integer, CrownRegistration> registrations) {
    Map<Integer, Vec3> earlierCentroids = computeCentroids(before);
    Map<Integer, Vec3> laterCentroids = computeCentroids(after);
    List<Integer> commonTeeth =
        earlierCentroids.keySet().stream().filter(laterCentroids::containsKey).toList();
    Set<Integer> exchangedTeeth = new TreeSet<>();
    for (int first : registrations.keySet()) {
      for (int second : commonTeeth) {
        if (first == second || Fdi.jaw(first) != Fdi.jaw(second)) {
          continue;
        }
        Vec3 laterOffset = computeOffset(laterCentroids, first, second);
        // The mean over the teeth estimates the head's rotation.
        Vec3 rotatedOffset =
            registrations.values().stream()
                .map(registration -> registration.transformDirectionToT0(laterOffset))
                .reduce(Vec3.ZERO, Vec3::plus);
        if (rotatedOffset.unit().dot(computeOffset(earlierCentroids, first, second).unit())
            < REVERSED_ORDER_COSINE) {
          exchangedTeeth.add(first);
        }
      }
    }
    return exchangedTeeth;
  }

  /**
   * Next to an extraction or a missed tooth, numbers can shift and keep their order. Then a similar
   * tooth of the other time point is the better match.
   */
  private static boolean hasShiftedNumber(
      TimePointTeeth before, TimePointTeeth after, int fdi, double rmsError) {
    List<Integer> earlierGroup = listSimilarTeeth(before, fdi);
    List<Integer> laterGroup = listSimilarTeeth(after, fdi);
    double maxError = BETTER_MATCH_RATIO * rmsError;
    return !earlierGroup.equals(laterGroup)
        && (earlierGroup.stream()
                .anyMatch(other -> computeError(before, other, after, fdi) < maxError)
            || laterGroup.stream()
                .anyMatch(other -> computeError(before, fdi, after, other) < maxError));
  }

  /** Returns the other incisors of the jaw, or the other premolars or molars of the quadrant. */
  private static List<Integer> listSimilarTeeth(TimePointTeeth timePoint, int fdi) {
    int toothClass = getToothClass(fdi);
    return timePoint.teeth().keySet().stream()
        .filter(other -> other != fdi && getToothClass(other) == toothClass)
        .filter(other -> toothClass == 0 ? Fdi.jaw(other) == Fdi.jaw(fdi) : other / 10 == fdi / 10)
        .toList();
  }

  private static int getToothClass(int fdi) {
    return switch (Fdi.type(fdi)) {
      case 1, 2 -> 0;
      case 3 -> 1;
      case 4, 5 -> 2;
      default -> 3;
    };
  }

  private static double computeError(
      TimePointTeeth before, int earlierFdi, TimePointTeeth after, int laterFdi) {
    TimePointTeeth.MeasuredTooth earlier = Objects.requireNonNull(before.teeth().get(earlierFdi));
    TimePointTeeth.MeasuredTooth later = Objects.requireNonNull(after.teeth().get(laterFdi));
    return earlier.hasReliableSide() && later.hasReliableSide()
        ? CrownRegistration.of(earlier, later).rmsError()
        : Double.POSITIVE_INFINITY;
  }

  private static Map<Integer, Vec3> computeCentroids(TimePointTeeth timePoint) {
    Map<Integer, Vec3> centroids = new HashMap<>();
    timePoint
        .teeth()
        .forEach((fdi, tooth) -> {
          if (tooth.hasReliableSide()) {
            centroids.put(fdi, tooth.computeCentroid());
          }
        });
    return centroids;
  }

  private static Vec3 computeOffset(Map<Integer, Vec3> centroids, int from, int to) {
    return Objects.requireNonNull(centroids.get(to))
        .minus(Objects.requireNonNull(centroids.get(from)));
  }
}
