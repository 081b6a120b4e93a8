package cuspid.simulate;

import cuspid.simulate.anatomy.OcclusalTraits;
import cuspid.simulate.anatomy.OcclusalTraits.ArchForm;
import cuspid.simulate.anatomy.OcclusalTraits.CrossbiteType;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Samples the traits that the settings leave unset. The distribution is not a population's: every
 * class of bite is frequent, so that a few hundred patients suffice to train or test a classifier.
 */
final class OcclusalTraitSampler {
  /** The typical molar offset per millimetre of overjet. */
  private static final double MOLAR_PER_OVERJET = 0.8;

  private static final List<List<Integer>> OPEN_GAP_PATTERNS =
      List.of(
          List.of(36),
          List.of(46),
          List.of(26),
          List.of(15),
          List.of(24),
          List.of(35, 45),
          List.of(12, 22),
          List.of(13),
          List.of(47),
          List.of(45));

  private static final List<List<Integer>> EXTRACTION_PATTERNS =
      List.of(List.of(14, 24, 34, 44), List.of(14, 24), List.of(15, 25, 35, 45));

  private final SplittableRandom random;

  private OcclusalTraitSampler(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Every trait is sampled even if it is set, so that setting one trait changes no other. */
  static OcclusalTraits sampleTraits(PatientSettings settings, long seed) {
    OcclusalTraitSampler sampler = new OcclusalTraitSampler(seed);
    double space = sampler.sampleSpace();
    double upperSpace = Math.clamp(space + sampler.random.nextGaussian(0, 1.2), -8, 8);
    Optional<Double> specifiedSpace =
        settings.crowding().isEmpty() && settings.spacing().isEmpty()
            ? Optional.empty()
            : Optional.of(settings.spacing().orElse(0.0) - settings.crowding().orElse(0.0));
    boolean hasToothLoss =
        sampler.sampleBernoulli(settings.toothLoss())
            && settings.missing().isEmpty()
            && settings.closed().isEmpty()
            && settings.molarRight().isEmpty()
            && settings.molarLeft().isEmpty();
    boolean spaceClosed = sampler.sampleBernoulli(0.35);
    List<Integer> gap = sampler.sampleChoice(OPEN_GAP_PATTERNS);
    List<Integer> extraction = sampler.sampleChoice(EXTRACTION_PATTERNS);
    double sampledOverjet = sampler.sampleOverjet();
    // Edge-to-edge incisors cannot have a positive overbite.
    double overjet =
        settings.overbite().orElse(0.0) > 0 && sampledOverjet < 2.3
            ? 3 + Math.abs(sampledOverjet)
            : sampledOverjet;
    // Specified molar offsets imply a consistent overjet and midline.
    Optional<Double> impliedOverjet =
        Stream.of(settings.molarRight(), settings.molarLeft())
            .flatMap(Optional::stream)
            .reduce((right, left) -> (right + left) / 2)
            .map(offset -> Math.clamp(3 + offset / MOLAR_PER_OVERJET, -7, 13));
    Optional<Double> impliedMidline =
        settings
            .molarRight()
            .flatMap(r -> settings.molarLeft().map(l -> Math.clamp((r - l) / 2, -6, 6)));
    return new OcclusalTraits(
        settings.archForm().orElse(sampler.sampleArchForm()),
        specifiedSpace.orElse(upperSpace),
        specifiedSpace.orElse(space),
        settings.rotations().orElse(sampler.random.nextDouble(1, 5)),
        hasToothLoss && !spaceClosed ? gap : settings.missing(),
        hasToothLoss && spaceClosed ? extraction : settings.closed(),
        settings.thirdMolars().orElse(sampler.sampleBernoulli(0.08)),
        settings.molarRight(),
        settings.molarLeft(),
        settings.overjet().or(() -> impliedOverjet).orElse(overjet),
        settings.overbite().orElse(sampler.sampleOverbite()),
        settings.crossbite().orElse(sampler.sampleCrossbite()),
        settings.midline().or(() -> impliedMidline).orElse(sampler.sampleMidline()));
  }

  private ArchForm sampleArchForm() {
    return sampleChoice(List.of(ArchForm.TAPERED, ArchForm.OVOID, ArchForm.OVOID, ArchForm.SQUARE));
  }

  private double sampleSpace() {
    return sampleUniformMixture(
        new double[][] {{0.4, -1, 0.3}, {0.33, -4, -1}, {0.15, -7, -4}, {0.12, 1, 5}});
  }

  private double sampleOverjet() {
    return sampleUniformMixture(
        new double[][] {{0.48, 2.3, 4.2}, {0.31, 5, 10}, {0.04, 0.5, 2}, {0.17, -5, -2}});
  }

  private double sampleOverbite() {
    return sampleUniformMixture(new double[][] {{0.5, 0.7, 2.6}, {0.33, 3.2, 6}, {0.17, -4, -0.4}});
  }

  private double sampleMidline() {
    return sampleUniformMixture(
        new double[][] {{0.7, -1.2, 1.2}, {0.15, 1.8, 4}, {0.15, -4, -1.8}});
  }

  private CrossbiteType sampleCrossbite() {
    CrossbiteType cross =
        sampleChoice(List.of(CrossbiteType.RIGHT, CrossbiteType.LEFT, CrossbiteType.BOTH));
    CrossbiteType scissor =
        sampleChoice(List.of(CrossbiteType.SCISSOR_RIGHT, CrossbiteType.SCISSOR_LEFT));
    double sample = random.nextDouble();
    return sample < 0.7 ? CrossbiteType.NONE : sample < 0.88 ? cross : scissor;
  }

  /** Samples a mixture of uniform distributions, each given as weight, minimum and maximum. */
  private double sampleUniformMixture(double[][] ranges) {
    double sample = random.nextDouble();
    int component = 0;
    while (component + 1 < ranges.length && sample >= ranges[component][0]) {
      sample -= ranges[component++][0];
    }
    return random.nextDouble(ranges[component][1], ranges[component][2]);
  }

  private boolean sampleBernoulli(double probability) {
    return random.nextDouble() < probability;
  }

  private <T> T sampleChoice(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
