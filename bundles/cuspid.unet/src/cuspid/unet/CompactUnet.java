package cuspid.unet;

import cuspid.data.Fdi;
import cuspid.data.Pose;
import cuspid.data.ToothBox;
import cuspid.data.Vec3;
import cuspid.geometry.HeightMap;
import cuspid.geometry.MeshOperations;
import cuspid.geometry.SurfaceSampler;
import cuspid.networks.Unet3d;
import cuspid.nn.Activation;
import cuspid.nn.Layer;
import cuspid.nn.Linear;
import cuspid.nn.Sequential;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.training.LossFunctions;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A small U-Net on a coarse grid. A head samples its features at each face's centre, so boundaries
 * have sub-voxel resolution.
 */
final class CompactUnet extends CrownSegmentationNetwork {
  private static final int GRID_SIZE = 32;
  private static final double VOXEL_SIZE_MM = 0.56;

  /** Area, the normal, the surface's offset along it, and the position in the tooth's box. */
  private static final int CHANNEL_COUNT = 8;

  /** The depth of the grid's centre below the surface at the centre of the box. */
  private static final double CENTRE_DEPTH_MM = 3;

  /** No detector's margin is wider, so inference stays within the training distribution. */
  private static final double TRAINING_MARGIN_MM = 3;

  private static final int FEATURE_COUNT = 16;

  private final Layer unet = child("unet", new Unet3d(CHANNEL_COUNT, FEATURE_COUNT, 32, 48, 64));
  private final Layer head =
      child(
          "head",
          new Sequential(
              new Linear(FEATURE_COUNT + 3, 32, Activation.RELU),
              new Linear(32, 32, Activation.RELU),
              new Linear(32, 3, Activation.NONE)));

  @Override
  ToothCrop extractCrop(SurfaceSampler surface, ToothBox box, double margin) {
    double halfExtent = GRID_SIZE * VOXEL_SIZE_MM / 2;
    Vec3 centre =
        new Vec3(
            box.getCentreX(),
            box.getCentreY(),
            computeMedianHeight(surface, box) - CENTRE_DEPTH_MM);
    Vec3 corner = centre.minus(new Vec3(halfExtent, halfExtent, halfExtent));
    // A large face may extend into the grid from outside it.
    int[] nearbyFaces = surface.findFacesNear(centre, halfExtent + 1.5);
    float[] voxels = new float[GRID_SIZE * GRID_SIZE * GRID_SIZE * CHANNEL_COUNT];
    SurfaceSampler.SampleConsumer splat =
        (face, x, y, z, area) ->
            splatSample(
                voxels,
                new Vec3(x, y, z).minus(corner).times(1 / VOXEL_SIZE_MM),
                Vec3.at(surface.normals(), face),
                area / (VOXEL_SIZE_MM * VOXEL_SIZE_MM));
    for (int face : nearbyFaces) {
      surface.sampleFace(face, VOXEL_SIZE_MM * VOXEL_SIZE_MM / 8, splat);
    }
    for (int voxel = 0; voxel < GRID_SIZE * GRID_SIZE * GRID_SIZE; voxel++) {
      if (voxels[voxel * CHANNEL_COUNT] > 0) {
        normaliseVoxel(voxels, voxel, box);
      }
    }
    IntStream inside =
        IntStream.of(nearbyFaces)
            .filter(face -> Math.abs(surface.centres()[3 * face + 2] - centre.z()) < halfExtent);
    int[] faces = ToothCrop.selectFacesInBox(surface, inside, box.withPadding(margin)).toArray();
    return ToothCrop.of(voxels, surface, faces, corner, new Vec3(1, 1, 1).times(1 / VOXEL_SIZE_MM));
  }

  /** The median height of the occlusal view at the centre of a box. */
  private static double computeMedianHeight(SurfaceSampler surface, ToothBox box) {
    int[] faces = ToothCrop.selectFacesInBox(surface, box);
    Pose centred = new Pose(new Vec3(box.getCentreX(), box.getCentreY(), 0), Vec3.Y, Vec3.Z, 1);
    double pixelSize = Math.min(box.getWidth(), box.getHeight()) / 14;
    float[] heights =
        HeightMap.of(
                MeshOperations.extractSubmesh(surface.mesh(), faces).transformTo(centred),
                7,
                pixelSize,
                16)
            .heights();
    double[] visibleHeights =
        IntStream.range(0, heights.length)
            .mapToDouble(i -> heights[i])
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    return visibleHeights.length == 0 ? CENTRE_DEPTH_MM : visibleHeights[visibleHeights.length / 2];
  }

  private static void splatSample(float[] voxels, Vec3 position, Vec3 normal, double area) {
    if (position.x() >= 0
        && position.y() >= 0
        && position.z() >= 0
        && position.x() < GRID_SIZE
        && position.y() < GRID_SIZE
        && position.z() < GRID_SIZE) {
      int x = (int) position.x();
      int y = (int) position.y();
      int z = (int) position.z();
      int offset = ((z * GRID_SIZE + y) * GRID_SIZE + x) * CHANNEL_COUNT;
      voxels[offset] += (float) area;
      voxels[offset + 1] += (float) (area * normal.x());
      voxels[offset + 2] += (float) (area * normal.y());
      voxels[offset + 3] += (float) (area * normal.z());
      voxels[offset + 4] +=
          (float) (area * 2 * position.minus(new Vec3(x + 0.5, y + 0.5, z + 0.5)).dot(normal));
    }
  }

  /**
   * Converts a voxel's sums to means, and adds its position, normalised to 1 at the edge of the
   * box.
   */
  private static void normaliseVoxel(float[] voxels, int voxel, ToothBox box) {
    int offset = voxel * CHANNEL_COUNT;
    float area = voxels[offset];
    for (int channel = 1; channel <= 4; channel++) {
      voxels[offset + channel] /= area + 0.1f;
    }
    float occupancy = area / (area + 0.1f);
    int row = voxel / GRID_SIZE;
    int slice = row / GRID_SIZE;
    double centre = (GRID_SIZE - 1) / 2.0;
    voxels[offset] = Math.min(2, area);
    voxels[offset + 5] =
        occupancy
            * (float)
                Math.clamp(
                    (voxel % GRID_SIZE - centre) * 2 * VOXEL_SIZE_MM / box.getWidth(), -2, 2);
    voxels[offset + 6] =
        occupancy
            * (float)
                Math.clamp((row % GRID_SIZE - centre) * 2 * VOXEL_SIZE_MM / box.getHeight(), -2, 2);
    voxels[offset + 7] = occupancy * (float) ((slice - centre) / centre);
  }

  @Override
  Tensor computeLogits(List<ToothCrop> crops) {
    Tensor grid =
        unet.forward(
            SpatialOps.stackChannelsLast(
                crops.stream().map(ToothCrop::voxels).toList(), GRID_SIZE, CHANNEL_COUNT));
    Tensor features =
        SpatialOps.sampleTrilinear(grid, crops.stream().map(ToothCrop::points).toList());
    Tensor normals = Tensor.join(crops.stream().map(ToothCrop::normals).toList()).reshape(-1, 3);
    return head.forward(Tensor.concat(1, List.of(features, normals)));
  }

  /** The targets are the classes of the crop's faces, weighted by area. */
  @Override
  TrainingSample createTrainingSample(SurfaceSampler surface, byte[] labels, ToothBox box) {
    ToothCrop crop = extractCrop(surface, box, TRAINING_MARGIN_MM);
    int[] faces = crop.faces();
    var sample = new TrainingSample(crop, new int[faces.length], new float[faces.length]);
    for (int i = 0; i < faces.length; i++) {
      int label = labels[faces[i]];
      sample.classes()[i] = label == Fdi.GINGIVA ? 0 : label == box.fdi() ? TARGET_TOOTH_CLASS : 2;
      sample.weights()[i] = surface.areas()[faces[i]];
    }
    return sample;
  }

  /** Area-weighted cross-entropy plus Dice loss, averaged over the crops. */
  @Override
  Tensor computeLoss(List<TrainingSample> batch) {
    Tensor logits = computeLogits(batch.stream().map(TrainingSample::crop).toList());
    Tensor sum = Tensor.of(new float[1]);
    int offset = 0;
    for (TrainingSample sample : batch) {
      int count = sample.classes().length;
      Tensor sampleLogits =
          logits.rows(Tensor.indices(IntStream.range(offset, offset + count).toArray()));
      offset += count;
      float[] targetMask = new float[count];
      for (int i = 0; i < count; i++) {
        targetMask[i] = sample.classes()[i] == TARGET_TOOTH_CLASS ? 1 : 0;
      }
      Tensor areas = Tensor.of(sample.weights(), count);
      Tensor crossEntropy =
          LossFunctions.computeCrossEntropy(sampleLogits, Tensor.indices(sample.classes()), 0);
      sum = sum.plus(crossEntropy.times(areas).sum().divide(areas.sum().plus(1)));
      if (IntStream.of(sample.classes()).anyMatch(classIndex -> classIndex == TARGET_TOOTH_CLASS)) {
        sum =
            sum.plus(
                LossFunctions.computeDiceLoss(
                    sampleLogits.softmax(1).select(1, TARGET_TOOTH_CLASS),
                    Tensor.of(targetMask, count),
                    areas));
      }
    }
    return sum.times(1.0 / batch.size());
  }

  @Override
  int getInferenceBatchSize() {
    return 2;
  }
}
