package cuspid.synthesis;

import cuspid.nn.Tensor;
import java.util.random.RandomGenerator;

/**
 * Draws the scalar parameters of one sample. Most are returned as tensors, because a number in an
 * operator call is compiled into it.
 *
 * @param typical whether to draw from the central half of each range, and to omit distractors
 */
public record RandomParameters(RandomGenerator random, boolean typical) {
  public static Tensor toScalar(double value) {
    return Tensor.of(new float[] {(float) value});
  }

  public double drawNumber(double low, double high) {
    double fraction = typical ? random.nextDouble(0.25, 0.75) : random.nextDouble();
    return low + (high - low) * fraction;
  }

  public Tensor drawScalar(double low, double high) {
    return toScalar(drawNumber(low, high));
  }

  /** Whether a distractor or a degradation with this probability is present. */
  public boolean drawEvent(double probability) {
    return !typical && random.nextDouble() < probability;
  }
}
