package cuspid.networks.volume;

import cuspid.data.Block;
import cuspid.data.Findings;
import cuspid.data.Model;
import cuspid.data.TrainingDataKind;
import cuspid.data.VoxelGrid;
import cuspid.inference.Predictor;
import cuspid.nn.Tensor;
import cuspid.nn.TensorData;
import cuspid.nn.VolumeOps;
import cuspid.render.ColourMap;
import cuspid.render.ColourPalette;
import cuspid.render.RgbImage;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Saliency maps of a volume segmenter: the gradient of a score with respect to the grey values. */
public final class VolumeSaliency {
  private static final int IMAGE_SIZE = 256;

  /** The gradient in a single slice is mostly noise, so this many on each side are added. */
  private static final int SLAB_RADIUS = 2;

  private static final ColourMap COLOURS = ColourMap.createViridis(0, 1);

  private VolumeSaliency() {}

  /**
   * Renders the central sagittal slice, and the same slice under its saliency. Requires a training
   * scope.
   *
   * @param window a cube whose second index runs anteriorly, and whose others run to the right and
   *     superiorly in either order
   * @param input one sample on {@code window}, with the grey values as its first channel
   * @param whiteLevel the grey value that is shown as white
   */
  public static RgbImage renderSagittal(
      String modelName,
      VoxelGrid window,
      TensorData input,
      double whiteLevel,
      UnaryOperator<Tensor> score) {
    float[] gradient =
        VolumeOps.computeInputGradient(Tensor.of(input.values(), input.shape()), score);
    Predictor.requireFinite(modelName, gradient);
    int side = window.sizeI();
    boolean firstIndexIsLateral = Math.abs(window.stepI().x()) > Math.abs(window.stepK().x());
    int lateralStride = firstIndexIsLateral ? 1 : side * side;
    int verticalStride = firstIndexIsLateral ? side * side : 1;
    float[] greyValues = new float[side * side];
    float[] saliency = new float[side * side];
    for (int index = 0; index < saliency.length; index++) {
      int voxel =
          side / 2 * lateralStride
              + index % side * side
              + (side - 1 - index / side) * verticalStride;
      greyValues[index] = input.values()[voxel];
      for (int offset = -SLAB_RADIUS; offset <= SLAB_RADIUS; offset++) {
        saliency[index] += Math.abs(gradient[voxel + offset * lateralStride]);
      }
    }
    float[] sorted = saliency.clone();
    Arrays.sort(sorted);
    double maxSaliency = Math.max(Float.MIN_NORMAL, sorted[(int) (0.995 * sorted.length)]);
    RgbImage greyscale = new RgbImage(IMAGE_SIZE, IMAGE_SIZE, 0);
    RgbImage overlay = new RgbImage(IMAGE_SIZE, IMAGE_SIZE, 0);
    for (int pixel = 0; pixel < IMAGE_SIZE * IMAGE_SIZE; pixel++) {
      int index =
          pixel / IMAGE_SIZE * side / IMAGE_SIZE * side + pixel % IMAGE_SIZE * side / IMAGE_SIZE;
      int grey =
          ColourPalette.interpolateColour(
              0, ColourPalette.BACKGROUND, Math.clamp(greyValues[index] / whiteLevel, 0, 1));
      greyscale.getPixels()[pixel] = grey;
      overlay.getPixels()[pixel] =
          ColourPalette.interpolateColour(
              grey, COLOURS.mapValue(Math.min(1, saliency[index] / maxSaliency)), 0.75);
    }
    return RgbImage.createMontage(List.of(greyscale, overlay), 2);
  }

  /** Creates a report section of {@code images}, which are slices through {@code target}. */
  public static Findings createFindings(Model model, String target, List<Block.Image> images) {
    List<Block.Swatch> legend =
        List.of(
            new Block.Swatch(COLOURS.mapValue(0), "zero gradient"),
            new Block.Swatch(COLOURS.mapValue(1), "maximum gradient"));
    String title =
        "Sagittal slices through "
            + target
            + ", with the gradient of its segmentation with respect to the grey values";
    String caveat =
        TrainingDataKind.isSimulatedOnly(model.card())
            ? "The model was trained only on simulated data."
            : "";
    Findings.Section section =
        new Findings.Section(
            "Saliency of " + model.name() + " (" + model.card().architecture() + ")",
            List.of(new Block.Gallery(title, images, legend)));
    return new Findings("Saliency", caveat, List.of(section));
  }
}
