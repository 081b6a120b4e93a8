package cuspid.occlusion;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.data.Landmarks;
import cuspid.data.ToothLabels;
import cuspid.occlusion.landmarks.LandmarkFinder;

/** Detects the landmarks of a single jaw, for workflows without a bite. */
public final class LandmarkDetectionNode implements CaseNode<NoSettings> {
  private static final Input<ToothLabels> LABELS = Input.of("labels", ToothLabels.class);
  private static final Output<Landmarks> LANDMARKS = Output.of("landmarks", Landmarks.class);

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of(
            "occlusion.landmarks",
            NoSettings.class,
            "Finds the cusps, grooves, edges and contact points of one jaw's crowns")
        .in(LABELS)
        .out(LANDMARKS);
  }

  @Override
  public void run(NoSettings settings, CaseContext context) {
    context.put(LANDMARKS, LandmarkFinder.findLandmarks(context.get(LABELS)));
  }
}
