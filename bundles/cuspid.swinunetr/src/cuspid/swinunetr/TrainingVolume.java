package cuspid.swinunetr;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.LabelMap;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.inference.IntensityNormalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * The training data of one volume: a crop around the incisors at full resolution, and the whole
 * volume at low resolution.
 *
 * @param toothBounds the bounding box of each labelled incisor
 * @param endpoints the apex and the incisal edge of each
 */
record TrainingVolume(
    Volume incisorCrop,
    LabelMap labels,
    Volume lowResolution,
    List<WorldBounds> toothBounds,
    List<Vec3> endpoints) {
  /** The crop's margin around the incisors, in millimetres. */
  private static final double MARGIN = 12;

  /** The radius around an endpoint that the loss emphasises, in millimetres. */
  private static final double ENDPOINT_RADIUS = 3;

  /**
   * A cubic patch of intensities, with a class for each voxel.
   *
   * @param lossVoxels the indices of the voxels that enter the loss
   */
  record TrainingPatch(float[] intensities, int[] classes, int[] lossVoxels) {}

  static TrainingVolume of(Volume volume, LabelMap labels, List<Integer> toothNumbers) {
    WorldBounds volumeBounds = IncisorSegmenter.getValidatedBounds(volume);
    List<WorldBounds> incisorBounds = new ArrayList<>();
    List<Vec3> toothEndpoints = new ArrayList<>();
    VoxelBox.ofLabels(labels)
        .forEach((fdi, box) -> {
          if (toothNumbers.contains(fdi)) {
            incisorBounds.add(WorldBounds.of(box.toSubgrid(labels.grid())));
            toothEndpoints.addAll(
                findEndpoints(
                    VolumeResampler.resampleNearest(labels, box.toSubgrid(labels.grid())), fdi));
          }
        });
    WorldBounds combinedBounds =
        incisorBounds.stream()
            .reduce(WorldBounds::union)
            .orElseThrow(() -> new CuspidException("no incisor is labelled"));
    if (!volumeBounds.expand(2).union(combinedBounds).equals(volumeBounds.expand(2))) {
      throw new CuspidException(
          "the labels extend outside the volume: the geometry in their headers differs");
    }
    VoxelGrid cropGrid =
        combinedBounds
            .expand(MARGIN)
            .findCoveringVoxels(volume.grid())
            .orElseThrow()
            .toSubgrid(volume.grid());
    IntensityNormalizer normalizer = IntensityNormalizer.fromPercentiles(volume);
    return new TrainingVolume(
        normalizer.resampleNormalized(volume, cropGrid),
        VolumeResampler.resampleNearest(labels, cropGrid),
        normalizer.resampleNormalized(
            volume, volumeBounds.createCoveringGrid(IncisorNet.LOCATOR_SPACING, 1, 1)),
        incisorBounds,
        toothEndpoints);
  }

  private static List<Vec3> findEndpoints(LabelMap map, int fdi) {
    VoxelGrid grid = map.grid();
    List<Vec3> points =
        IntStream.range(0, grid.getVoxelCount())
            .filter(index -> map.labels()[index] == fdi)
            .mapToObj(grid::toWorld)
            .toList();
    UnaryOperator<Vec3> farthest =
        from -> Collections.max(points, Comparator.comparingDouble(from::distance));
    Vec3 firstEndpoint = farthest.apply(farthest.apply(points.getFirst()));
    return List.of(firstEndpoint, farthest.apply(firstEndpoint));
  }

  long getByteSize() {
    return 5L * incisorCrop.values().length + 4L * lowResolution.values().length;
  }

  /**
   * Samples a patch for the segmentation network, mostly near the window positions of inference.
   */
  TrainingPatch sampleSegmentationPatch(
      SegmenterConfig config, RandomGenerator random, boolean augment) {
    WorldBounds combinedBounds = toothBounds.stream().reduce(WorldBounds::union).orElseThrow();
    double inset = config.roiSize() * config.spacing() / 2 - IncisorSegmenter.MARGIN;
    Vec3 centre =
        combinedBounds
            .shrink(inset)
            .expand(random.nextDouble() < 0.85 ? 2.5 : 8)
            .samplePoint(random);
    return samplePatch(
        incisorCrop,
        centre,
        config.roiSize(),
        config.spacing(),
        fdi -> config.teeth().indexOf(fdi) + 1,
        random,
        augment);
  }

  /** Samples a patch for the locator, centred on an incisor with probability 0.5. */
  TrainingPatch sampleLocatorPatch(
      SegmenterConfig config, int patchSize, RandomGenerator random, boolean augment) {
    WorldBounds samplingBounds =
        random.nextBoolean()
            ? toothBounds.get(random.nextInt(toothBounds.size()))
            : WorldBounds.of(lowResolution.grid());
    return samplePatch(
        lowResolution,
        samplingBounds.samplePoint(random),
        patchSize,
        IncisorNet.LOCATOR_SPACING,
        fdi -> config.teeth().contains(fdi) ? 1 : 0,
        random,
        augment);
  }

  private TrainingPatch samplePatch(
      Volume source,
      Vec3 centre,
      int patchSize,
      double spacing,
      IntUnaryOperator classOf,
      RandomGenerator random,
      boolean augment) {
    double augmentationStrength = augment ? 1 : 0;
    Pose rotation =
        Pose.of(
            centre,
            perturbAxis(Vec3.Y, 0.09 * augmentationStrength, random),
            perturbAxis(Vec3.Z, 0.09 * augmentationStrength, random),
            1);
    double step = spacing * Math.exp(augmentationStrength * random.nextDouble(-0.1, 0.1));
    boolean mirrored = augment && random.nextBoolean();
    VoxelGrid grid =
        WorldBounds.createGrid(
            centre,
            new int[] {patchSize, patchSize, patchSize},
            rotation.x().times(mirrored ? -step : step),
            rotation.y().times(step),
            rotation.z().times(step));
    int[] classOfFdi = new int[Fdi.LIMIT];
    Arrays.setAll(
        classOfFdi, fdi -> classOf.applyAsInt(mirrored ? Fdi.getContralateral(fdi) : fdi));
    byte[] fdiLabels = VolumeResampler.resampleNearest(labels, grid).labels();
    int[] classes = new int[fdiLabels.length];
    Arrays.setAll(classes, i -> classOfFdi[fdiLabels[i]]);
    float[] intensities = VolumeResampler.resampleTrilinear(source, grid, 0).values();
    if (augment) {
      augmentIntensities(intensities, random);
      if (random.nextDouble() < 0.1) {
        truncateFieldOfView(intensities, classes, patchSize, random);
      }
    }
    return new TrainingPatch(intensities, classes, sampleLossVoxels(grid, random));
  }

  /**
   * Tooth length depends on the few voxels at the endpoints, so those count twice. A sixth of the
   * others are sampled.
   */
  private int[] sampleLossVoxels(VoxelGrid grid, RandomGenerator random) {
    boolean[] nearEndpoint = new boolean[grid.getVoxelCount()];
    double spacing = VolumeResampler.computeMeanSpacing(grid);
    int radius = spacing > ENDPOINT_RADIUS / 2 ? 0 : (int) (ENDPOINT_RADIUS / spacing);
    for (Vec3 endpoint : endpoints) {
      Vec3 endpointIndices = VolumeResampler.toContinuousIndex(grid, endpoint);
      for (int k = -radius; k <= radius; k++) {
        for (int j = -radius; j <= radius; j++) {
          for (int i = -radius; i <= radius; i++) {
            int index =
                VolumeResampler.toLinearIndex(grid, endpointIndices.plus(new Vec3(i, j, k)));
            if (index >= 0 && i * i + j * j + k * k <= radius * radius) {
              nearEndpoint[index] = true;
            }
          }
        }
      }
    }
    return IntStream.concat(
            IntStream.range(0, nearEndpoint.length)
                .filter(index -> nearEndpoint[index] || random.nextInt(6) == 0),
            IntStream.range(0, nearEndpoint.length).filter(index -> nearEndpoint[index]))
        .toArray();
  }

  /** Simulates a small field of view by zeroing a slab at one face of the patch. */
  private static void truncateFieldOfView(
      float[] intensities, int[] classes, int patchSize, RandomGenerator random) {
    int stride = (int) Math.pow(patchSize, random.nextInt(3));
    int depth = random.nextInt(patchSize / 3);
    int first = random.nextBoolean() ? 0 : patchSize - depth;
    for (int index = 0; index < intensities.length; index++) {
      int coordinate = index / stride % patchSize;
      if (coordinate >= first && coordinate < first + depth) {
        intensities[index] = 0;
        classes[index] = 0;
      }
    }
  }

  private static Vec3 perturbAxis(Vec3 axis, double radians, RandomGenerator random) {
    return axis.plus(
        new Vec3(random.nextGaussian(), random.nextGaussian(), random.nextGaussian())
            .times(radians));
  }

  /**
   * Scanners differ in gain, contrast and noise, and the percentiles depend on the field of view.
   */
  private static void augmentIntensities(float[] intensities, RandomGenerator random) {
    double gain = Math.exp(random.nextDouble(-0.3, 0.3));
    double curvature = random.nextDouble(-0.4, 0.4);
    double noise = 0.04 * random.nextDouble() * random.nextDouble();
    for (int i = 0; i < intensities.length; i++) {
      double curved = intensities[i] * (1 + curvature * (1 - Math.min(1, intensities[i])));
      intensities[i] = (float) (gain * curved + noise * random.nextFloat(-1.7f, 1.7f));
    }
  }
}
