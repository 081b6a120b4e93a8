package cuspid.cbct;

import cuspid.api.Progress;
import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.BlurFilters;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.geometry.VoxelMask;
import cuspid.inference.NativePredictor;
import cuspid.inference.Predictor;
import cuspid.inference.SlidingWindowInferer;
import cuspid.inference.SlidingWindowInferer.WindowSize;
import cuspid.inference.WindowWeighting;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Layer;
import cuspid.nn.TensorData;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Segments one detected tooth at a time, pulp included, on a crop at 0.3 mm. Thread-safe. */
public final class FineSegmenter implements AutoCloseable {
  public static final double SPACING_MM = 0.3;

  /** The card parameter with the radius, in millimetres, of the ball that limits the prompt. */
  static final String PROMPT_RADIUS_PARAMETER = "prompt_radius";

  /** The radius that training uses, so that the prompt says nothing of the root's length. */
  public static final double PROMPT_RADIUS_MM = 7;

  public static final double PROMPT_SIGMA_MM = 0.7;

  private static final double MARGIN_MM = 2.5;
  private static final double APICAL_MARGIN_MM = 5;

  /** How far a face of the crop moves outwards when the tooth touches it. */
  private static final int EXPANSION_VOXELS = 16;

  private static final int MAX_EXPANSIONS = 2;
  private static final double WINDOW_OVERLAP = 0.25;

  private static final SlidingWindowInferer WINDOWS =
      new SlidingWindowInferer(
          WindowSize.ofCube(RefinerArchitecture.WINDOW_SIZE), 1, WindowWeighting.SINE);

  private final Predictor predictor;
  private final boolean windowed;
  private final double promptRadius;

  /**
   * Takes ownership of {@code predictor}.
   *
   * @param windowed see {@link RefinerArchitecture#isWindowed}
   */
  public FineSegmenter(Predictor predictor, boolean windowed) {
    this(predictor, windowed, Double.POSITIVE_INFINITY);
  }

  /** As the other constructor, with prompts that are cut to {@code promptRadius} millimetres. */
  public FineSegmenter(Predictor predictor, boolean windowed, double promptRadius) {
    this.promptRadius = promptRadius;
    this.predictor = predictor;
    this.windowed = windowed;
  }

  public static FineSegmenter load(Model model, ComputeConfig compute) {
    RefinerArchitecture architecture = RefinerArchitecture.of(model);
    Layer network = architecture.createNetwork();
    network.load(compute, model);
    return new FineSegmenter(
        new NativePredictor(model.name(), network, compute),
        architecture.isWindowed(),
        getPromptRadius(model));
  }

  /** Returns infinity for a model that was trained with whole masks as prompts. */
  public static double getPromptRadius(Model model) {
    return model.card().parameters().containsKey(PROMPT_RADIUS_PARAMETER)
        ? model.getNumber(PROMPT_RADIUS_PARAMETER, 1, 50)
        : Double.POSITIVE_INFINITY;
  }

  /**
   * Multiplies {@code prompt} by a ball around its centroid, whose edge is as blurred as its own.
   */
  public static Volume limitPrompt(Volume prompt, double radius) {
    float[] values = prompt.values().clone();
    Vec3 weightedSum = Vec3.ZERO;
    double total = 0;
    for (int index = 0; index < values.length; index++) {
      weightedSum = weightedSum.plus(prompt.grid().toWorld(index).times(values[index]));
      total += values[index];
    }
    Vec3 centroid = weightedSum.times(1 / Math.max(total, Double.MIN_NORMAL));
    for (int index = 0; index < values.length; index++) {
      // The logistic function of 1.7 z approximates the normal distribution function of z.
      double z = (radius - prompt.grid().toWorld(index).distance(centroid)) / PROMPT_SIGMA_MM;
      values[index] /= (float) (1 + Math.exp(-1.7 * z));
    }
    return new Volume(prompt.grid(), values);
  }

  /** Creates the second input channel from the tooth's whole mask, on a grid around it. */
  public static Volume createPrompt(DetectedTooth tooth) {
    VoxelGrid maskGrid = tooth.mask().grid();
    VoxelGrid grid =
        Grids.resize(maskGrid, maskGrid.sizeI() + 4, maskGrid.sizeJ() + 4, maskGrid.sizeK() + 4);
    byte[] mask = VolumeResampler.resampleNearest(tooth.mask(), grid).labels();
    float[] values = new float[mask.length];
    for (int index = 0; index < mask.length; index++) {
      values[index] = mask[index] != 0 ? 1 : 0;
    }
    // Two passes approximate a Gaussian more closely than one.
    double sigma = PROMPT_SIGMA_MM / grid.stepI().length() / Math.sqrt(2);
    for (int pass = 0; pass < 2; pass++) {
      BlurFilters.applyThreeTapGaussian(
          values, grid.sizeI(), grid.sizeJ(), grid.sizeK(), Math.min(sigma, 0.8));
    }
    return new Volume(grid, values);
  }

  /** Creates the initial crop: the mask's bounding box with a margin that is larger apically. */
  public static VoxelGrid createCrop(DetectedTooth tooth) {
    VoxelGrid lattice = Grids.createLattice(tooth.mask().grid(), SPACING_MM);
    VoxelBox box =
        Grids.findCoveringBox(lattice, Grids.computeBoundingGrid(tooth.mask()))
            .expand((int) Math.round(MARGIN_MM / SPACING_MM));
    int extra = (int) Math.round((APICAL_MARGIN_MM - MARGIN_MM) / SPACING_MM);
    boolean isUpper = Fdi.jaw(tooth.fdi()) == Jaw.UPPER;
    return new VoxelBox(
            box.minI(),
            box.minJ(),
            box.minK() - (isUpper ? 0 : extra),
            box.maxI(),
            box.maxJ(),
            box.maxK() + (isUpper ? extra : 0))
        .toSubgrid(lattice);
  }

  /**
   * Computes the logits of {@code tooth} on a crop that is expanded until the tooth does not touch
   * its boundary, at most twice.
   */
  public Volume segmentTooth(
      FieldOfView scan, IntensityScale scale, DetectedTooth tooth, Progress progress) {
    return segmentTeeth(scan, scale, List.of(tooth), progress).getFirst();
  }

  /** As {@link #segmentTooth}, for each of {@code teeth} in order. It batches similar crops. */
  public List<Volume> segmentTeeth(
      FieldOfView scan, IntensityScale scale, List<DetectedTooth> teeth, Progress progress) {
    List<Volume> prompts = teeth.stream().map(FineSegmenter::createPrompt).toList();
    List<VoxelGrid> crops = teeth.stream().map(tooth -> padCrop(createCrop(tooth))).toList();
    SortedMap<Integer, Volume> logitsByIndex = new TreeMap<>();
    for (List<Integer> batch : CropBatches.groupBySize(crops)) {
      progress.step(logitsByIndex.size(), teeth.size(), "teeth");
      List<Volume> logits =
          predictBatch(
              scan,
              scale,
              batch.stream().map(prompts::get).toList(),
              batch.stream().map(crops::get).toList());
      for (int sample = 0; sample < batch.size(); sample++) {
        int index = batch.get(sample);
        logitsByIndex.put(index, expandCrop(scan, scale, prompts.get(index), logits.get(sample)));
      }
    }
    return List.copyOf(logitsByIndex.values());
  }

  private Volume expandCrop(
      FieldOfView scan, IntensityScale scale, Volume prompt, Volume initialLogits) {
    Volume logits = initialLogits;
    for (int expansion = 0; expansion < MAX_EXPANSIONS; expansion++) {
      Optional<VoxelBox> bounds = findLargestComponent(logits).map(VoxelMask::computeBounds);
      if (bounds.isEmpty() || !bounds.get().touchesBoundary(logits.grid())) {
        break;
      }
      logits = predictLogits(scan, scale, prompt, expandTouchedFaces(logits.grid(), bounds.get()));
    }
    return logits;
  }

  private static VoxelGrid expandTouchedFaces(VoxelGrid grid, VoxelBox bounds) {
    VoxelBox last = new VoxelBox(0, 0, 0, grid.sizeI() - 1, grid.sizeJ() - 1, grid.sizeK() - 1);
    return new VoxelBox(
            bounds.minI() == 0 ? -EXPANSION_VOXELS : 0,
            bounds.minJ() == 0 ? -EXPANSION_VOXELS : 0,
            bounds.minK() == 0 ? -EXPANSION_VOXELS : 0,
            last.maxI() + (bounds.maxI() == last.maxI() ? EXPANSION_VOXELS : 0),
            last.maxJ() + (bounds.maxJ() == last.maxJ() ? EXPANSION_VOXELS : 0),
            last.maxK() + (bounds.maxK() == last.maxK() ? EXPANSION_VOXELS : 0))
        .toSubgrid(grid);
  }

  /** Returns the largest connected component of the positive logits, if there are any. */
  public static Optional<VoxelMask> findLargestComponent(Volume logits) {
    byte[] labels = new byte[logits.values().length];
    for (int index = 0; index < labels.length; index++) {
      labels[index] = (byte) (logits.values()[index] > 0 ? 1 : 0);
    }
    LabelMap mask = new LabelMap(logits.grid(), labels);
    return Optional.ofNullable(VoxelBox.ofLabels(mask).get(1))
        .map(box -> VoxelMask.of(mask, 1, box).keepLargestComponent());
  }

  /**
   * Computes the logits of the prompted tooth. For test-time augmentation, shift or rotate {@code
   * crop}, reverse its first index, or change the gain of {@code scale}.
   *
   * @param crop has {@link #SPACING_MM}, with axes close to right (or left), anterior and superior
   * @return logits on {@code crop}, padded symmetrically to a size that the network accepts
   */
  public Volume predictLogits(
      FieldOfView scan, IntensityScale scale, Volume prompt, VoxelGrid crop) {
    return predictBatch(scan, scale, List.of(prompt), List.of(padCrop(crop))).getFirst();
  }

  private VoxelGrid padCrop(VoxelGrid crop) {
    return windowed
        ? Grids.pad(crop, RefinerArchitecture.WINDOW_SIZE, 1)
        : Grids.pad(crop, 1, RefinerArchitecture.UNET_SIZE_MULTIPLE);
  }

  private List<Volume> predictBatch(
      FieldOfView scan, IntensityScale scale, List<Volume> wholePrompts, List<VoxelGrid> crops) {
    List<Volume> prompts =
        wholePrompts.stream().map(prompt -> limitPrompt(prompt, promptRadius)).toList();
    IntStream samples = IntStream.range(0, crops.size());
    if (windowed) {
      return samples
          .mapToObj(n -> predictWindows(scan, scale, prompts.get(n), crops.get(n)))
          .toList();
    }
    List<VoxelGrid> grids = CropBatches.resizeToLargest(crops);
    VoxelGrid size = grids.getFirst();
    TensorData input =
        TensorData.concat(
            samples.mapToObj(n -> createInput(scan, scale, prompts.get(n), grids.get(n))).toList());
    TensorData output =
        predictor.predict(input, grids.size(), 1, size.sizeK(), size.sizeJ(), size.sizeI());
    return IntStream.range(0, grids.size())
        .mapToObj(n -> new Volume(grids.get(n), output.getSample(n).values()))
        .toList();
  }

  private Volume predictWindows(
      FieldOfView scan, IntensityScale scale, Volume prompt, VoxelGrid grid) {
    int side = RefinerArchitecture.WINDOW_SIZE;
    float[] sums = new float[grid.getVoxelCount()];
    float[] totalWeights = new float[sums.length];
    double[] weights = WINDOWS.weighting().computeWeights(side);
    for (List<VoxelBox> batch :
        WINDOWS.computeWindows(grid, WINDOW_OVERLAP).stream()
            .gather(Gatherers.windowFixed(2))
            .toList()) {
      List<TensorData> inputs = new ArrayList<>();
      batch.forEach(window -> inputs.add(createInput(scan, scale, prompt, window.toSubgrid(grid))));
      float[] logits =
          predictor.predict(TensorData.concat(inputs), batch.size(), 1, side, side, side).values();
      for (int index = 0; index < logits.length; index++) {
        int i = index % side;
        int j = index / side % side;
        int k = index / side / side % side;
        VoxelBox window = batch.get(index / side / side / side);
        int target = grid.toIndex(window.minI() + i, window.minJ() + j, window.minK() + k);
        float weight = (float) (weights[i] * weights[j] * weights[k]);
        sums[target] += weight * logits[index];
        totalWeights[target] += weight;
      }
    }
    for (int index = 0; index < sums.length; index++) {
      sums[index] /= totalWeights[index];
    }
    return new Volume(grid, sums);
  }

  /** Creates the network's input on {@code grid}, as a batch of one sample. */
  public static TensorData createInput(
      FieldOfView scan, IntensityScale scale, Volume prompt, VoxelGrid grid) {
    return SlidingWindowInferer.toSample(
        List.of(
            scale.normalize(scan.resample(grid)),
            VolumeResampler.resampleTrilinear(prompt, grid, 0)));
  }

  @Override
  public void close() {
    predictor.close();
  }
}
