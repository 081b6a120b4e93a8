package cuspid.data;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One patient's root resorption between two time points.
 *
 * @param teeth sorted by FDI number
 * @param notes on the pair as a whole, such as a left-right orientation that contradicts a header
 */
public record Resorption(List<Change> teeth, List<String> notes) {
  /** The loss in millimetres from which the grade is {@code >=2}. */
  public static final double THRESHOLD = 2;

  /**
   * One tooth. Lengths are in millimetres, and a withheld value is null.
   *
   * @param lengthT0 by ToothLM, as is {@code lengthT1}
   * @param loss T0's extent minus T1's, along T0's axis, after registering T1's crown to T0's
   * @param volumeLost from the root, in cubic millimetres
   * @param crownMisfit the RMS registration error of the two crowns
   * @param edgeShift the apical displacement of T1's incisal edge from T0's
   * @param reason why the tooth has no grade; null if it has one
   * @param surface at T0, in T0's world coordinates; null if the loss is withheld
   * @param deviation for each of its vertices, the signed distance to T1's surface, positive
   *     outwards
   * @param interval of the loss over perturbed predictions; null for label maps
   * @param apexPng slices through the apex at T0 and T1; null without grey values
   */
  public record Change(
      int fdi,
      @Nullable Double lengthT0,
      @Nullable Double lengthT1,
      @Nullable Double loss,
      @Nullable Double volumeLost,
      @Nullable Double crownMisfit,
      @Nullable Double edgeShift,
      @Nullable String reason,
      @Nullable Mesh surface,
      float @Nullable [] deviation,
      @Nullable LossInterval interval,
      byte @Nullable [] apexPng) {
    public Change {
      lengthT0 = MissingValues.nanToNull(lengthT0);
      lengthT1 = MissingValues.nanToNull(lengthT1);
      loss = MissingValues.nanToNull(loss);
      volumeLost = MissingValues.nanToNull(volumeLost);
      crownMisfit = MissingValues.nanToNull(crownMisfit);
      edgeShift = MissingValues.nanToNull(edgeShift);
      reason = MissingValues.emptyToNull(reason);
      if (surface == null || surface.faceCount() == 0) {
        surface = null;
        deviation = null;
      }
    }

    /** A change that was measured without grey values. */
    public Change(
        int fdi,
        @Nullable Double lengthT0,
        @Nullable Double lengthT1,
        @Nullable Double loss,
        @Nullable Double volumeLost,
        @Nullable Double crownMisfit,
        @Nullable Double edgeShift,
        @Nullable String reason,
        @Nullable Mesh surface,
        float @Nullable [] deviation) {
      this(
          fdi,
          lengthT0,
          lengthT1,
          loss,
          volumeLost,
          crownMisfit,
          edgeShift,
          reason,
          surface,
          deviation,
          null,
          null);
    }

    /** Returns the same measurements without a grade. */
    public Change withReason(String newReason) {
      return new Change(
          fdi,
          lengthT0,
          lengthT1,
          loss,
          volumeLost,
          crownMisfit,
          edgeShift,
          newReason,
          surface,
          deviation,
          interval,
          apexPng);
    }

    public Change withEvidence(@Nullable LossInterval newInterval, byte[] newApexPng) {
      return new Change(
          fdi,
          lengthT0,
          lengthT1,
          loss,
          volumeLost,
          crownMisfit,
          edgeShift,
          reason,
          surface,
          deviation,
          newInterval,
          newApexPng);
    }

    public boolean isGraded() {
      return reason == null && loss != null;
    }

    /** Returns {@code <2} or {@code >=2}, or null if the grade is withheld. */
    public @Nullable String getGrade() {
      return isGraded() ? Resorption.classifyLoss(MissingValues.nullToNan(loss)) : null;
    }

    public boolean isBorderline() {
      return isGraded() && Resorption.isBorderline(fdi, MissingValues.nullToNan(loss));
    }
  }

  /** The range of a loss over several predictions, in millimetres. */
  public record LossInterval(double minimum, double maximum) {}

  /** Rejects voxels over 1 mm, which is half of the threshold; {@code name} is the input's. */
  public static void requireFineSpacing(VoxelGrid grid, String name) {
    double maxSpacing =
        Math.max(grid.stepI().length(), Math.max(grid.stepJ().length(), grid.stepK().length()));
    if (maxSpacing > THRESHOLD / 2 + 1e-3) {
      throw new CuspidException(
          String.format(
              Locale.ROOT,
              "the voxel spacing of %s is %.2f mm; grading at 2 mm requires 1 mm or finer",
              name,
              maxSpacing));
    }
  }

  public static void requireToothNumbers(List<Integer> teeth) {
    for (int fdi : teeth) {
      if (!Fdi.isTooth(fdi)) {
        throw new CuspidException(fdi + " is not an FDI number");
      }
    }
  }

  public static String classifyLoss(double loss) {
    return loss >= THRESHOLD ? ">=2" : "<2";
  }

  /** Whether a loss is in the range where OERR-Net's grades were least reliable for that jaw. */
  public static boolean isBorderline(int fdi, double loss) {
    return Fdi.jaw(fdi) == Jaw.UPPER ? loss >= 1.6 && loss <= 2.4 : loss >= 1.2 && loss <= 2.8;
  }

  public Optional<Change> findTooth(int fdi) {
    return teeth.stream().filter(tooth -> tooth.fdi == fdi).findFirst();
  }
}
