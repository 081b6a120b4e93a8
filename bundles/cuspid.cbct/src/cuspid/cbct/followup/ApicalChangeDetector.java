package cuspid.cbct.followup;

import cuspid.data.LabelMap;
import cuspid.data.RegisteredTeeth.ImagePair;
import cuspid.data.ToothLength;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the part of a root whose grey values have changed. Dentine does not remodel, so a change in
 * the root's core is resorption, even where the bone that replaced it looks like a root to the
 * network. The threshold follows the differences in the middle of the root, which hold the noise
 * and the differences between scanners. Heights are in millimetres from T0's apex towards the
 * crown.
 */
final class ApicalChangeDetector {
  private static final double SLAB_THICKNESS_MM = 0.3;
  private static final double DIFFERENCE_SIGMA_MM = 0.3;

  /**
   * In units of the middle root's RMS difference, and at least a fraction of dentine's contrast.
   */
  private static final double THRESHOLD_FACTOR = 2.5;

  private static final double MIN_THRESHOLD = 0.03;

  /** A slab has changed if this weighted fraction of its core has. */
  private static final double MIN_CHANGED_FRACTION = 0.4;

  /** A change that begins further from the outline's apex than this is not apical. */
  private static final double MAX_APEX_ERROR_MM = 3;

  /** In stable bone, changes are sought up to this far beyond the apex. */
  static final double SEARCH_DEPTH_MM = 6;

  private static final double MIN_CHANGE_LENGTH_MM = 0.5;

  /** Further from the apex, a short change is the edge of a filling at another sharpness. */
  private static final double MIN_INNER_CHANGE_LENGTH_MM = 1.5;

  /** Where the root ends, the core continues as a Gaussian tube of this radius. */
  private static final double TUBE_SIGMA_MM = 0.8;

  /** With less of it changed, the bone around the middle root has not been remodelled. */
  private static final double MAX_STABLE_BONE_FRACTION = 0.15;

  /**
   * A changed section of the root.
   *
   * @param inStableBone whether the bone is unchanged, so that {@code apicalHeight} is meaningful
   */
  record Change(double apicalHeight, double coronalHeight, boolean inStableBone) {
    /**
     * The ligament, the lamina dura and blur extend a change beyond the apex, within this range.
     */
    private static final double MIN_OVERHANG_MM = 0.3;

    private static final double MAX_OVERHANG_MM = 1;

    /** The outline's apex is moved outwards by at most this; a longer change may be a lesion. */
    private static final double MAX_APEX_EXTENSION_MM = 1;

    /** Corrects the outline's apex, if stable bone shows where the lost root ended. */
    double estimateApexHeight() {
      return inStableBone
          ? Math.clamp(0, apicalHeight + MIN_OVERHANG_MM, apicalHeight + MAX_OVERHANG_MM)
          : 0;
    }

    /** Returns a flaw if this change cannot be the loss of the outline's apex. */
    Optional<String> findFlaw() {
      if (coronalHeight <= 0 || estimateApexHeight() < -MAX_APEX_EXTENSION_MM) {
        return Optional.of(
            "the grey values changed beyond the apex: a lesion, or the outline is too short");
      }
      return apicalHeight > MAX_APEX_ERROR_MM
          ? Optional.of(
              "the grey values changed inside the root: a lesion, or the outline is too long")
          : Optional.empty();
    }

    /** Returns null in remodelled bone, where the change is only a lower bound on the loss. */
    @Nullable Double measureLoss() {
      return inStableBone ? Math.max(0, coronalHeight - estimateApexHeight()) : null;
    }
  }

  private final ToothLength length;
  private final double[] heights;
  private final float[] differences;
  private final float[] coreWeights;
  private final double noise;
  private final int[] boneIndices;

  /** {@code outline} and {@code length} are those of the tooth at T0. */
  ApicalChangeDetector(ImagePair images, LabelMap outline, ToothLength length) {
    this.length = length;
    VoxelGrid grid = images.before().grid();
    heights =
        IntStream.range(0, grid.getVoxelCount())
            .mapToDouble(index -> grid.toWorld(index).minus(length.apex()).dot(length.axis()))
            .toArray();
    Volume indicator =
        VolumeResampler.resampleTrilinear(CropOperations.toIndicator(outline), grid, 0);
    float[] mask = CropOperations.blur(indicator, 0.5).values();
    int[] reference = selectMiddleRoot(index -> mask[index] > 0.25);
    differences = computeDifferences(images, reference);
    noise =
        Math.sqrt(
            IntStream.of(reference)
                .mapToDouble(index -> Math.pow(differences[index], 2))
                .average()
                .orElse(1));
    // From about 0.5 to 1.5 mm outside the root.
    boneIndices = selectMiddleRoot(index -> mask[index] > 0.001 && mask[index] < 0.1);
    coreWeights = computeCoreWeights(grid, mask);
  }

  private int[] selectMiddleRoot(IntPredicate filter) {
    double total = length.getMillimetres();
    return IntStream.range(0, heights.length)
        .filter(index -> heights[index] > 0.25 * total && heights[index] < 0.5 * total)
        .filter(filter)
        .toArray();
  }

  /**
   * Returns the smoothed absolute differences, after matching mean and variance in {@code
   * reference}.
   */
  private static float[] computeDifferences(ImagePair images, int[] reference) {
    float[] earlier = images.before().values();
    float[] later = images.after().values();
    double earlierMean = computeMoment(earlier, reference, 0, 1);
    double laterMean = computeMoment(later, reference, 0, 1);
    double gain =
        Math.sqrt(
            computeMoment(earlier, reference, earlierMean, 2)
                / computeMoment(later, reference, laterMean, 2));
    float[] values = new float[earlier.length];
    for (int index = 0; index < values.length; index++) {
      double difference = earlier[index] - earlierMean - gain * (later[index] - laterMean);
      values[index] = Double.isFinite(difference) ? (float) difference : 0;
    }
    float[] smoothed =
        CropOperations.blur(new Volume(images.before().grid(), values), DIFFERENCE_SIGMA_MM)
            .values();
    for (int index = 0; index < values.length; index++) {
      smoothed[index] = Math.abs(smoothed[index]);
    }
    return smoothed;
  }

  private static double computeMoment(float[] values, int[] indices, double centre, int order) {
    return IntStream.of(indices)
        .mapToDouble(index -> Math.pow(values[index] - centre, order))
        .filter(Double::isFinite)
        .average()
        .orElse(0);
  }

  /** Favours the inside of the root, which neither the ligament nor an outlining error reaches. */
  private float[] computeCoreWeights(VoxelGrid grid, float[] mask) {
    Vec3 tip = computeCentroid(grid, mask, 0, 2.5);
    Vec3 direction = tip.minus(computeCentroid(grid, mask, 5, 7.5)).unit();
    float[] weights = new float[mask.length];
    for (int index = 0; index < mask.length; index++) {
      double weight = Math.pow(mask[index], 4);
      if (heights[index] < 1) {
        double radius = grid.toWorld(index).minus(tip).projectOntoPlane(direction).length();
        weight += 0.1 * Math.exp(-0.5 * Math.pow(radius / TUBE_SIGMA_MM, 2));
      }
      weights[index] = (float) weight;
    }
    return weights;
  }

  private Vec3 computeCentroid(VoxelGrid grid, float[] mask, double minHeight, double maxHeight) {
    Vec3 sum = Vec3.ZERO;
    double totalWeight = 1e-9;
    for (int index = 0; index < mask.length; index++) {
      if (mask[index] > 0 && heights[index] >= minHeight && heights[index] < maxHeight) {
        sum = sum.plus(grid.toWorld(index).times(mask[index]));
        totalWeight += mask[index];
      }
    }
    return sum.times(1 / totalWeight);
  }

  /** {@code thresholdGain} perturbs the threshold. */
  Optional<Change> findChange(double thresholdGain) {
    double threshold = thresholdGain * Math.max(THRESHOLD_FACTOR * noise, MIN_THRESHOLD);
    boolean isBoneStable =
        IntStream.of(boneIndices).filter(index -> differences[index] > threshold).count()
                < MAX_STABLE_BONE_FRACTION * boneIndices.length
            && threshold < 4 * MIN_THRESHOLD;
    // Remodelled bone differs everywhere, so only the outlined root can be compared.
    double minHeight = isBoneStable ? -SEARCH_DEPTH_MM : 0;
    int slabCount = (int) ((0.4 * length.getMillimetres() - minHeight) / SLAB_THICKNESS_MM);
    double[] totalWeights = new double[slabCount];
    double[] fractions = new double[slabCount];
    double[] magnitudes = new double[slabCount];
    for (int index = 0; index < heights.length; index++) {
      long slab = Math.round((heights[index] - minHeight) / SLAB_THICKNESS_MM);
      if (slab >= 0 && slab < slabCount) {
        totalWeights[(int) slab] += coreWeights[index];
        fractions[(int) slab] += differences[index] > threshold ? coreWeights[index] : 0;
        magnitudes[(int) slab] += coreWeights[index] * differences[index];
      }
    }
    for (int slab = 0; slab < slabCount; slab++) {
      fractions[slab] /= totalWeights[slab] + 1e-6;
      magnitudes[slab] /= totalWeights[slab] + 1e-6;
    }

    return findChangedSlabs(fractions)
        .map(range ->
            new Change(
                minHeight + SLAB_THICKNESS_MM * findEdge(magnitudes, range.first, range.last, -1),
                minHeight + SLAB_THICKNESS_MM * findEdge(magnitudes, range.last, range.first, 1),
                isBoneStable))
        .filter(change ->
            change.coronalHeight - change.apicalHeight
                >= (change.apicalHeight > MAX_APEX_ERROR_MM
                    ? MIN_INNER_CHANGE_LENGTH_MM
                    : MIN_CHANGE_LENGTH_MM));
  }

  private record SlabRange(int first, int last) {}

  /** Finds the maximum subarray of the changed fractions. */
  private static Optional<SlabRange> findChangedSlabs(double[] fractions) {
    Optional<SlabRange> best = Optional.empty();
    double bestScore = 0;
    for (int first = 0; first < fractions.length; first++) {
      double score = 0;
      for (int last = first; last < fractions.length; last++) {
        score += fractions[last] - MIN_CHANGED_FRACTION;
        if (score > bestScore) {
          bestScore = score;
          best = Optional.of(new SlabRange(first, last));
        }
      }
    }
    return best;
  }

  /**
   * Blur widens a strong change, so its edge is where it falls to half of its nearby maximum.
   * Returns a fractional slab index; {@code outward} is the step from {@code otherEnd} to {@code
   * end}.
   */
  private static double findEdge(double[] magnitudes, int end, int otherEnd, int outward) {
    double halfMaximum =
        IntStream.rangeClosed(0, Math.min(4, Math.abs(end - otherEnd)))
                .mapToDouble(offset -> magnitudes[end - outward * offset])
                .max()
                .orElseThrow()
            / 2;
    int slab = end;
    while (magnitudes[slab] < halfMaximum) {
      slab -= outward;
    }
    double drop =
        magnitudes[slab] - magnitudes[Math.clamp(slab + outward, 0, magnitudes.length - 1)];
    return slab + outward * (drop > 0 ? Math.min(1, (magnitudes[slab] - halfMaximum) / drop) : 0.5);
  }
}
