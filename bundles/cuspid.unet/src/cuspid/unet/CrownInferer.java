package cuspid.unet;

import cuspid.api.Progress;
import cuspid.data.Fdi;
import cuspid.data.Scan;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.dental.labels.LabelPostprocessor;
import cuspid.geometry.SurfaceSampler;
import cuspid.nn.ComputeConfig;
import cuspid.nn.TensorScope;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Runs a network on each bounding box of a scan, and merges the predictions into face labels. */
final class CrownInferer {
  /** A crown with less area, in square millimetres, is a false positive. */
  private static final double MIN_CROWN_AREA = 8;

  private final SurfaceSampler surface;
  private final byte[] labels;

  /** For each face, the maximum and the sum of its tooth probabilities. */
  private final float[] maxProbabilities;

  private final float[] probabilitySums;

  private CrownInferer(SurfaceSampler surface) {
    this.surface = surface;
    labels = new byte[surface.areas().length];
    maxProbabilities = new float[labels.length];
    probabilitySums = new float[labels.length];
  }

  static ToothLabels segmentCrowns(
      CrownSegmentationNetwork network,
      ToothBoxes detections,
      ComputeConfig compute,
      Progress progress) {
    var inferer = new CrownInferer(SurfaceSampler.of(detections.scan().upright()));
    List<ToothBox> boxes =
        detections.boxes().stream()
            .sorted(Comparator.comparingDouble(ToothBox::confidence).reversed())
            .toList();
    for (int offset = 0; offset < boxes.size(); offset += network.getInferenceBatchSize()) {
      progress.checkCancelled();
      List<ToothBox> batch =
          boxes.subList(offset, Math.min(boxes.size(), offset + network.getInferenceBatchSize()));
      inferer.segmentCrowns(network, batch, detections.margin(), compute);
    }
    return inferer.toLabels(detections);
  }

  private void segmentCrowns(
      CrownSegmentationNetwork network,
      List<ToothBox> boxes,
      double margin,
      ComputeConfig compute) {
    List<ToothCrop> crops =
        boxes.stream()
            .map(box -> network.extractCrop(surface, box.withPadding(-margin), margin))
            .toList();
    if (crops.stream().allMatch(crop -> crop.faces().length == 0)) {
      return;
    }
    try (TensorScope _ = compute.openInferenceScope()) {
      // Classes first: softmax over a short last dimension is slow.
      float[] toothProbabilities =
          network
              .computeLogits(crops)
              .permute(1, 0)
              .softmax(0)
              .select(0, CrownSegmentationNetwork.TARGET_TOOTH_CLASS)
              .floats();
      int offset = 0;
      for (int i = 0; i < crops.size(); i++) {
        int[] faces = crops.get(i).faces();
        mergePrediction(
            boxes.get(i).fdi(),
            faces,
            Arrays.copyOfRange(toothProbabilities, offset, offset + faces.length));
        offset += faces.length;
      }
    }
  }

  private void mergePrediction(int fdi, int[] faces, float[] probabilities) {
    double predictedArea = 0;
    double overlapArea = 0;
    for (int i = 0; i < faces.length; i++) {
      if (probabilities[i] > 0.5) {
        predictedArea += surface.areas()[faces[i]];
        overlapArea += maxProbabilities[faces[i]] > 0.5 ? surface.areas()[faces[i]] : 0;
      }
    }
    // A duplicate box predicts a crown that a higher-confidence box has already segmented.
    if (predictedArea < MIN_CROWN_AREA || overlapArea > 0.6 * predictedArea) {
      return;
    }
    for (int i = 0; i < faces.length; i++) {
      probabilitySums[faces[i]] += probabilities[i];
      if (probabilities[i] > maxProbabilities[faces[i]]) {
        maxProbabilities[faces[i]] = probabilities[i];
        labels[faces[i]] = (byte) fdi;
      }
    }
  }

  private ToothLabels toLabels(ToothBoxes detections) {
    byte[] certainty = new byte[labels.length];
    for (int face = 0; face < labels.length; face++) {
      certainty[face] = (byte) Math.round(127 * Math.min(1, probabilitySums[face]));
      labels[face] = probabilitySums[face] > 0.5 ? labels[face] : Fdi.GINGIVA;
    }
    byte[] crownLabels =
        LabelPostprocessor.enforceConnectivity(surface.mesh(), surface.areas(), labels);
    double[] areas = new double[Fdi.LIMIT];
    double[] confidenceSums = new double[Fdi.LIMIT];
    for (int face = 0; face < crownLabels.length; face++) {
      areas[crownLabels[face]] += surface.areas()[face];
      confidenceSums[crownLabels[face]] += surface.areas()[face] * maxProbabilities[face];
    }
    Scan scan = detections.scan();
    return ToothLabels.of(
        scan, scan.requireJaw(), crownLabels, fdi -> confidenceSums[fdi] / areas[fdi], certainty);
  }
}
