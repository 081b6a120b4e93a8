package cuspid.multihead;

import cuspid.api.Setting;
import cuspid.networks.image.ImageAugmentation;
import cuspid.render.RgbImage;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** Augmentation of the views in training. The defaults are the paper's, which does not mirror. */
record ViewAugmentation(
    @Setting(
            value = "15",
            min = 0,
            max = 180,
            unit = "degrees",
            help = "The maximum rotation of a view")
        double rotation,
    @Setting(value = "0.1", min = 0, max = 0.5, help = "The maximum change of scale, as a fraction")
        double zoom,
    @Setting(
            value = "0.1",
            min = 0,
            max = 0.5,
            help = "The maximum translation, as a fraction of the view's size")
        double shift,
    @Setting(
            value = "0.2",
            min = 0,
            max = 1,
            help = "The maximum change of brightness and of contrast")
        double light,
    @Setting(
            value = "0.02",
            min = 0,
            max = 1,
            help = "The standard deviation of Gaussian noise, where white is 1")
        double noise,
    @Setting(value = "true", help = "Mirror half the bites, swapping their left and right classes")
        boolean mirror) {

  static final ViewAugmentation NONE = new ViewAugmentation(0, 0, 0, 0, 0, false);

  /** Each view is augmented independently, but mirroring applies to all views or none. */
  BiteSample createSample(
      RenderedBite.RenderedOcclusion example, BiteNetworkConfig config, RandomGenerator random) {
    boolean mirrored = mirror && random.nextBoolean();
    List<float[]> images = new ArrayList<>();
    for (CameraView cameraView : config.getCameraViews()) {
      var jitter =
          new ImageAugmentation(
              mirrored,
              sampleSymmetric(rotation, random),
              1 + sampleSymmetric(zoom, random),
              sampleSymmetric(shift, random),
              sampleSymmetric(shift, random),
              1 + sampleSymmetric(light, random),
              1 + sampleSymmetric(light, random),
              noise);
      RgbImage view =
          config
              .renderer()
              .getImage(example.views(), mirrored ? cameraView.getMirroredView() : cameraView);
      images.add(jitter.augmentImage(view, random));
    }
    return new BiteSample(images, example, mirrored);
  }

  private static double sampleSymmetric(double maximum, RandomGenerator random) {
    return maximum * random.nextDouble(-1, 1);
  }
}
