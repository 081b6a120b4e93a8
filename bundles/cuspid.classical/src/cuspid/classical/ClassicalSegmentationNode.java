package cuspid.classical;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.dental.labels.ToothNumbering;
import java.util.List;

/**
 * {@code classical.segment}: segments crowns by graph cuts along concave creases, and numbers them.
 */
public final class ClassicalSegmentationNode implements CaseNode<NoSettings> {
  private static final Input<Scan> SCAN = Input.of("scan", Scan.class);
  private static final Output<ToothLabels> LABELS = Output.of("labels", ToothLabels.class);

  /**
   * Nearly all teeth have a lower boundary cost per millimetre, and almost no gingival bulge does.
   */
  private static final double MAX_CONFIDENT_BOUNDARY_COST = 0.22;

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of(
            "classical.segment",
            NoSettings.class,
            "Labels teeth by curvature and region growing, without a trained model")
        .in(SCAN)
        .out(LABELS);
  }

  @Override
  public void run(NoSettings settings, CaseContext context) {
    context.put(LABELS, segmentScan(context.get(SCAN), context.progress()));
  }

  static ToothLabels segmentScan(Scan scan, Progress progress) {
    Mesh orientedMesh = scan.upright();
    Jaw jaw = scan.requireJaw();
    PatchGraph patches = PatchGraph.of(orientedMesh);
    List<CrownRegion> crowns = CrownSearch.findCrowns(orientedMesh, patches, jaw, progress);
    List<ToothNumbering.PositionAssignment> assignments =
        ToothNumbering.assignPositions(
            jaw,
            crowns.stream().map(crown -> CrownLikelihoods.createCandidate(crown, jaw)).toList());
    byte[] patchLabels = new byte[patches.getPatchCount()];
    double[] confidences = new double[Fdi.LIMIT];
    boolean hasConfidentCrown = false;
    // The lowest-cost crown is labelled last, so it keeps the patches where two crowns overlap.
    for (int i = crowns.size() - 1; i >= 0; i--) {
      if (assignments.get(i).position() != ToothNumbering.NO_TOOTH) {
        int fdi = Fdi.at(jaw, assignments.get(i).position());
        confidences[fdi] = assignments.get(i).probability();
        hasConfidentCrown |= crowns.get(i).boundaryCost() < MAX_CONFIDENT_BOUNDARY_COST;
        for (int patch : crowns.get(i).patches()) {
          patchLabels[patch] = (byte) fdi;
        }
      }
    }
    if (!hasConfidentCrown) {
      throw new CuspidException(
          "no tooth detected: no region on the arch is enclosed by a concave boundary");
    }
    byte[] faceLabels = new byte[orientedMesh.faceCount()];
    for (int face = 0; face < faceLabels.length; face++) {
      faceLabels[face] = patchLabels[patches.faceToPatch()[face]];
    }
    return ToothLabels.of(scan, jaw, faceLabels, fdi -> confidences[fdi], null);
  }
}
