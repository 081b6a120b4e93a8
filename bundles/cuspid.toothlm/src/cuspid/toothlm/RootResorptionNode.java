package cuspid.toothlm;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Resorption;
import cuspid.data.Volume;
import cuspid.geometry.ToothSurfaceExtractor;
import java.util.List;
import java.util.stream.Stream;

/** Measures each root's resorption between two label maps of one patient. */
public final class RootResorptionNode implements CaseNode<RootResorptionNode.Settings> {
  static final Input<LabelMap> T0 = Input.of("t0", LabelMap.class);
  static final Input<LabelMap> T1 = Input.of("t1", LabelMap.class);
  static final Input<Volume> T0_VOLUME = Input.optional("t0_volume", Volume.class);
  static final Input<Volume> T1_VOLUME = Input.optional("t1_volume", Volume.class);
  static final Output<Resorption> RESORPTION = Output.of("resorption", Resorption.class);

  record Settings(
      @Setting(help = "FDI numbers of the teeth to measure; all labelled teeth by default")
          List<Integer> teeth,
      @Setting(
              value = "0.3",
              min = 0.05,
              max = 2,
              unit = "mm",
              help = "Maximum RMS registration error for two crowns to count as the same")
          double tolerance) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "toothlm.resorption",
            Settings.class,
            "Registers each tooth on its crown, then measures and grades its root resorption")
        .citing(ToothLm.CITATION)
        .in(T0, T1, T0_VOLUME, T1_VOLUME)
        .out(RESORPTION);
  }

  @Override
  public List<Problem> check(Settings settings) {
    return Problem.fromValidation(
        () -> Resorption.requireToothNumbers(settings.teeth),
        "teeth",
        "List numbers such as 11 and 21.");
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    TimePointTeeth before = readTimePoint(context, T0, T0_VOLUME);
    TimePointTeeth after = readTimePoint(context, T1, T1_VOLUME);
    if (before.teeth().isEmpty() && after.teeth().isEmpty()) {
      throw new CuspidException("neither t0 nor t1 contains a labelled tooth");
    }
    Resorption resorption =
        new TimePointComparison(before, after, settings.tolerance)
            .measureResorption(settings.teeth);
    resorption.notes().forEach(context::note);
    context.put(
        RESORPTION,
        DraftPolicy.withholdGrades(
            resorption,
            Stream.of(T0, T1).flatMap(port -> context.results(port).stream()).toList()));
  }

  private static TimePointTeeth readTimePoint(
      CaseContext context, Input<LabelMap> labelPort, Input<Volume> volumePort) {
    LabelMap labelMap = context.get(labelPort);
    Resorption.requireFineSpacing(labelMap.grid(), labelPort.name());
    TimePointTeeth timePoint =
        TimePointTeeth.of(ToothSurfaceExtractor.extractTeeth(labelMap, _ -> true));
    return context.find(volumePort).map(timePoint::markTruncatedTeeth).orElse(timePoint);
  }
}
