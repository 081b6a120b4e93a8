package cuspid.evaluate;

import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.evaluate.ScanAnnotations.ReferenceTooth;
import cuspid.geometry.TriangleBvh;
import cuspid.io.labels.VertexLabels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Scores any number of algorithms against one case's ground truth. Not thread-safe. */
final class CaseScorer {
  private final ScanGroundTruth reference;
  private final Mesh mesh;
  private final Set<Integer> labelledTypes;
  private final double voxelSize;
  private final TeethSegChallengeMetrics challengeMetrics;
  private final Map<Integer, TriangleBvh> surfaceIndexByFdi = new HashMap<>();

  /**
   * {@code labelledTypes} are the tooth types labelled in any reference of the cohort; {@code
   * voxelSize} is in millimetres.
   */
  CaseScorer(ScanGroundTruth reference, Set<Integer> labelledTypes, double voxelSize) {
    this.reference = reference;
    this.labelledTypes = labelledTypes;
    this.voxelSize = voxelSize;
    mesh = reference.evaluationMesh().mesh();
    challengeMetrics =
        new TeethSegChallengeMetrics(mesh, VertexLabels.fromFaces(mesh, reference.labels()));
  }

  /**
   * Removes predicted teeth of types that no reference labels. Such a number is kept where it lies
   * on a reference tooth, since that is an error.
   */
  byte[] removeUnlabelledTypes(byte[] labels) {
    byte[] filteredLabels = labels.clone();
    for (LabelledCrown crown : matchTeeth(labels).findUnmatchedCrowns()) {
      if (!labelledTypes.contains(Fdi.type(crown.fdi()))) {
        for (int face : crown.faces()) {
          filteredLabels[face] = Fdi.GINGIVA;
        }
      }
    }
    return filteredLabels;
  }

  ScanScore scoreScan(byte[] labels) {
    byte[] filteredLabels = removeUnlabelledTypes(labels);
    ToothMatching matching = matchTeeth(filteredLabels);
    byte[] vertexLabels = VertexLabels.fromFaces(mesh, filteredLabels);
    return new ScanScore(
        IntStream.range(0, reference.teeth().size())
            .mapToObj(i -> scoreTooth(matching, i))
            .toList(),
        matching.findUnmatchedCrowns().stream()
            .filter(LabelledCrown::isTooth)
            .map(LabelledCrown::fdi)
            .toList(),
        challengeMetrics.computeReadmeScores(vertexLabels),
        challengeMetrics.computeScriptScores(vertexLabels));
  }

  /** Returns the scores of an algorithm that produced no output: every tooth is missed. */
  ScanScore scoreFailure() {
    ScanScore emptyScore = scoreScan(new byte[mesh.faceCount()]);
    return new ScanScore(
        emptyScore.teeth(),
        List.of(),
        emptyScore.readmeScores(),
        TeethSegChallengeMetrics.ChallengeScores.NO_OUTPUT);
  }

  private ToothMatching matchTeeth(byte[] labels) {
    return new ToothMatching(reference.getCrowns(), labels, reference.evaluationMesh().faceAreas());
  }

  private ToothScore scoreTooth(ToothMatching matching, int index) {
    ReferenceTooth referenceTooth = reference.teeth().get(index);
    LabelledCrown tooth = referenceTooth.crown();
    Optional<LabelledCrown> sameNumberCrown = matching.findSameNumberCrown(index);
    Optional<LabelledCrown> detectingCrown = matching.findDetectingCrown(index);
    return new ToothScore(
        tooth.fdi(),
        referenceTooth.annotator(),
        tooth.area(),
        sameNumberCrown.map(crown -> matching.computeDice(index, crown)).orElse(0.0),
        matching
            .findAssignedCrown(index)
            .map(crown -> matching.computeDice(index, crown))
            .orElse(0.0),
        sameNumberCrown
            .map(crown -> VoxelDice.computeBetween(mesh, tooth, crown, voxelSize))
            .orElse(0.0),
        detectingCrown
            .map(crown -> computeSurfaceDistance(tooth, crown))
            .orElse(SurfaceDistance.UNDEFINED),
        detectingCrown.map(LabelledCrown::fdi).orElse(Fdi.GINGIVA),
        matching.classifyOutcome(index));
  }

  private SurfaceDistance computeSurfaceDistance(LabelledCrown tooth, LabelledCrown crown) {
    return SurfaceDistance.computeBetween(
        reference.evaluationMesh(),
        tooth,
        () ->
            surfaceIndexByFdi.computeIfAbsent(
                tooth.fdi(), _ -> TriangleBvh.of(mesh, tooth.faces())),
        crown);
  }
}
