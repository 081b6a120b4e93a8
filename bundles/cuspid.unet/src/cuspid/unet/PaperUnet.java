package cuspid.unet;

import cuspid.data.ToothBox;
import cuspid.geometry.SurfaceSampler;
import cuspid.networks.ResNetUnet;
import cuspid.nn.Layer;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.training.LossFunctions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The paper's segmenter: a U-Net with a ResNet-34 encoder that labels the voxels of a crop. */
final class PaperUnet extends CrownSegmentationNetwork {
  /** The paper's five pixels, in millimetres of its 640-pixel image. */
  static final double TRAINING_MARGIN_MM = 0.65;

  private static final int CLASS_COUNT = 2;

  private final Layer unet = inlineChild(new ResNetUnet(3, 1, CLASS_COUNT));

  @Override
  ToothCrop extractCrop(SurfaceSampler surface, ToothBox box, double margin) {
    return new PaperCrop(surface, box.withPadding(margin)).toCrop();
  }

  /**
   * A face is labelled as crown if any voxel within one voxel of it is: resizing drops some voxels.
   */
  @Override
  Tensor computeLogits(List<ToothCrop> crops) {
    Tensor voxels = computeVoxelLogits(crops);
    Tensor logitMargin =
        SpatialOps.maxPool(voxels.slice(1, 1, 2).minus(voxels.slice(1, 0, 1)), 3, 1);
    Tensor faceMargins =
        SpatialOps.sampleTrilinear(logitMargin, crops.stream().map(ToothCrop::points).toList());
    return Tensor.concat(1, List.of(faceMargins.times(0), faceMargins));
  }

  @Override
  TrainingSample createTrainingSample(SurfaceSampler surface, byte[] labels, ToothBox box) {
    var crop = new PaperCrop(surface, box.withPadding(TRAINING_MARGIN_MM));
    float[] crown = crop.voxelise(face -> labels[face] == box.fdi());
    int[] classes = new int[crown.length];
    Arrays.setAll(classes, voxel -> (int) crown[voxel]);
    return new TrainingSample(crop.toCrop(), classes, new float[0]);
  }

  @Override
  Tensor computeLoss(List<TrainingSample> batch) {
    Tensor logits = computeVoxelLogits(batch.stream().map(TrainingSample::crop).toList());
    int[] classes = batch.stream().flatMapToInt(sample -> IntStream.of(sample.classes())).toArray();
    Tensor rows = logits.permute(0, 2, 3, 4, 1).reshape(-1, CLASS_COUNT);
    return LossFunctions.computeCrossEntropy(rows, Tensor.indices(classes), 0).mean();
  }

  @Override
  int getInferenceBatchSize() {
    return 1;
  }

  private Tensor computeVoxelLogits(List<ToothCrop> crops) {
    return unet.forward(
        SpatialOps.stackChannelsLast(
            crops.stream().map(ToothCrop::voxels).toList(), PaperCrop.GRID_SIZE, 1));
  }
}
