package cuspid.data;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One patient's teeth at two time points, each registered on its own into T0's world coordinates.
 *
 * @param teeth sorted by FDI number
 * @param notes on the pair as a whole
 */
public record RegisteredTeeth(List<RegisteredTooth> teeth, List<String> notes) {
  /**
   * One tooth.
   *
   * @param predictions one for each test-time augmentation; empty if there is a {@code flaw}
   * @param images null if there is a {@code flaw}
   * @param flaw why the tooth cannot be measured; null if it can
   */
  public record RegisteredTooth(
      int fdi, List<SurfacePair> predictions, @Nullable ImagePair images, @Nullable String flaw) {
    public static RegisteredTooth ofFlaw(int fdi, String flaw) {
      return new RegisteredTooth(fdi, List.of(), null, flaw);
    }
  }

  /**
   * A tooth's surfaces at T0 and T1.
   *
   * @param coronalDirection approximately from the apex to the crown
   * @param greyValueLoss the loss in millimetres, if the grey values delimit it; otherwise null
   */
  public record SurfacePair(
      Mesh before, Mesh after, Vec3 coronalDirection, @Nullable Double greyValueLoss) {}

  /** Grey values at T0 and T1 on one grid, with soft tissue at 0 and dentine at 1. */
  public record ImagePair(Volume before, Volume after) {}
}
