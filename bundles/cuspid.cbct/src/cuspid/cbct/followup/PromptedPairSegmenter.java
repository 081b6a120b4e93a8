package cuspid.cbct.followup;

import cuspid.api.Progress;
import cuspid.cbct.FieldOfView;
import cuspid.cbct.FineSegmenter;
import cuspid.cbct.Grids;
import cuspid.cbct.IntensityScale;
import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.LabelMap;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.RegisteredTeeth.ImagePair;
import cuspid.data.RegisteredTeeth.RegisteredTooth;
import cuspid.data.RegisteredTeeth.SurfacePair;
import cuspid.data.ToothLength;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.SurfaceNets;
import cuspid.geometry.ToothDiameter;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.geometry.VoxelMask;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * Segments a registered tooth at both time points on one grid with T0's prompt, so that the
 * network's errors are the same at both and cancel in the loss.
 *
 * @param predictionCount the number of test-time augmentations, including the identity
 */
record PromptedPairSegmenter(
    FineSegmenter segmenter, TimePoint before, TimePoint after, int predictionCount)
    implements PairSegmenter {
  private static final double[] GAINS = {1, 0.88, 1.13};
  private static final double[] THRESHOLD_GAINS = {1, 0.8, 1.25};
  private static final double ROTATION_RADIANS = 0.08;
  private static final double MAX_SHIFT_MM = 0.5;

  /** A shorter outline has stopped before the apex, as it can next to a metal crown. */
  private static final double MIN_ANTERIOR_LENGTH_MM = 16;

  private static final double MIN_POSTERIOR_LENGTH_MM = 14;
  private static final float MAX_LOGIT = 6;
  private static final IntensityScale UNIT_SCALE = new IntensityScale(0, 1);

  @Override
  public RegisteredTooth segmentTooth(DetectedTooth tooth, Pose pose, Progress progress) {
    ToothAxis axis = ToothAxis.of(tooth);
    Volume prompt = FineSegmenter.createPrompt(tooth);
    Volume initialLogits = segmenter.segmentTooth(before.scan(), before.scale(), tooth, progress);
    ImagePair images =
        before.resamplePair(after, extendBeyondApex(initialLogits.grid(), axis), pose);
    Optional<VoxelMask> initialMask = FineSegmenter.findLargestComponent(initialLogits);
    if (initialMask.isEmpty()) {
      return RegisteredTooth.ofFlaw(tooth.fdi(), "not segmented at T0");
    }
    ToothRegion region = new ToothRegion(initialMask.get().toLabelMap(1), axis);
    Optional<String> truncation = region.findTruncation(images);
    if (truncation.isPresent()) {
      return RegisteredTooth.ofFlaw(tooth.fdi(), truncation.get());
    }
    List<SurfacePair> predictions = new ArrayList<>();
    for (int index = 0; index < predictionCount; index++) {
      progress.checkCancelled();
      ImagePair perturbed =
          before.resamplePair(
              after,
              index == 0 ? initialLogits.grid() : perturbGrid(initialLogits.grid(), index),
              pose);
      double gain = GAINS[index % GAINS.length];
      Volume earlierLogits =
          index == 0 ? initialLogits : predictLogits(perturbed.before(), gain, prompt);
      Optional<Mesh> earlier = extractSurface(earlierLogits);
      if (earlier.isEmpty()) {
        return RegisteredTooth.ofFlaw(tooth.fdi(), "no closed outline at T0");
      }
      ToothLength length = ToothDiameter.measure(earlier.get().vertices());
      length = length.axis().dot(axis.direction()) < 0 ? length.swapEnds() : length;
      if (length.getMillimetres()
          < (Fdi.isAnterior(tooth.fdi()) ? MIN_ANTERIOR_LENGTH_MM : MIN_POSTERIOR_LENGTH_MM)) {
        return RegisteredTooth.ofFlaw(tooth.fdi(), "outlined too short for a whole tooth at T0");
      }
      LabelMap outline =
          FineSegmenter.findLargestComponent(earlierLogits).orElseThrow().toLabelMap(1);
      ApicalChangeDetector.Change change =
          new ApicalChangeDetector(images, outline, length)
              .findChange(THRESHOLD_GAINS[index % THRESHOLD_GAINS.length])
              .orElse(null);
      Volume laterLogits = predictLogits(region.suppressNoise(perturbed), gain, prompt);
      if (change != null) {
        Optional<String> flaw = change.findFlaw();
        if (flaw.isPresent()) {
          return RegisteredTooth.ofFlaw(tooth.fdi(), flaw.get());
        }
        earlier = extractSurface(truncateRoot(earlierLogits, length, change.estimateApexHeight()));
        laterLogits = truncateRoot(laterLogits, length, change.coronalHeight());
      }
      Optional<Mesh> later = extractSurface(laterLogits);
      if (earlier.isEmpty() || later.isEmpty()) {
        return RegisteredTooth.ofFlaw(tooth.fdi(), "no closed outline at T1");
      }
      predictions.add(
          new SurfacePair(
              earlier.get(),
              later.get(),
              axis.direction(),
              change == null ? null : change.measureLoss()));
    }
    return new RegisteredTooth(tooth.fdi(), predictions, images, null);
  }

  /**
   * Rotates and shifts {@code grid} by amounts that depend only on {@code index}; mirrors odd ones.
   */
  private static VoxelGrid perturbGrid(VoxelGrid grid, int index) {
    Random random = new Random(index);
    Vec3 centre = Grids.getCentre(grid);
    Pose perturbation =
        CropOperations.createRigidTransform(
            centre,
            sampleDirection(random).times(ROTATION_RADIANS),
            centre.plus(sampleDirection(random).times(MAX_SHIFT_MM)));
    return Grids.flip(
        CropOperations.transformGrid(grid, perturbation), index % 2 == 1, false, false);
  }

  private static Vec3 sampleDirection(Random random) {
    return new Vec3(random.nextGaussian(), random.nextGaussian(), random.nextGaussian()).unit();
  }

  private Volume predictLogits(Volume image, double gain, Volume prompt) {
    return segmenter.predictLogits(
        new FieldOfView(UNIT_SCALE.normalize(image)),
        UNIT_SCALE.withGain(gain),
        prompt,
        image.grid());
  }

  /** Adds the region in which {@link ApicalChangeDetector} searches beyond the apex. */
  private static VoxelGrid extendBeyondApex(VoxelGrid grid, ToothAxis axis) {
    Vec3 end =
        axis.centroid()
            .plus(axis.direction().times(axis.apexHeight() - ApicalChangeDetector.SEARCH_DEPTH_MM));
    Vec3 margin = new Vec3(3, 3, 3);
    VoxelBox box =
        Grids.findCoveringBox(grid, VoxelGrid.fromBounds(end.minus(margin), end.plus(margin), 1));
    return box.union(Grids.findCoveringBox(grid, grid)).toSubgrid(grid);
  }

  /** Removes what lies less than {@code height} millimetres from the apex of {@code length}. */
  private static Volume truncateRoot(Volume logits, ToothLength length, double height) {
    float[] values = logits.values().clone();
    for (int index = 0; index < values.length; index++) {
      double distance =
          logits.grid().toWorld(index).minus(length.apex()).dot(length.axis()) - height;
      values[index] =
          (float) Math.min(values[index], MAX_LOGIT * distance / FineSegmenter.SPACING_MM);
    }
    return new Volume(logits.grid(), values);
  }

  /** Extracts the largest component's zero level; empty if there is none or the crop cuts it. */
  private static Optional<Mesh> extractSurface(Volume logits) {
    return FineSegmenter.findLargestComponent(logits)
        .filter(component -> !component.computeBounds().touchesBoundary(logits.grid()))
        .map(VoxelMask::fillHoles)
        .map(mask -> {
          float[] values = VolumeResampler.resampleTrilinear(logits, mask.grid(), 0).values();
          return SurfaceNets.extractIsosurface(
              mask.grid(),
              (k, slice) -> {
                for (int i = 0, index = k * slice.length; i < slice.length; i++, index++) {
                  float magnitude = Math.clamp(Math.abs(values[index]), 1e-3f, MAX_LOGIT);
                  slice[i] = mask.foreground()[index] ? -magnitude : magnitude;
                }
              });
        });
  }
}
