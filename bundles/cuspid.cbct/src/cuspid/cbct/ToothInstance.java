package cuspid.cbct;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import java.util.stream.IntStream;

/**
 * A cluster of the detector's tooth voxels, before it has a number. Probabilities are means over
 * its voxels.
 *
 * @param position the centroid as a continuous index of the detector's grid, so in millimetres to
 *     the right, anteriorly and superiorly
 * @param objectness from 0 to 1: how likely the voxels are tooth, and agree on their centroid
 * @param numberProbabilities in the order of {@link DetectorNetwork#toNumberIndex}
 */
record ToothInstance(
    LabelMap mask,
    int voxelCount,
    Vec3 position,
    double objectness,
    double[] numberProbabilities,
    double headDownProbability,
    double backToFrontProbability) {
  double getProbability(Jaw jaw, int archPosition) {
    return numberProbabilities[DetectorNetwork.toNumberIndex(Fdi.at(jaw, archPosition))];
  }

  double computeJawProbability(Jaw jaw) {
    return IntStream.range(0, Fdi.POSITIONS)
        .mapToDouble(archPosition -> getProbability(jaw, archPosition))
        .sum();
  }
}
