package cuspid.toothlm;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.data.RegisteredTeeth;
import cuspid.data.Resorption;

/** Measures each root's resorption between surfaces that were registered by their grey values. */
public final class RegisteredResorptionNode implements CaseNode<RegisteredResorptionNode.Settings> {
  static final Input<RegisteredTeeth> REGISTERED = Input.of("registered", RegisteredTeeth.class);

  record Settings(
      @Setting(
              value = "0.3",
              min = 0.05,
              max = 2,
              unit = "mm",
              help = "Maximum RMS distance for two crowns to count as the same")
          double tolerance) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "toothlm.grade",
            Settings.class,
            "Measures and grades the resorption of registered teeth, with an interval for each loss")
        .citing(ToothLm.CITATION)
        .in(REGISTERED)
        .out(RootResorptionNode.RESORPTION);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    Resorption resorption =
        RegisteredComparison.measureResorption(context.get(REGISTERED), settings.tolerance);
    context.put(
        RootResorptionNode.RESORPTION,
        DraftPolicy.withholdGrades(resorption, context.results(REGISTERED)));
  }
}
