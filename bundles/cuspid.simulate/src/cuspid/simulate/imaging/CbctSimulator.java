package cuspid.simulate.imaging;

import cuspid.data.LabelMap;
import cuspid.data.LabelProvenance;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.nn.ComputeConfig;
import cuspid.simulate.anatomy.PlacedTooth;
import cuspid.simulate.anatomy.ResorbedTooth;
import cuspid.simulate.anatomy.ToothGeometry;
import cuspid.simulate.anatomy.VirtualDentition;
import cuspid.synthesis.VolumeSynthesizer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * A CBCT device with its own field of view. It rasterises a patient's anatomy, for which {@link
 * VolumeSynthesizer} renders the grey values.
 *
 * @param voxelSize in millimetres
 * @param seed determines the device and the patient's densities, which are constant between visits
 */
public record CbctSimulator(double voxelSize, long seed) {
  /** A volume with its tooth labels. */
  public record CbctAcquisition(Volume volume, LabelMap labels) {}

  /**
   * Simulates the acquisition of a dentition.
   *
   * @param visit 0 keeps the frame of the patient's scans; any other visit has a different head
   *     pose
   */
  public CbctAcquisition acquireVolume(
      VirtualDentition dentition, Function<ToothGeometry, ResorbedTooth> roots, int visit) {
    RandomGenerator deviceRandom = new SplittableRandom(seed);
    RandomGenerator visitRandom = new SplittableRandom(seed + 1 + visit);
    Pose toMouth =
        visit == 0
            ? Pose.IDENTITY
            : Pose.of(
                sampleOffset(visitRandom, 2),
                Vec3.Y.plus(sampleOffset(visitRandom, 0.07)),
                Vec3.Z.plus(sampleOffset(visitRandom, 0.07)),
                1);
    boolean cylindrical = deviceRandom.nextBoolean();
    VoxelGrid grid = sampleFieldOfView(deviceRandom, cylindrical);
    var phantom = new LabelPhantom(grid, deviceRandom.nextDouble(0.17, 0.3));
    phantom.fillBackground(new SkullModel(dentition), toMouth);
    for (PlacedTooth tooth : dentition.teeth()) {
      phantom.insertTooth(tooth.applyInversePose(toMouth), roots.apply(tooth.geometry()));
    }
    LabelMap anatomy = phantom.getLabelMap();
    VolumeSynthesizer.SyntheticVolume synthetic =
        new VolumeSynthesizer(deviceRandom.nextLong(), visitRandom.nextLong(), true)
            .synthesizeVolume(anatomy, ComputeConfig.SINGLE_THREAD_CPU);
    var acquisition =
        new CbctAcquisition(
            synthetic.volume(),
            new LabelMap(grid, anatomy.labels()).withProvenance(LabelProvenance.SIMULATED));
    if (cylindrical) {
      maskOutsideCylinder(
          acquisition, synthetic.airValue() - (deviceRandom.nextBoolean() ? 0 : 2000));
    }
    return acquisition;
  }

  /**
   * Ranges from the teeth only to the whole face. As in real devices, larger fields have larger
   * voxels.
   */
  private VoxelGrid sampleFieldOfView(RandomGenerator deviceRandom, boolean cylindrical) {
    double minHalfWidth = cylindrical ? 43 : 37;
    double extraHalfWidth =
        Math.max(2, 160 * voxelSize - minHalfWidth) * Math.pow(deviceRandom.nextDouble(), 1.5);
    double halfWidth = minHalfWidth + extraHalfWidth;
    double centreY = 5 - deviceRandom.nextDouble(0.6 * extraHalfWidth);
    return VoxelGrid.fromBounds(
        new Vec3(
            -halfWidth,
            centreY - halfWidth,
            -32 - deviceRandom.nextDouble(3 + 0.6 * extraHalfWidth)),
        new Vec3(
            halfWidth, centreY + halfWidth, 33 + deviceRandom.nextDouble(3 + 0.6 * extraHalfWidth)),
        voxelSize);
  }

  /** Sets the voxels outside the grid's inscribed vertical cylinder to {@code padding}. */
  private static void maskOutsideCylinder(CbctAcquisition acquisition, float padding) {
    VoxelGrid grid = acquisition.volume().grid();
    int side = grid.sizeI();
    for (int row = 0; row < grid.sizeJ() * grid.sizeK(); row++) {
      double y = row % grid.sizeJ() + 0.5 - side / 2.0;
      int paddingWidth = (int) (side / 2.0 - Math.sqrt(Math.max(0, side * side / 4.0 - y * y)));
      for (int start : new int[] {row * side, (row + 1) * side - paddingWidth}) {
        Arrays.fill(acquisition.volume().values(), start, start + paddingWidth, padding);
        Arrays.fill(acquisition.labels().labels(), start, start + paddingWidth, (byte) 0);
      }
    }
  }

  private static Vec3 sampleOffset(RandomGenerator random, double maximum) {
    return new Vec3(random.nextDouble(-1, 1), random.nextDouble(-1, 1), random.nextDouble(-1, 1))
        .times(maximum);
  }
}
