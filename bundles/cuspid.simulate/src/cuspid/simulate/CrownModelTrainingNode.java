package cuspid.simulate;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.data.Case;
import cuspid.data.ToothLabels;
import cuspid.dental.arch.LabelledArch;
import cuspid.simulate.crowns.CrownLearner;
import cuspid.simulate.crowns.CrownModel;
import java.io.IOException;
import java.util.List;

/** Learns the statistical shape model from which virtual patients' crowns are sampled. */
public final class CrownModelTrainingNode implements GatherNode<CrownModelTrainingNode.Settings> {
  static final Input<ToothLabels> LABELS = Input.of("labels", ToothLabels.class);

  record Settings(
      @Setting(help = "The attribution and licence of the scans; written with every cohort")
          String credit,
      @Setting(value = "false", help = "Accept a model's labels as ground truth")
          boolean allowPredictedLabels) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "simulate.learn",
            Settings.class,
            "Learns a crown shape model from labelled scans, as crowns.bin")
        .in(LABELS);
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    CrownLearner learner = new CrownLearner();
    List<Case> cases = context.cases();
    for (int i = 0; i < cases.size(); i++) {
      context.progress().step(i, cases.size(), "extracting crowns");
      Result<ToothLabels> labels = context.results(LABELS, cases.get(i)).getFirst();
      if (labels.failure().isPresent()) {
        context.fail(cases.get(i), labels.failure().get());
        continue;
      }
      ToothLabels teeth = labels.value();
      if (teeth.provenance().isPrediction() && !settings.allowPredictedLabels()) {
        context.fail(
            cases.get(i),
            "the labels were "
                + teeth.provenance().getDescription()
                + "; set allow_predicted_labels: true to learn from them");
      } else {
        learner.addArch(LabelledArch.of(teeth));
      }
    }
    CrownModel model = learner.learnModel(settings.credit(), context.progress());
    context.write("crowns.bin", model::writeTo);
  }
}
