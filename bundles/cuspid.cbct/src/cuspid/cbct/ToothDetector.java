package cuspid.cbct;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.DetectedTeeth;
import cuspid.data.LabelSchema;
import cuspid.data.Model;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.inference.NativePredictor;
import cuspid.inference.Predictor;
import cuspid.inference.SlidingWindowInferer;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Layer;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Detects and numbers the teeth of a CBCT volume at 1 mm. The network sees one window at a time, so
 * time and memory do not grow with the field of view. Thread-safe.
 */
public final class ToothDetector implements AutoCloseable {
  /** The window's width and depth, and its height, in voxels. It holds a dentition with margins. */
  private static final int WINDOW_WIDTH = 112;

  private static final int WINDOW_HEIGHT = 96;

  /** The window is moved if a tooth is closer than this to a face that cuts the volume. */
  private static final int MIN_CONTEXT_VOXELS = 5;

  /** With this sum of confidences a window holds the dentition, and no other is tried. */
  private static final double SUFFICIENT_EVIDENCE = 6;

  private static final double MAX_VOLUME_EXTENT_MM = 500;
  private static final double MAX_SPACING_MM = 1.5;

  /** An 8-bit CBCT has more distinct values than this. */
  private static final int MAX_LABEL_COUNT = 120;

  private final Predictor predictor;

  /** Takes ownership of {@code predictor}, whose channels are {@link DetectorNetwork}'s. */
  public ToothDetector(Predictor predictor) {
    this.predictor = predictor;
  }

  public static ToothDetector load(Model model, ComputeConfig compute) {
    model.requireTask(DetectorNetwork.TASK).requireInput(DetectorNetwork.INPUT_KIND);
    Layer network = DetectorNetwork.create();
    network.load(compute, model);
    return new ToothDetector(
        new MirroredDetectorPredictor(new NativePredictor(model.name(), network, compute)));
  }

  /** Returns no teeth if the volume has none. */
  public DetectedTeeth detect(FieldOfView scan, Progress progress) {
    VoxelGrid bounds = computeBounds(scan.getVolume());
    rejectLabelMap(scan.getVolume());
    DetectedTeeth best = DetectedTeeth.NONE;
    Set<VoxelBox> visitedWindows = new HashSet<>();
    for (Vec3 centre : RegionProposals.findCentres(scan)) {
      progress.checkCancelled();
      VoxelBox window = placeWindow(bounds, centre);
      if (!visitedWindows.add(window)) {
        continue;
      }
      DetectedTeeth detections = detectInWindow(scan, window.toSubgrid(bounds));
      if (!detections.teeth().isEmpty()) {
        VoxelBox dentition = Grids.findDentitionBox(bounds, detections);
        VoxelBox centred = placeWindow(bounds, Grids.getCentre(dentition.toSubgrid(bounds)));
        if (!window.union(dentition.expand(MIN_CONTEXT_VOXELS).clipTo(bounds)).equals(window)
            && visitedWindows.add(centred)) {
          detections = detectInWindow(scan, centred.toSubgrid(bounds));
        }
      }
      best =
          OrientationHypothesis.computeEvidence(detections)
                  > OrientationHypothesis.computeEvidence(best)
              ? detections
              : best;
      if (OrientationHypothesis.computeEvidence(best) >= SUFFICIENT_EVIDENCE) {
        break;
      }
    }
    boolean areDense =
        !best.teeth().isEmpty() && IntensityScale.forRefiner(scan, best).hasContrast();
    return areDense ? best : DetectedTeeth.NONE;
  }

  /** A label map has several small integers, and most labelled voxels equal their neighbour. */
  private static void rejectLabelMap(Volume volume) {
    float[] values = volume.values();
    BitSet labels = new BitSet();
    long labelledCount = 0;
    long repeatedCount = 0;
    for (int index = 1; index < values.length; index++) {
      int label = (int) values[index];
      if (label != values[index] || label < 0 || label > LabelSchema.MAX_VALUE) {
        return;
      }
      if (label > 0) {
        labels.set(label);
        labelledCount++;
        repeatedCount += label == values[index - 1] ? 1 : 0;
      }
    }
    if (labels.cardinality() > 1
        && labels.cardinality() < MAX_LABEL_COUNT
        && repeatedCount > 0.7 * labelledCount) {
      throw new CuspidException(
          "the volume is a label map with %s labels, not a CBCT".formatted(labels.cardinality()));
    }
  }

  /** Returns an axis-aligned grid at the detector's spacing that covers {@code volume}. */
  private static VoxelGrid computeBounds(Volume volume) {
    VoxelGrid grid = volume.grid();
    double maxSpacing =
        Math.max(grid.stepI().length(), Math.max(grid.stepJ().length(), grid.stepK().length()));
    if (maxSpacing > MAX_SPACING_MM) {
      throw new CuspidException(
          "the voxel spacing is %.2f mm, but segmenting teeth needs at most %s mm"
              .formatted(maxSpacing, MAX_SPACING_MM));
    }
    VoxelGrid lattice =
        VoxelGrid.fromBounds(grid.origin(), grid.origin(), DetectorNetwork.SPACING_MM);
    VoxelGrid bounds = Grids.findCoveringBox(lattice, grid).toSubgrid(lattice);
    int extent = Math.max(bounds.sizeI(), Math.max(bounds.sizeJ(), bounds.sizeK()));
    if (extent > MAX_VOLUME_EXTENT_MM) {
      throw new CuspidException(
          "the volume spans %s mm, over the limit of 500 mm; check its voxel size"
              .formatted(extent));
    }
    return bounds;
  }

  /** Returns the window within {@code bounds} whose centre is nearest to {@code centre}. */
  private static VoxelBox placeWindow(VoxelGrid bounds, Vec3 centre) {
    Vec3 index = VolumeResampler.toContinuousIndex(bounds, centre);
    int i = computeStart(index.x(), WINDOW_WIDTH, bounds.sizeI());
    int j = computeStart(index.y(), WINDOW_WIDTH, bounds.sizeJ());
    int k = computeStart(index.z(), WINDOW_HEIGHT, bounds.sizeK());
    return new VoxelBox(i, j, k, i + WINDOW_WIDTH - 1, j + WINDOW_WIDTH - 1, k + WINDOW_HEIGHT - 1)
        .clipTo(bounds);
  }

  private static int computeStart(double centre, int windowSize, int gridSize) {
    return Math.clamp(Math.round(centre - windowSize / 2.0), 0, Math.max(0, gridSize - windowSize));
  }

  private DetectedTeeth detectInWindow(FieldOfView scan, VoxelGrid window) {
    VoxelGrid grid = Grids.pad(window, 1, DetectorNetwork.SIZE_MULTIPLE);
    Volume greyValues = scan.resample(grid);
    IntensityScale scale = IntensityScale.forDetector(greyValues);
    if (!scale.hasContrast()) {
      return DetectedTeeth.NONE;
    }
    Volume normalized = scale.normalize(greyValues);
    return OrientationHypothesis.detectUpright((headDown, backToFront) ->
        findInstances(
            VolumeResampler.resampleTrilinear(
                normalized, Grids.reorient(grid, headDown, backToFront), 0)));
  }

  private List<ToothInstance> findInstances(Volume input) {
    VoxelGrid grid = input.grid();
    float[] output =
        predictor
            .predict(
                SlidingWindowInferer.toSample(List.of(input)),
                1,
                DetectorNetwork.CHANNEL_COUNT,
                grid.sizeK(),
                grid.sizeJ(),
                grid.sizeI())
            .values();
    return new InstanceClustering(grid, output).findInstances();
  }

  @Override
  public void close() {
    predictor.close();
  }
}
