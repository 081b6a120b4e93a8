package cuspid.toothlm;

import cuspid.data.Resorption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a patient's teeth at two times.
 *
 * @param tolerance the largest misfit of two crowns that are taken for the same, in millimetres
 */
record TimePointComparison(TimePointTeeth before, TimePointTeeth after, double tolerance) {

  /** In millimetres. A larger gain indicates a measurement error or continued root growth. */
  private static final double MAX_LENGTH_GAIN = 1;

  private static final String LENGTH_GAIN_REASON =
      "longer at T1: the root grew, an outline is wrong, or the times are exchanged";

  /** Measures {@code requestedTeeth}, or the teeth of either time point if it is empty. */
  Resorption measureResorption(List<Integer> requestedTeeth) {
    Set<Integer> teeth = new TreeSet<>(requestedTeeth);
    if (requestedTeeth.isEmpty()) {
      teeth.addAll(before.teeth().keySet());
      teeth.addAll(after.teeth().keySet());
    }
    List<String> notes = new ArrayList<>();
    List<String> swappedTimePoints =
        Stream.of(before.areSidesSwapped() ? "T0" : "", after.areSidesSwapped() ? "T1" : "")
            .filter(timePoint -> !timePoint.isEmpty())
            .toList();
    if (!swappedTimePoints.isEmpty()) {
      notes.add(
          "At "
              + String.join(" and ", swappedTimePoints)
              + ", the sides contradict the header: the teeth labelled right lie on the patient's left."
              + " Either the labels or the header have left and right swapped; check the tooth numbers.");
    }
    // All teeth are registered, because those that were not requested also identify the patient.
    ToothCorrespondence correspondence = ToothCorrespondence.of(before, after);
    correspondence.requireSamePatient(tolerance);
    return new Resorption(
        teeth.stream().map(fdi -> measureChange(fdi, correspondence)).toList(), notes);
  }

  private Resorption.Change measureChange(int fdi, ToothCorrespondence correspondence) {
    TimePointTeeth.MeasuredTooth earlier = before.teeth().get(fdi);
    TimePointTeeth.MeasuredTooth later = after.teeth().get(fdi);
    if (earlier == null || later == null) {
      String missingTimePoints = earlier != null ? "T1" : later != null ? "T0" : "T0 and T1";
      return createUnmeasuredChange(fdi, null, null, "missing at " + missingTimePoints);
    }
    if (earlier.defect() != null || later.defect() != null) {
      String defect =
          earlier.defect() == null ? later.defect() + " at T1" : earlier.defect() + " at T0";
      return createUnmeasuredChange(fdi, null, null, defect);
    }
    CrownRegistration registration =
        Objects.requireNonNull(correspondence.registrations().get(fdi));
    String rejectionReason =
        findRejectionReason(registration, correspondence.renumberedTeeth().contains(fdi));
    if (!rejectionReason.isEmpty()) {
      return createUnmeasuredChange(
          fdi,
          registration.rmsError(),
          registration.rmsError() > tolerance ? null : registration.computeEdgeShift(),
          rejectionReason);
    }
    return createChange(fdi, earlier, later, registration, registration.computeLengthLoss());
  }

  static Resorption.Change createChange(
      int fdi,
      TimePointTeeth.MeasuredTooth earlier,
      TimePointTeeth.MeasuredTooth later,
      CrownRegistration registration,
      double exactLoss) {
    // Rounded to the printed precision, so that a table never shows 2.000 next to the lower grade.
    double loss = Math.rint(exactLoss * 1000) / 1000;
    return new Resorption.Change(
        fdi,
        earlier.length().getMillimetres(),
        later.length().getMillimetres(),
        loss,
        registration.computeVolumeLoss(),
        registration.rmsError(),
        registration.computeEdgeShift(),
        loss < -MAX_LENGTH_GAIN ? LENGTH_GAIN_REASON : null,
        earlier.surface(),
        registration.deviation());
  }

  private String findRejectionReason(CrownRegistration registration, boolean isRenumbered) {
    // The contralateral tooth's crown is so similar that the registration error alone would accept
    // it.
    if (before.areSidesSwapped() != after.areSidesSwapped()
        && registration.transformDirectionToT0(after.rightDirection()).dot(before.rightDirection())
            < 0) {
      return "left and right are swapped at one time";
    }
    return isRenumbered
        ? "its number belongs to another tooth at one time"
        : registration.findMismatch(tolerance);
  }

  private Resorption.Change createUnmeasuredChange(
      int fdi, @Nullable Double registrationError, @Nullable Double edgeShift, String reason) {
    return new Resorption.Change(
        fdi,
        getLength(before, fdi),
        getLength(after, fdi),
        null,
        null,
        registrationError,
        edgeShift,
        reason,
        null,
        null);
  }

  private static @Nullable Double getLength(TimePointTeeth timePoint, int fdi) {
    TimePointTeeth.MeasuredTooth tooth = timePoint.teeth().get(fdi);
    return tooth == null || tooth.defect() != null ? null : tooth.length().getMillimetres();
  }
}
