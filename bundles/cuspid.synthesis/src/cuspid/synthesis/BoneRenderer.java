package cuspid.synthesis;

import cuspid.nn.ElementType;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Renders cortical and trabecular bone, the lamina dura and the periodontal ligament. It adds the
 * alveolar bone that a label map lacks, and random bone as a distractor.
 */
final class BoneRenderer {
  private static final int TEXTURE_TILE_SIZE = 64;

  private final Anatomy anatomy;
  private final CoarseGrid grid;
  private final RandomParameters parameters;
  private final NoiseGenerator noise;
  private final Tensor roots;
  private final Tensor nearRoot;
  private final Tensor mask;
  private final Tensor occupancy;

  /**
   * The intensities of cortex and marrow, a tile of trabeculae, and coarse fields.
   *
   * @param depth the local fraction of bone or root
   */
  private record BoneTexture(
      Tensor cortex,
      Tensor marrow,
      Tensor density,
      Tensor tile,
      Tensor depth,
      Tensor variation,
      Tensor fineVariation) {}

  BoneRenderer(
      Anatomy anatomy,
      RandomParameters parameters,
      NoiseGenerator noise,
      ToothVoxels teeth,
      Tensor isRoot,
      Tensor nearCrown) {
    this.anatomy = anatomy;
    this.parameters = parameters;
    this.noise = noise;
    grid = anatomy.grid();
    roots = teeth.subset().pool(isRoot);
    nearRoot = grid.blur(roots, 1.3);
    mask = TensorScope.evaluateScoped(() -> createMask(teeth, isRoot, nearCrown));
    occupancy = grid.poolMask(mask);
  }

  /** Returns the fraction of bone in each coarse cell. */
  Tensor getOccupancy() {
    return occupancy;
  }

  private Tensor createMask(ToothVoxels teeth, Tensor isRoot, Tensor nearCrown) {
    // Bone is added where this field is positive.
    Tensor added = nearRoot.minus(parameters.drawScalar(0.06, 0.6));
    if (!parameters.drawEvent(0.3)
        && !anatomy.dentition().teeth().stream().allMatch(this::isJawLabelled)) {
      Tensor lacksJaw = teeth.mapTeeth(tooth -> isJawLabelled(tooth) ? 0 : 1, 0);
      Tensor jaw =
          grid.blur(teeth.subset().pool(lacksJaw.times(isRoot)), 3.5)
              .minus(parameters.drawScalar(0.01, 0.08))
              .minus(nearCrown.times(0.6));
      added = added.max(jaw.times(4));
    }
    if (!parameters.typical()) {
      added = added.max(drawDistractors().min(nearCrown.negate().plus(0.004).times(25)));
    }
    Tensor field = added;
    return grid.mapSlabs(
        ElementType.BOOL,
        slab -> {
          Tensor tissues = slab.crop(anatomy.tissues());
          return slab.upsample(field)
              .gt(0)
              .and(Tissue.SOFT.createMask(tissues))
              .or(Tissue.CANAL.createRangeMask(tissues, Tissue.REPAIR_BONE));
        });
  }

  private boolean isJawLabelled(ToothStatistics tooth) {
    Set<Tissue> tissues = anatomy.dentition().tissues();
    return tissues.contains(Tissue.BONE)
        || tissues.contains(tooth.isUpper() ? Tissue.MAXILLA : Tissue.MANDIBLE);
  }

  /** Returns a field that is positive in random blobs and plates, which stand in for the skull. */
  private Tensor drawDistractors() {
    Tensor blobs =
        noise
            .createCoarseNoise(11)
            .plus(noise.createCoarseNoise(5).times(0.35))
            .minus(parameters.drawScalar(1.1, 2.8));
    if (!parameters.drawEvent(0.5)) {
      return blobs;
    }
    Tensor plates = parameters.drawScalar(0.04, 0.13).minus(noise.createCoarseNoise(16).abs());
    return blobs.max(plates.min(noise.createCoarseNoise(12).minus(0.3)));
  }

  /** Overwrites the bone voxels of {@code image}, and returns it. */
  Tensor renderInto(Tensor image) {
    Tensor marrow = parameters.drawScalar(0.02, 0.6);
    Tensor fineVariation = noise.createCoarseNoise(2.5);
    Tensor solid = occupancy.plus(roots);
    if (anatomy.dentition().tissues().contains(Tissue.CANAL)) {
      solid = solid.minus(grid.poolMask(Tissue.CANAL.createMask(anatomy.tissues())));
    }
    var texture =
        new BoneTexture(
            parameters.drawScalar(0.55, 1.3),
            marrow,
            marrow
                .plus(noise.createCoarseNoise(12).times(parameters.drawScalar(0, 0.15)))
                .plus(fineVariation.times(parameters.drawScalar(0, 0.08)))
                .relu(),
            createTrabecularTile(),
            grid.blur(solid, parameters.drawNumber(0.6, 2.6)),
            noise.createCoarseNoise(5),
            fineVariation);
    double sigma = 0.45 / grid.patch().spacing();
    Tensor isTooth = anatomy.toothIds().to(ElementType.BOOL);
    long seed = parameters.random().nextLong();
    grid.forEachSlab(slab -> {
      var voxels = new VoxelSubset(slab, mask);
      Tensor nearTooth = voxels.readSlab(new GaussianBlur(sigma, sigma).blurSlab(isTooth, slab));
      // Every slab draws the same parameters.
      var slabParameters = new RandomParameters(new SplittableRandom(seed), parameters.typical());
      voxels.write(image, renderVoxels(voxels, texture, nearTooth, slabParameters));
    });
    return image;
  }

  private Tensor renderVoxels(
      VoxelSubset voxels, BoneTexture texture, Tensor nearTooth, RandomParameters draws) {
    Tensor tissues = voxels.read(anatomy.tissues());
    Tensor fineVariation = voxels.interpolate(texture.fineVariation);
    Tensor variation = voxels.interpolate(texture.variation);
    Tensor isRepairBone = Tissue.REPAIR_BONE.createMask(tissues);
    Tensor laminaDura =
        nearTooth
            .gt(draws.drawScalar(0.02, 0.2))
            .times(fineVariation.times(0.2).plus(draws.drawScalar(0.1, 0.9)).clamp(0, 1));
    Tensor ligament =
        nearTooth
            .squared()
            .times(draws.drawScalar(4.5, 15))
            .clamp(0, 1)
            .times(fineVariation.times(-0.22).plus(draws.drawScalar(0, 0.85)).clamp(0, 1));
    // Neither is always visible at a resorbed apex.
    laminaDura = draws.drawEvent(0.5) ? laminaDura.maskedFill(isRepairBone, 0) : laminaDura;
    ligament = draws.drawEvent(0.5) ? ligament.maskedFill(isRepairBone, 0) : ligament;
    // Sclerosis comes from the noise, so it would differ between a patient's visits.
    Tensor sclerosis =
        draws.typical()
            ? RandomParameters.toScalar(0)
            : variation.minus(draws.drawScalar(1.2, 4)).times(6).sigmoid();
    // The cortex is the shell in which little of the neighbourhood is bone or root.
    Tensor shell =
        variation
            .times(0.05)
            .plus(draws.drawScalar(0.62, 0.96))
            .minus(voxels.interpolate(texture.depth))
            .times(30)
            .sigmoid();
    shell =
        Tensor.where(
            Tissue.MANDIBLE.createMask(tissues), shell, shell.times(draws.drawScalar(0.3, 1)));
    Tensor density = voxels.interpolate(texture.density);
    Tensor trabecular =
        density.plus(texture.cortex.minus(density).relu().times(voxels.readPeriodic(texture.tile)));
    Tensor cortical = variation.times(0.06).plus(1).times(texture.cortex);
    Tensor values = Tensor.call("lerp", trabecular, cortical, shell.max(laminaDura).max(sclerosis));
    if (draws.drawEvent(0.12)) {
      // Periapical and periodontal lesions.
      Tensor isLesion = variation.gt(1).and(voxels.interpolate(nearRoot).gt(0.05));
      values = Tensor.where(isLesion, draws.drawScalar(0, 0.15), values);
    }
    values = Tensor.where(Tissue.CANAL.createMask(tissues), texture.marrow.times(0.4), values);
    return values.minus(values.times(ligament));
  }

  /** Returns the fraction of dense bone in a cube of trabeculae. */
  private Tensor createTrabecularTile() {
    double sigma = parameters.drawNumber(0.2, 0.6) / grid.patch().spacing();
    var blur = new GaussianBlur(sigma, sigma);
    // The margin is cropped, because replicate padding raises the variance there.
    int margin = (int) Math.ceil(2 * sigma);
    int side = TEXTURE_TILE_SIZE + 2 * margin;
    Tensor tile = blur.apply(noise.createWhiteNoise(side, side, side));
    for (int dimension = 0; dimension < 3; dimension++) {
      tile = tile.slice(dimension, margin, side - margin);
    }
    return tile.divide(RandomParameters.toScalar(blur.computeNoiseGain()))
        .minus(parameters.drawScalar(-0.3, 1))
        .times(parameters.drawScalar(1, 4))
        .sigmoid()
        .times(parameters.drawScalar(0.1, 0.85));
  }
}
