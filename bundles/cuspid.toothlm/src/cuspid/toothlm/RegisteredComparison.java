package cuspid.toothlm;

import cuspid.data.Mesh;
import cuspid.data.RegisteredTeeth;
import cuspid.data.RegisteredTeeth.RegisteredTooth;
import cuspid.data.RegisteredTeeth.SurfacePair;
import cuspid.data.Resorption;
import cuspid.data.ToothLength;
import cuspid.data.Vec3;
import cuspid.toothlm.TimePointTeeth.MeasuredTooth;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Compares one tooth's registered surfaces over several predictions.
 *
 * @param earlier from the prediction with the median loss, as are {@code later} and {@code crowns}
 * @param losses the displacement of the apex along T0's axis in each prediction, sorted
 */
record RegisteredComparison(
    RegisteredTooth tooth,
    MeasuredTooth earlier,
    MeasuredTooth later,
    CrownRegistration crowns,
    double[] losses) {
  /** Predictions that differ by more than this many millimetres give no grade. */
  private static final double MAX_INTERVAL_WIDTH = 1;

  static Resorption measureResorption(RegisteredTeeth registered, double tolerance) {
    Map<Integer, RegisteredComparison> comparisons = new HashMap<>();
    Map<Integer, CrownRegistration> crowns = new HashMap<>();
    for (RegisteredTooth tooth : registered.teeth()) {
      if (tooth.flaw() == null) {
        RegisteredComparison comparison = of(tooth);
        comparisons.put(tooth.fdi(), comparison);
        crowns.put(tooth.fdi(), comparison.crowns);
      }
    }
    new ToothCorrespondence(crowns, Set.of()).requireSamePatient(tolerance);
    return new Resorption(
        registered.teeth().stream()
            .map(tooth -> {
              RegisteredComparison comparison = comparisons.get(tooth.fdi());
              return comparison == null
                  ? new Resorption.Change(
                      tooth.fdi(), null, null, null, null, null, null, tooth.flaw(), null, null)
                  : comparison.createChange(tolerance);
            })
            .toList(),
        registered.notes());
  }

  private static RegisteredComparison of(RegisteredTooth tooth) {
    SurfacePair first = tooth.predictions().getFirst();
    Vec3 axis = measureTooth(first.before(), first.coronalDirection()).length().axis();
    List<SurfacePair> predictions =
        tooth.predictions().stream()
            .sorted(Comparator.comparingDouble(pair -> computeLoss(pair, axis)))
            .toList();
    SurfacePair median = predictions.get(predictions.size() / 2);
    MeasuredTooth earlier = measureTooth(median.before(), axis);
    MeasuredTooth later = measureTooth(median.after(), axis);
    return new RegisteredComparison(
        tooth,
        earlier,
        later,
        CrownRegistration.ofAligned(earlier, later),
        predictions.stream().mapToDouble(pair -> computeLoss(pair, axis)).toArray());
  }

  private static MeasuredTooth measureTooth(Mesh surface, Vec3 coronalDirection) {
    ToothLength length = ToothLm.EXACT.measureLength(surface);
    return new MeasuredTooth(
        surface, length.axis().dot(coronalDirection) < 0 ? length.swapEnds() : length, null);
  }

  /** The crowns are registered, so an outlining error at the incisal edge is left out. */
  private static double computeLoss(SurfacePair pair, Vec3 axis) {
    if (pair.greyValueLoss() != null) {
      return pair.greyValueLoss();
    }
    Vec3 earlierApex = ToothLm.measureAlongAxis(pair.before().vertices(), axis).apex();
    return ToothLm.measureAlongAxis(pair.after().vertices(), axis)
        .apex()
        .minus(earlierApex)
        .dot(axis);
  }

  private Resorption.Change createChange(double tolerance) {
    var interval = new Resorption.LossInterval(losses[0], losses[losses.length - 1]);
    double width = interval.maximum() - interval.minimum();
    String reason = crowns.findMismatch(tolerance);
    if (reason.isEmpty() && width > MAX_INTERVAL_WIDTH) {
      reason = String.format(Locale.ROOT, "perturbed predictions disagree by %.1f mm", width);
    }
    Resorption.Change change =
        reason.isEmpty()
            ? TimePointComparison.createChange(
                tooth.fdi(), earlier, later, crowns, losses[losses.length / 2])
            : new Resorption.Change(
                tooth.fdi(), null, null, null, null, crowns.rmsError(), null, reason, null, null);
    return change.withEvidence(
        losses.length > 1 ? interval : null,
        ApexImage.renderPng(Objects.requireNonNull(tooth.images()), earlier, later));
  }
}
