package cuspid.swinunetr;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.geometry.VoxelMask;
import cuspid.inference.IntensityNormalizer;
import cuspid.inference.MirroringPredictor;
import cuspid.inference.MirroringPredictor.MirrorAxis;
import cuspid.inference.NativePredictor;
import cuspid.inference.OnnxPredictor;
import cuspid.inference.Predictor;
import cuspid.inference.SignatureCheckingPredictor;
import cuspid.inference.SlidingWindowInferer;
import cuspid.inference.SlidingWindowInferer.WindowSize;
import cuspid.inference.WindowWeighting;
import cuspid.nn.ComputeConfig;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Localises the incisors at low resolution, segments that region, and resamples the labels to the
 * input grid.
 */
final class IncisorSegmenter implements AutoCloseable {
  /** The margin around the localised incisors, in millimetres. */
  static final double MARGIN = 3;

  /** In millimetres: how far the region expands where a tooth reaches its boundary. */
  private static final double EXPANSION_STEP = 6;

  /** In millimetres: how far the region's faces may deviate from the margin. */
  private static final double MARGIN_TOLERANCE = 1.8;

  private static final int MAX_PASSES = 4;

  /** Locator responses below this fraction of the maximum logit margin are mostly other teeth. */
  private static final double MIN_LOGIT_FRACTION = 0.25;

  /** In millimetres: upper bounds on the extent of a head, and of a dentition. */
  private static final double MAX_VOLUME_EXTENT = 500;

  private static final double MAX_REGION_EXTENT = 110;

  /** In millimetres: the maximum distance between upper and lower incisors, with the mouth open. */
  private static final double MAX_JAW_DISTANCE = 25;

  private final SegmenterConfig config;
  private final SlidingWindowInferer inferer;
  private final Predictor predictor;
  private final Optional<Predictor> locator;

  /**
   * Takes ownership of both predictors.
   *
   * @param locator returns background and incisor logits for a whole low-resolution volume
   */
  IncisorSegmenter(SegmenterConfig config, Predictor predictor, Optional<Predictor> locator) {
    this.config = config;
    this.inferer =
        new SlidingWindowInferer(
            WindowSize.ofCube(config.roiSize()), config.getClassCount(), WindowWeighting.SINE);
    this.predictor = predictor;
    this.locator = locator;
  }

  static IncisorSegmenter load(Model model, ComputeConfig compute) {
    SegmenterConfig config = SegmenterConfig.of(model);
    if (OnnxPredictor.ARCHITECTURE.equals(config.architecture())) {
      return new IncisorSegmenter(
          config, OnnxPredictor.load(model, compute.threadCount()), Optional.empty());
    }
    IncisorNet net = new IncisorNet(config);
    net.load(compute, model);
    return new IncisorSegmenter(
        config,
        SignatureCheckingPredictor.of(
            new NativePredictor(model.name(), net.segmentationNetwork, compute), model.card()),
        config.hasLocator()
            ? Optional.of(new NativePredictor(model.name(), net.locator, compute))
            : Optional.empty());
  }

  @Override
  public void close() {
    predictor.close();
    locator.ifPresent(Predictor::close);
  }

  /** Adds left-right test-time augmentation, in which each tooth becomes its contralateral one. */
  static Predictor withMirroring(Predictor predictor, List<Integer> teeth) {
    var leftRight =
        new MirrorAxis(
            0, c -> c == 0 ? 0 : teeth.indexOf(Fdi.getContralateral(teeth.get(c - 1))) + 1);
    return new MirroringPredictor(predictor, List.of(leftRight));
  }

  private ForegroundPrediction predictRegion(
      Predictor windowPredictor,
      VoxelGrid grid,
      Function<VoxelGrid, Volume> sampler,
      double overlap,
      Progress progress) {
    return ForegroundPrediction.fromScores(
        grid, inferer.infer(windowPredictor, grid, sampler.andThen(List::of), overlap, progress));
  }

  /** Returns the bounds of {@code volume}, and rejects one that is larger than a head. */
  static WorldBounds getValidatedBounds(Volume volume) {
    WorldBounds volumeBounds = WorldBounds.of(volume.grid());
    if (volumeBounds.getLongestSide() > MAX_VOLUME_EXTENT) {
      throw new CuspidException(
          "the volume spans "
              + Math.round(volumeBounds.getLongestSide())
              + " mm, over the limit of 500 mm; check its voxel size");
    }
    return volumeBounds;
  }

  LabelMap segment(
      Volume volume,
      IntensityNormalizer normalizer,
      double overlap,
      Progress progress,
      Consumer<String> notes) {
    Function<VoxelGrid, Volume> sampler = grid -> normalizer.resampleNormalized(volume, grid);
    byte[] labels = new byte[volume.grid().getVoxelCount()];
    Optional<WorldBounds> incisorBounds =
        locateIncisors(getValidatedBounds(volume), sampler, progress);
    if (incisorBounds.isEmpty() || incisorBounds.get().getLongestSide() > MAX_REGION_EXTENT) {
      notes.accept(
          incisorBounds.isEmpty()
              ? "no incisor was found"
              : "the model predicts incisors over more than 110 mm, so none is segmented");
      return new LabelMap(volume.grid(), labels);
    }
    ForegroundPrediction prediction =
        refineRegion(incisorBounds.get().expand(MARGIN), sampler, overlap, progress);
    Set<Integer> truncatedClasses = new HashSet<>();
    computeToothBounds(prediction)
        .forEach((c, box) -> {
          if (box.touchesBoundary(prediction.classes().grid())) {
            truncatedClasses.add(c);
          }
        });
    byte[] fdiOfClass = new byte[config.getClassCount()];
    for (int c = 1; c < fdiOfClass.length; c++) {
      int fdi = config.teeth().get(c - 1);
      fdiOfClass[c] = (byte) (truncatedClasses.contains(c) ? 0 : fdi);
      if (truncatedClasses.contains(c)) {
        // The root would be truncated at the region's boundary, and measured as resorbed.
        notes.accept(
            "tooth "
                + fdi
                + " is excluded: its segmentation extends far beyond the localised incisor region");
      }
    }
    LabelMap map = new LabelMap(volume.grid(), labels);
    Optional<VoxelBox> covered =
        WorldBounds.of(prediction.probability().grid()).findCoveringVoxels(volume.grid());
    if (covered.isPresent()) {
      resampleLabels(map, covered.get(), prediction, fdiOfClass);
    }
    return map;
  }

  /** Repeats inference until the windows are centred on the teeth, as they were in training. */
  private ForegroundPrediction refineRegion(
      WorldBounds initialBounds,
      Function<VoxelGrid, Volume> sampler,
      double overlap,
      Progress progress) {
    // Only networks trained by Cuspid are known to use mirror augmentation and to segment
    // single-rooted teeth.
    boolean trainedByCuspid =
        config.hasLocator() && config.teeth().equals(SegmenterConfig.INCISORS);
    VoxelGrid inferenceGrid = createInferenceGrid(initialBounds);
    for (int pass = 1; ; pass++) {
      // The first pass only positions the windows, so it uses no overlap or mirroring.
      Predictor passPredictor =
          trainedByCuspid && pass > 1 ? withMirroring(predictor, config.teeth()) : predictor;
      ForegroundPrediction rawPrediction =
          predictRegion(
              passPredictor,
              inferenceGrid,
              sampler,
              trainedByCuspid && pass == 1 ? 0 : overlap,
              progress);
      ForegroundPrediction prediction =
          trainedByCuspid
              ? IncisorNumbering.assignNumbers(rawPrediction, config.getClassCount())
              : rawPrediction;
      Optional<VoxelBox> toothBounds =
          computeToothBounds(prediction).values().stream().reduce(VoxelBox::union);
      if (toothBounds.isEmpty() || pass == MAX_PASSES) {
        return prediction;
      }
      WorldBounds currentBounds = WorldBounds.of(inferenceGrid);
      WorldBounds targetBounds =
          WorldBounds.of(toothBounds.get().toSubgrid(inferenceGrid)).expand(MARGIN);
      if ((pass > 1 || !trainedByCuspid)
          && WorldBounds.of(createInferenceGrid(targetBounds)).computeMaxFaceDistance(currentBounds)
              < MARGIN_TOLERANCE) {
        return prediction;
      }
      inferenceGrid =
          createInferenceGrid(
              targetBounds.expandProtrudingFaces(
                  currentBounds.expand(MARGIN_TOLERANCE), EXPANSION_STEP - MARGIN));
    }
  }

  private VoxelGrid createInferenceGrid(WorldBounds region) {
    return region.createCoveringGrid(config.spacing(), config.roiSize(), 1);
  }

  private static void resampleLabels(
      LabelMap map, VoxelBox box, ForegroundPrediction prediction, byte[] fdiOfClass) {
    VoxelGrid boxGrid = box.toSubgrid(map.grid());
    float[] probability =
        VolumeResampler.resampleTrilinear(prediction.probability(), boxGrid, 0).values();
    byte[] classes = VolumeResampler.resampleNearest(prediction.classes(), boxGrid).labels();
    for (int k = box.minK(), sourceIndex = 0; k <= box.maxK(); k++) {
      for (int j = box.minJ(); j <= box.maxJ(); j++) {
        for (int i = box.minI(); i <= box.maxI(); i++, sourceIndex++) {
          map.labels()[map.grid().toIndex(i, j, k)] =
              probability[sourceIndex] > 0.5 ? fdiOfClass[classes[sourceIndex]] : 0;
        }
      }
    }
  }

  /** Computes the bounding box of each class's largest connected component. */
  private static Map<Integer, VoxelBox> computeToothBounds(ForegroundPrediction prediction) {
    LabelMap labelMap = prediction.toLabelMap();
    Map<Integer, VoxelBox> boxes = VoxelBox.ofLabels(labelMap);
    boxes.replaceAll(
        (c, box) -> VoxelMask.of(labelMap, c, box).keepLargestComponent().computeBounds());
    return boxes;
  }

  private Optional<WorldBounds> locateIncisors(
      WorldBounds volumeBounds, Function<VoxelGrid, Volume> sampler, Progress progress) {
    VoxelGrid coarseGrid =
        volumeBounds.createCoveringGrid(
            IncisorNet.LOCATOR_SPACING, IncisorNet.LOCATOR_STRIDE, IncisorNet.LOCATOR_STRIDE);
    byte[] mask = new byte[coarseGrid.getVoxelCount()];
    if (locator.isPresent()) {
      float[] logits =
          locator
              .get()
              .predict(SlidingWindowInferer.toSample(List.of(sampler.apply(coarseGrid))))
              .values();
      IntToDoubleFunction logitMargin = i -> logits[mask.length + i] - logits[i];
      double threshold =
          MIN_LOGIT_FRACTION
              * IntStream.range(0, mask.length).mapToDouble(logitMargin).reduce(0, Math::max);
      for (int i = 0; i < mask.length; i++) {
        mask[i] = (byte) (logitMargin.applyAsDouble(i) > threshold ? 1 : 0);
      }
    } else {
      // Without a locator, the segmentation network runs once over the whole volume, without
      // overlap.
      VoxelGrid fineGrid = createInferenceGrid(volumeBounds);
      for (VoxelBox box : inferer.computeWindows(fineGrid, 0)) {
        LabelMap windowLabels =
            predictRegion(predictor, box.toSubgrid(fineGrid), sampler, 0, progress).toLabelMap();
        byte[] coarseLabels = VolumeResampler.resampleNearest(windowLabels, coarseGrid).labels();
        for (int i = 0; i < mask.length; i++) {
          mask[i] |= (byte) (coarseLabels[i] > 0 ? 1 : 0);
        }
      }
    }
    return findMainCluster(new LabelMap(coarseGrid, mask));
  }

  /**
   * Bounds the largest connected component and those near it: the opposing jaw, or a tooth beyond a
   * gap.
   */
  private static Optional<WorldBounds> findMainCluster(LabelMap mask) {
    VoxelGrid grid = mask.grid();
    VoxelBox maskBounds = VoxelBox.ofLabels(mask).get(1);
    if (maskBounds == null) {
      return Optional.empty();
    }
    VoxelBox largest = VoxelMask.of(mask, 1, maskBounds).keepLargestComponent().computeBounds();
    VoxelBox searchBounds =
        largest.expand((int) (MAX_JAW_DISTANCE / IncisorNet.LOCATOR_SPACING)).clipTo(grid);
    return Optional.of(
        WorldBounds.of(VoxelMask.of(mask, 1, searchBounds).computeBounds().toSubgrid(grid)));
  }
}
