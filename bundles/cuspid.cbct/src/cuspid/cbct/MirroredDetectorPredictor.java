package cuspid.cbct;

import cuspid.inference.Predictor;
import cuspid.nn.TensorData;

/**
 * Left-right test-time augmentation for one sample of the detector. Unlike a segmenter's, its
 * outputs include a signed offset.
 */
record MirroredDetectorPredictor(Predictor delegate) implements Predictor {
  @Override
  public String getModelName() {
    return delegate.getModelName();
  }

  @Override
  public TensorData forward(TensorData sample) {
    int width = sample.shape()[4];
    int voxelCount = sample.values().length;
    float[] mirroredInput = new float[voxelCount];
    for (int row = 0; row < voxelCount; row += width) {
      for (int x = 0; x < width; x++) {
        mirroredInput[row + x] = sample.values()[row + width - 1 - x];
      }
    }
    TensorData output = delegate.forward(sample);
    float[] means = output.values();
    float[] mirrored = delegate.forward(new TensorData(sample.shape(), mirroredInput)).values();
    for (int channel = 0; channel < DetectorNetwork.CHANNEL_COUNT; channel++) {
      int target = channel * voxelCount;
      int source = getMirroredChannel(channel) * voxelCount + width - 1;
      float sign = channel == DetectorNetwork.OFFSET_CHANNEL + 2 ? -1 : 1;
      for (int row = 0; row < voxelCount; row += width) {
        for (int x = 0; x < width; x++) {
          means[target + row + x] =
              (means[target + row + x] + sign * mirrored[source + row - x]) / 2;
        }
      }
    }
    return output;
  }

  /** Contralateral teeth differ in bit 3 of their number index. */
  private static int getMirroredChannel(int channel) {
    int numberIndex = channel - DetectorNetwork.NUMBER_CHANNEL;
    return numberIndex >= 0 && numberIndex < DetectorNetwork.NUMBER_COUNT
        ? DetectorNetwork.NUMBER_CHANNEL + (numberIndex ^ 8)
        : channel;
  }

  @Override
  public void close() {
    delegate.close();
  }
}
