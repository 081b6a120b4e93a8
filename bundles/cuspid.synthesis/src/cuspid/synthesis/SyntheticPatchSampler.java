package cuspid.synthesis;

import cuspid.data.Vec3;
import cuspid.nn.ElementType;
import cuspid.nn.Tensor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Draws synthetic training patches from label maps. */
public final class SyntheticPatchSampler {
  private static final double MAX_ROOT_LOSS_MM = 6;

  /** An extracted tooth is replaced by bone beyond this distance from its occlusal surface. */
  private static final double ALVEOLAR_CREST_MM = 10;

  private final AnatomyMap map;
  private final PatchSpec spec;
  private final RandomGenerator random;
  private final RandomParameters parameters;
  private final NoiseGenerator noise;
  private final ToothStatistics target;

  private SyntheticPatchSampler(AnatomyMap map, PatchSpec spec, RandomGenerator random) {
    this.map = map;
    this.spec = spec;
    this.random = random;
    parameters = new RandomParameters(random, false);
    noise = new NoiseGenerator(spec.grid(), random);
    target = map.getDentition().drawTarget(random);
  }

  /**
   * Warps {@code map} around a random tooth, closes the bite, extracts teeth, shortens roots, and
   * renders the result.
   *
   * @param background real grey values without teeth, for the space around the jaws
   */
  public static LabelledPatch drawPatch(
      AnatomyMap map, PatchSpec spec, @Nullable Tensor background, RandomGenerator random) {
    return new SyntheticPatchSampler(map, spec, random).createPatch(background);
  }

  private LabelledPatch createPatch(@Nullable Tensor background) {
    Dentition dentition = map.getDentition();
    Vec3 closure = drawBiteClosure();
    Vec3 centre = target.isUpper() ? target.centroid().minus(closure) : target.centroid();
    RandomWarp warp = RandomWarp.draw(spec, centre, noise, random);
    Tensor upperPoints = warp.points().plus(PatchGrid.toTensor(closure));
    Tensor lowerRuns = map.findRuns(warp.points());
    Tensor upperRuns = closure.equals(Vec3.ZERO) ? lowerRuns : map.findRuns(upperPoints);
    Tensor isLower = map.getTissues(lowerRuns).gt(0).and(map.isUpper(lowerRuns).not());
    // Where the jaws overlap, the target's jaw takes precedence.
    Tensor isUpper = map.isUpper(upperRuns);
    isUpper = target.isUpper() ? isUpper : isUpper.and(isLower.not());
    Tensor runs = Tensor.where(isUpper, upperRuns, lowerRuns);
    Tensor isLabelled = isUpper.or(isLower);
    Tensor lowerZ = warp.points().select(0, 0);
    var anatomy =
        new Anatomy(
            CoarseGrid.of(spec.grid()),
            dentition,
            map.getTissues(runs).times(isLabelled),
            map.getToothIds(runs).times(isLabelled),
            Tensor.where(isUpper, upperPoints.select(0, 0), lowerZ));
    Tensor intactToothIds = anatomy.toothIds().copy();
    if (spec.augment()) {
      removeToothStructure(anatomy);
    }
    Tensor fieldOfView = drawFieldOfView();
    // Where a label map ends inside teeth, the field of view must end too.
    if (parameters.drawEvent(0.3)
        || dentition.teeth().stream().anyMatch(ToothStatistics::truncated)) {
      Tensor isAbove = lowerZ.gt(RandomParameters.toScalar(dentition.computeOcclusalZ()));
      fieldOfView = fieldOfView.and(map.isInside(Tensor.where(isAbove, upperRuns, lowerRuns)));
    }
    var renderer = new ImageRenderer(anatomy, parameters, noise);
    Tensor image = renderer.renderImage(background);
    double padding = renderer.getAirLevel() - (parameters.drawEvent(0.4) ? random.nextDouble() : 0);
    return new LabelledPatch(
        Tensor.where(fieldOfView, image, RandomParameters.toScalar(padding)),
        anatomy.tissues().times(fieldOfView),
        anatomy.toothIds().times(fieldOfView).to(ElementType.INT64),
        intactToothIds.times(fieldOfView),
        warp.centrePosition(),
        dentition,
        target,
        warp.mirrored(),
        true);
  }

  /** Returns the offset at which the upper jaw is sampled. Many scans are taken on a bite block. */
  private Vec3 drawBiteClosure() {
    double gap = map.getDentition().computeBiteGap();
    return spec.augment() && gap > 0.6 && parameters.drawEvent(0.6)
        ? new Vec3(0, random.nextDouble(-3, 0.9), gap + random.nextDouble(-0.3, 1.5))
        : Vec3.ZERO;
  }

  /** Extracts teeth other than the target, and resorbs roots, in place. */
  private void removeToothStructure(Anatomy anatomy) {
    ToothVoxels teeth = ToothVoxels.of(anatomy);
    double extractionRate = random.nextDouble(-0.1, 0.12);
    Tensor extracted =
        teeth
            .mapTeeth(
                tooth ->
                    tooth.usable() && !tooth.equals(target) && parameters.drawEvent(extractionRate)
                        ? 1
                        : 0,
                0)
            .gt(0);
    Tensor roughness =
        teeth.subset().interpolate(noise.createCoarseNoise(4)).times(parameters.drawScalar(0, 0.7));
    Tensor resorbed =
        teeth
            .height()
            .plus(roughness)
            .gt(teeth.mapTeeth(this::drawLength, Double.POSITIVE_INFINITY));
    Tensor tissues =
        teeth
            .subset()
            .read(anatomy.tissues())
            .maskedFill(resorbed, Tissue.REPAIR_BONE.ordinal())
            .maskedFill(extracted, Tissue.BONE.ordinal())
            .maskedFill(extracted.and(teeth.height().lt(ALVEOLAR_CREST_MM)), Tissue.SOFT.ordinal());
    teeth.subset().write(anatomy.tissues(), tissues);
    teeth.subset().write(anatomy.toothIds(), teeth.ids().maskedFill(extracted.or(resorbed), 0));
  }

  private double drawLength(ToothStatistics tooth) {
    double length = tooth.maxZ() - tooth.minZ();
    // A short tooth is a crown, a germ or a root remnant.
    return !tooth.truncated() && length > 2 * MAX_ROOT_LOSS_MM && parameters.drawEvent(0.35)
        ? length - MAX_ROOT_LOSS_MM * Math.pow(random.nextDouble(), 1.3)
        : Double.POSITIVE_INFINITY;
  }

  /** Returns the mask of a cylinder's wall or floor that sometimes cuts the patch. */
  private Tensor drawFieldOfView() {
    PatchGrid grid = spec.grid();
    Tensor inside = Tensor.full(1, 1, 1, 1).gt(0);
    if (spec.augment() && parameters.drawEvent(0.3)) {
      Tensor radius = parameters.drawScalar(25, 60);
      Tensor x = grid.createAxis(2).minus(radius.times(parameters.drawScalar(-0.8, 0.8)));
      Tensor y = grid.createAxis(1).minus(radius.times(parameters.drawScalar(-0.8, 0.5)));
      inside = x.squared().plus(y.squared()).lt(radius.squared());
    }
    if (spec.augment() && parameters.drawEvent(0.15)) {
      double halfDepth = grid.depth() * grid.spacing() / 2;
      inside =
          inside.and(grid.createAxis(0).gt(parameters.drawScalar(-halfDepth, -0.3 * halfDepth)));
    }
    return inside;
  }
}
