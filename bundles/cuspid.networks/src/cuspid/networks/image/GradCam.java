package cuspid.networks.image;

import cuspid.nn.ActivationGradient;
import cuspid.nn.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Grad-CAM saliency maps: Selvaraju et al., ICCV 2017. */
public final class GradCam {
  private GradCam() {}

  /**
   * Returns one map per image. The maps are jointly normalized to a maximum of 1, so that the
   * images of one prediction are comparable. Must be called inside a tensor scope.
   *
   * @param features the backbone's final feature map of the images
   * @param score maps those features to the target output, such as one class logit
   */
  public static List<SaliencyMap> computeSaliencyMaps(
      Tensor features, UnaryOperator<Tensor> score) {
    int[] shape = features.shape();
    int pixelCount = shape[2] * shape[3];
    float[] values = features.floats();
    float[] gradient = ActivationGradient.compute(features, score);
    float[][] maps = new float[shape[0]][pixelCount];
    for (int plane = 0; plane < shape[0] * shape[1]; plane++) {
      float weight = 0;
      for (int pixel = 0; pixel < pixelCount; pixel++) {
        weight += gradient[plane * pixelCount + pixel] / pixelCount;
      }
      for (int pixel = 0; pixel < pixelCount; pixel++) {
        maps[plane / shape[1]][pixel] += weight * values[plane * pixelCount + pixel];
      }
    }
    float maximum = Float.MIN_NORMAL;
    for (float[] map : maps) {
      for (float value : map) {
        maximum = Math.max(maximum, value);
      }
    }
    for (float[] map : maps) {
      for (int pixel = 0; pixel < pixelCount; pixel++) {
        map[pixel] = Math.max(0, map[pixel]) / maximum;
      }
    }
    return Arrays.stream(maps).map(map -> new SaliencyMap(shape[3], shape[2], map)).toList();
  }
}
