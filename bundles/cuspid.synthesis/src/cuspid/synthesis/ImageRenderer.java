package cuspid.synthesis;

import cuspid.nn.ElementType;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import org.jspecify.annotations.Nullable;

/** Renders one anatomy: soft tissue and air, then bone, then teeth, and then the acquisition. */
final class ImageRenderer {
  private final Anatomy anatomy;
  private final CoarseGrid grid;
  private final RandomParameters parameters;
  private final NoiseGenerator noise;
  private final double airLevel;

  ImageRenderer(Anatomy anatomy, RandomParameters parameters, NoiseGenerator noise) {
    this.anatomy = anatomy;
    this.parameters = parameters;
    this.noise = noise;
    grid = anatomy.grid();
    airLevel = -parameters.drawNumber(0.3, 1.15);
  }

  double getAirLevel() {
    return airLevel;
  }

  /** {@code background} replaces the synthetic surroundings of the jaws. */
  Tensor renderImage(@Nullable Tensor background) {
    return TensorScope.evaluateScoped(() -> {
      ToothVoxels teeth = ToothVoxels.of(anatomy);
      var restorations =
          new VoxelSubset(grid, Tissue.IMPLANT.createRangeMask(anatomy.tissues(), Tissue.BRIDGE));
      Tensor isRoot = teeth.height().gt(parameters.drawScalar(9, 12));
      Tensor crowns = teeth.subset().pool(isRoot.not()).plus(restorations.computeOccupancy());
      Tensor nearCrown = grid.blur(crowns, 2.5);
      var bone = new BoneRenderer(anatomy, parameters, noise, teeth, isRoot, nearCrown);
      Tensor nearBone = grid.blur(bone.getOccupancy(), 1.5);
      Tensor image = TensorScope.evaluateScoped(() -> renderSoftTissue(nearCrown, nearBone));
      if (background != null) {
        Tensor weight = nearCrown.times(-25).minus(nearBone.times(8)).plus(1).clamp(0, 1);
        Tensor.call("lerp_", image, background, grid.upsample(weight));
      }
      TensorScope.evaluateScoped(() -> bone.renderInto(image));
      Tensor streakSource =
          TensorScope.evaluateScoped(() ->
              new ToothRenderer(anatomy, parameters, noise, teeth).renderInto(image, restorations));
      return new ScannerModel(grid, parameters, noise).acquireImage(image, streakSource, airLevel);
    });
  }

  private Tensor renderSoftTissue(Tensor nearCrown, Tensor nearBone) {
    Tensor variation = noise.createCoarseNoise(5);
    Tensor softTissue =
        variation
            .times(2)
            .plus(noise.createCoarseNoise(12))
            .tanh()
            .times(parameters.drawScalar(0, 0.06));
    // Air pockets are most likely next to the crowns, and never touch bone.
    Tensor pockets =
        noise
            .createCoarseNoise(14)
            .plus(variation.times(0.4))
            .plus(nearCrown.times(parameters.drawScalar(0, 8)))
            .minus(parameters.drawScalar(0, 2.2))
            .min(parameters.drawScalar(0.01, 0.12).minus(nearBone).times(10));
    // The mucosa has a random thickness, and sometimes fills the sinus.
    Tensor lumen = parameters.drawScalar(0.1, 0.7).minus(nearBone);
    boolean hasLumen =
        !parameters.drawEvent(0.2) && anatomy.dentition().tissues().contains(Tissue.SINUS);
    return grid.mapSlabs(
        ElementType.FLOAT32,
        slab -> {
          Tensor tissues = slab.crop(anatomy.tissues());
          Tensor air = Tissue.AIR.createMask(tissues);
          if (!parameters.typical()) {
            air = air.or(slab.upsample(pockets).gt(0).and(Tissue.SOFT.createMask(tissues)));
          }
          if (hasLumen) {
            air = air.or(slab.upsample(lumen).gt(0).and(Tissue.SINUS.createMask(tissues)));
          }
          return Tensor.where(air, RandomParameters.toScalar(airLevel), slab.upsample(softTissue));
        });
  }
}
