package cuspid.evaluate;

import cuspid.data.LabelMap;
import cuspid.data.Mesh;
import cuspid.geometry.TriangleBvh;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.geometry.VoxelMask;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The segmentation metrics of one tooth in a label map. An absent tooth scores 0 and has no ASSD.
 *
 * @param assd average symmetric surface distance, in millimetres
 */
record VolumeScore(double dice, double iou, double assd) {
  static final VolumeScore ABSENT = new VolumeScore(0, 0, Double.NaN);

  /**
   * Scores each of {@code teeth} that {@code reference} contains. {@code candidate} is resampled if
   * its grid differs.
   */
  static Map<Integer, VolumeScore> of(LabelMap reference, LabelMap candidate, List<Integer> teeth) {
    LabelMap resampled =
        candidate.grid().equals(reference.grid())
            ? candidate
            : VolumeResampler.resampleNearest(candidate, reference.grid());
    Map<Integer, VoxelBox> predictedBoxes = VoxelBox.ofLabels(resampled);
    Map<Integer, VolumeScore> scores = new TreeMap<>();
    VoxelBox.ofLabels(reference)
        .forEach((fdi, box) -> {
          VoxelBox predictedBox = predictedBoxes.get(fdi);
          if (teeth.contains(fdi)) {
            scores.put(
                fdi,
                predictedBox == null
                    ? ABSENT
                    : of(
                        VoxelMask.of(reference, fdi, box.union(predictedBox)),
                        VoxelMask.of(resampled, fdi, box.union(predictedBox))));
          }
        });
    return scores;
  }

  private static VolumeScore of(VoxelMask groundTruth, VoxelMask prediction) {
    double intersection =
        IntStream.range(0, groundTruth.foreground().length)
            .filter(i -> groundTruth.foreground()[i] && prediction.foreground()[i])
            .count();
    double sizeSum = groundTruth.countVoxels() + prediction.countVoxels();
    Mesh a = groundTruth.extractSurface();
    Mesh b = prediction.extractSurface();
    double assd = (sumDistances(a, b) + sumDistances(b, a)) / (a.vertexCount() + b.vertexCount());
    return new VolumeScore(
        2 * intersection / sizeSum, intersection / (sizeSum - intersection), assd);
  }

  private static double sumDistances(Mesh source, Mesh target) {
    float[] distances = TriangleBvh.of(target).findNearestFaces(source.vertices()).distances();
    return IntStream.range(0, distances.length).mapToDouble(i -> distances[i]).sum();
  }
}
