package cuspid.yolo;

import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.dental.arch.LabelledArch;
import cuspid.dental.arch.OcclusalImage;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** The paper's augmentation of the detector's input images. */
final class PaperAugmentation {
  /** Mosaic augmentation is disabled in this many final epochs. */
  static final int CLOSE_MOSAIC_EPOCHS = 10;

  private PaperAugmentation() {}

  /** Rotates by up to 14 degrees. Rotating the scan instead of its image keeps the boxes tight. */
  static LabelledArch rotateArch(LabelledArch arch, RandomGenerator random) {
    double angle = Math.toRadians(random.nextDouble(-14, 14));
    Vec3 forward = new Vec3(Math.sin(angle), Math.cos(angle), 0);
    return arch.withMesh(arch.mesh().transformTo(new Pose(Vec3.ZERO, forward, Vec3.Z, 1)));
  }

  /** Changes the brightness by up to 15%, and the exposure by up to 5%. */
  static DetectionSample jitterIntensity(DetectionSample sample, RandomGenerator random) {
    double gain = random.nextDouble(0.85, 1.15);
    double gamma = random.nextDouble(0.95, 1.05);
    float[] image = sample.image().clone();
    for (int i = 0; i < image.length; i++) {
      image[i] = (float) Math.copySign(gain * Math.pow(Math.abs(image[i]), gamma), image[i]);
    }
    return new DetectionSample(image, sample.teeth());
  }

  /** Four images that meet at a random point, each cropped to the corner adjacent to it. */
  static DetectionSample createMosaic(
      DetectionSample first, List<DetectionSample> others, int imageSize, RandomGenerator random) {
    int centreX = random.nextInt(imageSize);
    int centreY = random.nextInt(imageSize);
    var mosaic = new DetectionSample(new float[first.image().length], new ArrayList<>());
    for (int tile = 0; tile < 4; tile++) {
      DetectionSample source = tile == 0 ? first : others.get(random.nextInt(others.size()));
      pasteTile(
          source,
          mosaic,
          imageSize,
          centreX - (1 - tile % 2) * imageSize,
          centreY - (1 - tile / 2) * imageSize);
    }
    return mosaic;
  }

  private static void pasteTile(
      DetectionSample source, DetectionSample mosaic, int imageSize, int dx, int dy) {
    int left = Math.max(0, dx);
    int width = Math.min(imageSize, imageSize + dx) - left;
    for (int channel = 0; channel < OcclusalImage.CHANNEL_COUNT; channel++) {
      for (int row = Math.max(0, dy); row < Math.min(imageSize, imageSize + dy); row++) {
        int targetOffset = (channel * imageSize + row) * imageSize + left;
        System.arraycopy(
            source.image(),
            targetOffset - dy * imageSize - dx,
            mosaic.image(),
            targetOffset,
            width);
      }
    }
    for (DetectionSample.GroundTruthBox tooth : source.teeth()) {
      PixelBox box = tooth.box();
      var clipped =
          new PixelBox(
              Math.clamp(box.left() + dx, 0, imageSize),
              Math.clamp(box.top() + dy, 0, imageSize),
              Math.clamp(box.right() + dx, 0, imageSize),
              Math.clamp(box.bottom() + dy, 0, imageSize));
      if (clipped.getWidth() * clipped.getHeight() > 0.1 * box.getWidth() * box.getHeight()) {
        mosaic.teeth().add(new DetectionSample.GroundTruthBox(clipped, tooth.position()));
      }
    }
  }
}
