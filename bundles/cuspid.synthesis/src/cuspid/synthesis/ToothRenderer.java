package cuspid.synthesis;

import cuspid.data.Fdi;
import cuspid.nn.Tensor;
import java.util.List;

/** Renders dentine, enamel, pulp, restorations and brackets. */
final class ToothRenderer {
  private static final double MAX_TOOTH_LENGTH_MM = 24;
  private static final double BRACKET_HEIGHT_MM = 4.5;

  private final Anatomy anatomy;
  private final CoarseGrid grid;
  private final RandomParameters parameters;
  private final NoiseGenerator noise;
  private final ToothVoxels teeth;
  private final VoxelSubset voxels;
  private final Tensor occupancy;

  /** Alternates between 1 and -1 along each arch, which separates teeth at their contacts. */
  private final Tensor parity;

  private final Tensor signedOccupancy;

  ToothRenderer(
      Anatomy anatomy, RandomParameters parameters, NoiseGenerator noise, ToothVoxels teeth) {
    this.anatomy = anatomy;
    this.parameters = parameters;
    this.noise = noise;
    this.teeth = teeth;
    grid = anatomy.grid();
    voxels = teeth.subset();
    occupancy = voxels.computeOccupancy();
    parity = teeth.mapTeeth(tooth -> Fdi.position(tooth.fdi()) % 2 == 0 ? 1 : -1, 1);
    signedOccupancy = voxels.pool(parity);
  }

  /**
   * Overwrites the teeth and the metal in {@code image}.
   *
   * @return the strength of the streaks that each coarse cell causes
   */
  Tensor renderInto(Tensor image, VoxelSubset restorations) {
    Tensor nearTooth = grid.blur(occupancy, 0.9);
    // About 0.5 on a tooth's surface, contacts included, and 1 deep inside it.
    Tensor depth =
        voxels
            .interpolate(grid.blur(signedOccupancy, 0.9))
            .times(parity)
            .plus(voxels.interpolate(nearTooth))
            .divide(2);
    Tensor variation = voxels.interpolate(noise.createCoarseNoise(5));
    Tensor length = getToothLengths();
    // Heights are vertical, so the crown of a tilted tooth is lower.
    Tensor crownHeight = variation.times(0.5).plus(parameters.drawScalar(6.5, 9.5));
    Tensor crownFraction = teeth.height().divide(crownHeight.min(length.times(0.55)));
    Tensor enamelDepth =
        crownFraction.pow(3).negate().plus(1).clamp(-1, 1).times(parameters.drawScalar(0.3, 0.47));
    Tensor values =
        Tensor.where(
            depth.lt(enamelDepth.plus(0.5)),
            parameters.drawScalar(1.2, 1.9),
            renderDentine(length));
    double restorationRate = parameters.drawNumber(-0.25, 0.35);
    Tensor pulpValues =
        Tensor.where(
            drawRestoredTeeth(0.6 * restorationRate),
            parameters.drawScalar(1.4, 3),
            parameters.drawScalar(0, parameters.typical() ? 0.5 : 0.95).pow(1.3));
    values = Tensor.where(findPulp(), pulpValues, values);
    Tensor isCrown =
        drawRestoredTeeth(0.6 * restorationRate).and(depth.lt(0.93)).and(crownFraction.lt(1));
    Tensor isFilling =
        drawRestoredTeeth(restorationRate)
            .and(teeth.height().lt(4.5))
            .and(parameters.typical() ? depth.gt(0.85) : variation.gt(0.2));
    // A crown would differ from a virtual patient's photograph.
    Tensor isMetal = parameters.typical() ? isFilling : isCrown.or(isFilling);
    Tensor metalLevel = parameters.drawScalar(1.6, 6);
    voxels.write(image, Tensor.where(isMetal, metalLevel, values));
    restorations.write(image, metalLevel);
    Tensor metal = voxels.pool(isMetal).plus(restorations.computeOccupancy());
    if (parameters.drawEvent(0.15)) {
      VoxelSubset brackets = drawBrackets(nearTooth);
      brackets.write(image, metalLevel);
      metal = metal.plus(brackets.computeOccupancy());
    }
    return metal
        .times(metalLevel.times(parameters.drawScalar(0, 0.2).squared()))
        .plus(occupancy.times(parameters.drawScalar(0, 0.008)));
  }

  private Tensor getToothLengths() {
    return teeth.mapTeeth(
        tooth ->
            tooth.truncated()
                ? MAX_TOOTH_LENGTH_MM
                : Math.clamp(tooth.maxZ() - tooth.minZ(), 1, MAX_TOOTH_LENGTH_MM),
        MAX_TOOTH_LENGTH_MM);
  }

  private Tensor renderDentine(Tensor length) {
    // Dentine is less dense towards the apex.
    Tensor apicalLoss =
        teeth.height().divide(length).clamp(0, 1).pow(3).times(parameters.drawScalar(0, 0.35));
    return voxels
        .interpolate(noise.createCoarseNoise(2).times(0.03).plus(1))
        .times(teeth.mapTeeth(_ -> parameters.drawNumber(0.94, 1.06), 1))
        .times(apicalLoss.negate().plus(1));
  }

  /** Without pulp labels, the pulp is the ridge of each tooth's blurred cross-section. */
  private Tensor findPulp() {
    if (anatomy.dentition().tissues().contains(Tissue.PULP)) {
      return Tissue.PULP.createMask(voxels.read(anatomy.tissues()));
    }
    Tensor field = grid.blur(signedOccupancy, 1.3);
    Tensor slope = Tensor.call("hypot", computeSlope(field, 1), computeSlope(field, 2));
    return slope
        .lt(parameters.drawScalar(0.03, 0.09))
        .and(voxels.interpolate(field).times(parity).gt(0.35))
        .and(teeth.height().gt(parameters.drawScalar(4.5, 7)));
  }

  /** Returns the central difference of a coarse field at the tooth voxels, per millimetre. */
  private Tensor computeSlope(Tensor field, int dimension) {
    Tensor difference =
        Tensor.call("roll", field, List.of(1), List.of(dimension))
            .minus(Tensor.call("roll", field, List.of(-1), List.of(dimension)));
    return voxels
        .interpolate(difference)
        .divide(RandomParameters.toScalar(2 * grid.cells().spacing()));
  }

  /** Returns the mask of randomly selected teeth; in a typical patient, only of molars. */
  private Tensor drawRestoredTeeth(double probability) {
    return teeth
        .mapTeeth(
            tooth ->
                parameters.random().nextDouble() < probability
                        && (!parameters.typical() || Fdi.type(tooth.fdi()) >= 6)
                    ? 1
                    : 0,
            0)
        .gt(0);
  }

  private VoxelSubset drawBrackets(Tensor nearTooth) {
    Tensor meanHeight =
        grid.blur(voxels.pool(teeth.height().round()), 0.9).divide(nearTooth.clamp(1e-3, 1));
    Tensor field =
        meanHeight
            .minus(BRACKET_HEIGHT_MM)
            .abs()
            .negate()
            .plus(1.2)
            .min(nearTooth.minus(0.06).times(10))
            .min(noise.createCoarseNoise(2).plus(noise.createCoarseNoise(5)).minus(0.7));
    return new VoxelSubset(
        grid, grid.upsample(field).gt(0).and(Tissue.SOFT.createMask(anatomy.tissues())));
  }
}
