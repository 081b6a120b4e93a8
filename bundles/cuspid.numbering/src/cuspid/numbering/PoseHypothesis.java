package cuspid.numbering;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Pose;
import cuspid.data.Tooth;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.arch.LabelledArch;
import cuspid.dental.labels.ToothNumbering;
import cuspid.nn.ComputeConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A hypothesis for the crowns' pose in the arch frame, with their shape classification in that
 * pose. A few posterior teeth are collinear, so the coarse pose network may place them on the wrong
 * side or reverse them.
 *
 * @param transform from the initial arch frame to this one
 * @param classProbabilities for each tooth, the probability of each {@link
 *     ToothShapeNetwork#getClassIndex class}
 * @param probability the probability that this hypothesis is correct
 */
record PoseHypothesis(
    Pose transform,
    LabelledArch arch,
    List<Tooth> teeth,
    List<float[]> classProbabilities,
    double probability) {
  /** The likelihood that a segmented crown is not a tooth. */
  static final double FALSE_POSITIVE_LIKELIHOOD = 1e-4;

  private static final int MAX_AMBIGUOUS_TEETH = 5;

  /**
   * A segment that starts further from the midline contains too little curvature to fix its pose.
   */
  private static final double POSTERIOR_ARC_LENGTH_MM = 10;

  /** The prior odds of each alternative hypothesis against the initial one. */
  private static final double ALTERNATIVE_PRIOR_ODDS = 0.05;

  static PoseHypothesis findMostLikely(
      LabelledArch arch, ToothShapeNetwork network, ComputeConfig compute) {
    List<Tooth> teeth = arch.getTeeth();
    if (teeth.isEmpty()) {
      throw new CuspidException("the labels contain no crown to number");
    }
    var initial =
        new PoseHypothesis(
            Pose.IDENTITY, arch, teeth, network.classifyTeeth(arch, teeth, compute), 1);
    var arcLengths =
        teeth.stream()
            .mapToDouble(
                tooth -> ArchCurve.projectToArcLength(tooth.centre().x(), tooth.centre().y()))
            .summaryStatistics();
    if (teeth.size() > MAX_AMBIGUOUS_TEETH
        || arcLengths.getMin() < POSTERIOR_ARC_LENGTH_MM
            && arcLengths.getMax() > -POSTERIOR_ARC_LENGTH_MM) {
      return initial;
    }
    Vec3 centroid =
        teeth.stream().map(Tooth::centre).reduce(Vec3.ZERO, Vec3::plus).times(1.0 / teeth.size());
    Pose sourceFrame = ToothShapeNetwork.createCrownFrame(centroid);
    Pose contralateralFrame =
        ToothShapeNetwork.createCrownFrame(new Vec3(-centroid.x(), centroid.y(), centroid.z()));
    var halfTurn = new Pose(Vec3.ZERO, Vec3.Y.times(-1), Vec3.Z, 1);
    List<PoseHypothesis> hypotheses = new ArrayList<>(List.of(initial.withPosteriorWeight(1)));
    for (Pose targetFrame :
        List.of(
            contralateralFrame,
            contralateralFrame.andThen(halfTurn),
            sourceFrame.andThen(halfTurn))) {
      Pose alternativeTransform =
          sourceFrame.andThen(
              new Pose(
                  targetFrame.apply(Vec3.ZERO),
                  targetFrame.rotate(Vec3.Y),
                  targetFrame.rotate(Vec3.Z),
                  1));
      LabelledArch transformedArch = arch.withMesh(arch.mesh().transformTo(alternativeTransform));
      List<Tooth> crowns = transformedArch.getTeeth();
      hypotheses.add(
          new PoseHypothesis(
                  alternativeTransform,
                  transformedArch,
                  crowns,
                  network.classifyTeeth(transformedArch, crowns, compute),
                  1)
              .withPosteriorWeight(ALTERNATIVE_PRIOR_ODDS));
    }
    PoseHypothesis best =
        Collections.max(hypotheses, Comparator.comparingDouble(PoseHypothesis::probability));
    return best.withProbability(
        best.probability / hypotheses.stream().mapToDouble(PoseHypothesis::probability).sum());
  }

  /** The likelihood of a tooth's shape at an arch position. */
  double getShapeLikelihood(int toothIndex, int position) {
    return classProbabilities
            .get(toothIndex)[ToothShapeNetwork.getClassIndex(arch.jaw(), Fdi.typeAt(position))]
        + 1e-4;
  }

  /** Uses shapes only: a detector's output agrees with whichever pose it was given. */
  private PoseHypothesis withPosteriorWeight(double priorOdds) {
    List<ToothNumbering.ToothCandidate> candidates =
        IntStream.range(0, teeth.size()).mapToObj(this::createSameSideCandidate).toList();
    return withProbability(priorOdds * ToothNumbering.computeBestWeight(arch.jaw(), candidates));
  }

  private ToothNumbering.ToothCandidate createSameSideCandidate(int toothIndex) {
    Vec3 centre = teeth.get(toothIndex).centre();
    double[] likelihoods = new double[Fdi.POSITIONS];
    Arrays.setAll(
        likelihoods,
        position ->
            position < Fdi.POSITIONS / 2 == centre.x() < 0
                ? getShapeLikelihood(toothIndex, position)
                : 0);
    return new ToothNumbering.ToothCandidate(
        centre.x(), centre.y(), likelihoods, FALSE_POSITIVE_LIKELIHOOD);
  }

  private PoseHypothesis withProbability(double newProbability) {
    return new PoseHypothesis(transform, arch, teeth, classProbabilities, newProbability);
  }
}
