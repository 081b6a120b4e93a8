package cuspid.yolo;

import cuspid.data.Fdi;
import cuspid.nn.Tensor;
import cuspid.nn.training.LossFunctions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * YOLOv8's loss. Task-aligned assignment selects for each tooth the anchors that best predict its
 * class and box; these regress the box with complete IoU and the distribution focal loss.
 */
final class YoloLoss {
  private static final double BOX_GAIN = 7.5;
  private static final double DFL_GAIN = 1.5;
  private static final int TOP_K = 10;
  private static final double EPSILON = 1e-7;

  private YoloLoss() {}

  /** An anchor inside a tooth's box, by its row in the batch. */
  private record AnchorCandidate(
      int row, AnchorPoint anchor, DetectionSample.GroundTruthBox tooth) {}

  /** A candidate with its IoU and its task alignment metric, which combines IoU and class score. */
  private record AnchorMatch(AnchorCandidate candidate, double iou, double alignment) {}

  static Tensor computeLoss(
      YoloNetwork network, List<DetectionSample> batch, int imageSize, double classGain) {
    DetectionHead.DetectionLogits logits =
        network.forward(batch.stream().map(DetectionSample::image).toList(), imageSize);
    Map<AnchorCandidate, Double> targets =
        assignTargets(
            network.getHead(), logits, findCandidates(batch, AnchorPoint.createGrid(imageSize)));
    float[] scores = new float[logits.classLogits().size(0) * Fdi.POSITIONS];
    targets.forEach((candidate, score) ->
        scores[candidate.row * Fdi.POSITIONS + candidate.tooth.position()] = score.floatValue());
    Tensor targetScores = Tensor.of(scores, logits.classLogits().shape());
    Tensor loss =
        LossFunctions.computeBinaryCrossEntropy(logits.classLogits(), targetScores)
            .sum()
            .times(classGain);
    if (!targets.isEmpty()) {
      List<AnchorCandidate> positives = List.copyOf(targets.keySet());
      Tensor sides = selectSideLogits(logits, positives);
      Tensor ciou =
          computeCompleteIou(
              network.getHead().decodeDistances(sides), createDistanceTargets(positives));
      Tensor distributionFocalLoss =
          sides.logSoftmax(2).times(createBinTargets(positives)).sum(2).sum(1).times(-0.25);
      Tensor anchorLosses =
          ciou.times(-BOX_GAIN).plus(BOX_GAIN).plus(distributionFocalLoss.times(DFL_GAIN));
      Tensor weights = targetScores.sum(1).rows(toRowIndices(positives));
      loss = loss.plus(anchorLosses.times(weights).sum());
    }
    return loss.divide(targetScores.sum().max(Tensor.of(new float[] {1})));
  }

  private static List<AnchorCandidate> findCandidates(
      List<DetectionSample> batch, List<AnchorPoint> anchors) {
    List<AnchorCandidate> candidates = new ArrayList<>();
    for (int image = 0; image < batch.size(); image++) {
      for (DetectionSample.GroundTruthBox tooth : batch.get(image).teeth()) {
        for (int i = 0; i < anchors.size(); i++) {
          if (tooth.box().contains(anchors.get(i))) {
            candidates.add(new AnchorCandidate(image * anchors.size() + i, anchors.get(i), tooth));
          }
        }
      }
    }
    return candidates;
  }

  /** The positive anchors, each with its target class score. */
  private static Map<AnchorCandidate, Double> assignTargets(
      DetectionHead head, DetectionHead.DetectionLogits logits, List<AnchorCandidate> candidates) {
    Map<AnchorCandidate, Double> targets = new LinkedHashMap<>();
    if (candidates.isEmpty()) {
      return targets;
    }
    float[] ious =
        computeCompleteIou(
                head.decodeDistances(selectSideLogits(logits, candidates)),
                createDistanceTargets(candidates))
            .floats();
    float[] scores = logits.classLogits().rows(toRowIndices(candidates)).sigmoid().floats();
    List<AnchorMatch> matches = new ArrayList<>();
    // An anchor selected by two teeth is assigned to the tooth with the highest IoU.
    Map<Integer, AnchorMatch> bestMatchByAnchor = new HashMap<>();
    for (int i = 0; i < ious.length; i++) {
      AnchorCandidate candidate = candidates.get(i);
      double iouValue = Math.max(0, ious[i]);
      double score = scores[i * Fdi.POSITIONS + candidate.tooth.position()];
      matches.add(new AnchorMatch(candidate, iouValue, Math.sqrt(score) * Math.pow(iouValue, 6)));
      bestMatchByAnchor.merge(candidate.row, matches.getLast(), (a, b) -> b.iou > a.iou ? b : a);
    }
    Map<Integer, AnchorMatch> assigned = new TreeMap<>();
    for (List<AnchorMatch> toothMatches : groupByTooth(matches)) {
      toothMatches.stream()
          .sorted(Comparator.comparingDouble(AnchorMatch::alignment).reversed())
          .limit(TOP_K)
          .forEach(match ->
              assigned.merge(
                  match.candidate.row, match, (a, _) -> bestMatchByAnchor.get(a.candidate.row)));
    }
    for (List<AnchorMatch> toothMatches : groupByTooth(assigned.values())) {
      double iouValue = toothMatches.stream().mapToDouble(AnchorMatch::iou).max().orElseThrow();
      double alignment =
          toothMatches.stream().mapToDouble(AnchorMatch::alignment).max().orElseThrow();
      toothMatches.forEach(
          m -> targets.put(m.candidate, m.alignment * iouValue / (alignment + 1e-9)));
    }
    return targets;
  }

  private static Collection<List<AnchorMatch>> groupByTooth(Collection<AnchorMatch> matches) {
    return matches.stream()
        .collect(
            Collectors.groupingBy(m -> m.candidate.tooth, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  /**
   * Complete IoU: IoU minus the centre distance and aspect ratio penalties (Zheng et al. 2020), for
   * boxes that are given as four distances from a point inside both.
   */
  private static Tensor computeCompleteIou(Tensor predicted, Tensor target) {
    Tensor size = computeSize(predicted);
    Tensor targetSize = computeSize(target);
    Tensor intersection = computeArea(computeSize(predicted.min(target)));
    Tensor iou =
        intersection.divide(
            computeArea(size).plus(computeArea(targetSize)).minus(intersection).plus(EPSILON));
    Tensor difference = predicted.minus(target);
    Tensor squaredCentreDistance =
        difference.slice(1, 2, 4).minus(difference.slice(1, 0, 2)).squared().sum(1).times(0.25);
    Tensor squaredDiagonal = computeSize(predicted.max(target)).squared().sum(1).plus(EPSILON);
    Tensor aspectPenalty =
        computeAspectAngle(size)
            .minus(computeAspectAngle(targetSize))
            .squared()
            .times(4 / (Math.PI * Math.PI));
    Tensor weight = aspectPenalty.divide(aspectPenalty.minus(iou).plus(1 + EPSILON)).detached();
    return iou.minus(squaredCentreDistance.divide(squaredDiagonal))
        .minus(aspectPenalty.times(weight));
  }

  private static Tensor computeSize(Tensor distances) {
    return distances.slice(1, 0, 2).plus(distances.slice(1, 2, 4));
  }

  private static Tensor computeArea(Tensor size) {
    return size.select(1, 0).times(size.select(1, 1));
  }

  private static Tensor computeAspectAngle(Tensor size) {
    return size.select(1, 0).divide(size.select(1, 1).plus(EPSILON)).atan();
  }

  private static Tensor toRowIndices(List<AnchorCandidate> candidates) {
    return Tensor.indices(candidates.stream().mapToInt(AnchorCandidate::row).toArray());
  }

  private static Tensor selectSideLogits(
      DetectionHead.DetectionLogits logits, List<AnchorCandidate> candidates) {
    return logits.sideLogits().rows(toRowIndices(candidates));
  }

  private static float[] computeTargetDistances(List<AnchorCandidate> candidates) {
    float[] distances = new float[4 * candidates.size()];
    for (int i = 0; i < candidates.size(); i++) {
      double[] sideDistances =
          candidates.get(i).anchor.encodeDistances(candidates.get(i).tooth.box());
      for (int side = 0; side < 4; side++) {
        distances[4 * i + side] = (float) sideDistances[side];
      }
    }
    return distances;
  }

  private static Tensor createDistanceTargets(List<AnchorCandidate> candidates) {
    return Tensor.of(computeTargetDistances(candidates), candidates.size(), 4);
  }

  /** Each target distance, distributed linearly over its two adjacent bins. */
  private static Tensor createBinTargets(List<AnchorCandidate> candidates) {
    float[] distances = computeTargetDistances(candidates);
    float[] bins = new float[distances.length * DetectionHead.BINS];
    for (int i = 0; i < distances.length; i++) {
      float distance = Math.min(distances[i], DetectionHead.BINS - 1.01f);
      int lowerBin = (int) distance;
      bins[i * DetectionHead.BINS + lowerBin] = 1 - (distance - lowerBin);
      bins[i * DetectionHead.BINS + lowerBin + 1] = distance - lowerBin;
    }
    return Tensor.of(bins, candidates.size(), 4, DetectionHead.BINS);
  }
}
