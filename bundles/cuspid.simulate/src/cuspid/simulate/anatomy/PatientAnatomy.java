package cuspid.simulate.anatomy;

import cuspid.data.Vec3;
import cuspid.simulate.crowns.CrownKind;
import cuspid.simulate.crowns.CrownModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * A patient's anatomical properties that are independent of tooth positions.
 *
 * @param toothSpecs the teeth, from mesial to distal within each quadrant
 * @param archSize 1 for an average arch
 * @param torque the incisors' additional proclination in radians
 * @param textureSeed the noise seed of the soft tissue relief
 */
public record PatientAnatomy(
    List<ToothSetupSpec> toothSpecs, double archSize, double torque, int textureSeed) {
  /** The weight of the shape coefficients shared by contralateral teeth. */
  private static final double BILATERAL_CORRELATION = 0.93;

  /** The learnt crowns' anterior Bolton ratio is about 79%; this brings it to the norm of 77.2%. */
  private static final double LOWER_ANTERIOR_WIDTH_SCALE = 0.974;

  public static PatientAnatomy sampleRandom(CrownModel model, boolean thirdMolars, long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    double size = 1 + 0.035 * sampleClampedGaussian(random);
    double height = size * (1.03 + 0.05 * sampleClampedGaussian(random));
    double archSize = size * (1 + 0.04 * sampleClampedGaussian(random));
    double torque = 0.05 * sampleClampedGaussian(random);
    int textureSeed = random.nextInt();
    List<ToothSetupSpec> toothSpecs = new ArrayList<>();
    for (int type = 1; type <= (thirdMolars ? 8 : 7); type++) {
      for (int firstFdi : new int[] {10 + type, 30 + type}) {
        double[] sharedWeights = new double[CrownModel.MODE_COUNT];
        Arrays.setAll(sharedWeights, _ -> sampleClampedGaussian(random));
        double toothScale = (type == 8 ? 0.92 : 1) * (1 + 0.015 * sampleClampedGaussian(random));
        for (int fdi : new int[] {firstFdi, firstFdi + 10}) {
          double[] weights = new double[sharedWeights.length];
          Arrays.setAll(
              weights,
              i -> BILATERAL_CORRELATION * sharedWeights[i] + 0.3 * sampleClampedGaussian(random));
          double width = size * (fdi > 30 && type <= 3 ? LOWER_ANTERIOR_WIDTH_SCALE : 1);
          Vec3 scale = new Vec3(width, size, height).times(toothScale);
          var crown = model.createCrown(CrownKind.of(fdi), weights, scale);
          toothSpecs.add(
              ToothSetupSpec.sampleRandom(
                  ToothGeometry.generateRandom(fdi, crown, size, random), random));
        }
      }
    }
    return new PatientAnatomy(toothSpecs, archSize, torque, textureSeed);
  }

  /** Sets up the teeth with {@code traits} as the target. */
  public VirtualDentition createDentition(OcclusalTraits traits) {
    return VirtualArticulator.setUpTeeth(this, traits);
  }

  /** The same teeth after orthodontic treatment. */
  public VirtualDentition createTreatedDentition(OcclusalTraits initialTraits) {
    return createDentition(initialTraits.afterTreatment());
  }

  private static double sampleClampedGaussian(RandomGenerator random) {
    return Math.clamp(random.nextGaussian(), -2, 2);
  }
}
