package cuspid.simulate;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.SourceNode;
import cuspid.data.LabelMap;
import cuspid.data.Resorption;
import cuspid.data.Volume;
import cuspid.simulate.anatomy.ResorbedTooth;
import cuspid.simulate.imaging.CbctSimulator;
import java.util.Comparator;
import java.util.List;

/**
 * A simulated replacement for {@code read.pairs}: each virtual patient, with both visits, is a
 * case.
 */
public final class SimulatedPairSourceNode
    implements SourceNode<SimulatedVolumeSourceNode.Settings> {
  static final Output<Volume> T0 = Output.of("t0", Volume.class);
  static final Output<Volume> T1 = Output.of("t1", Volume.class);
  static final Output<LabelMap> T0_LABELS = Output.of("t0_labels", LabelMap.class);
  static final Output<LabelMap> T1_LABELS = Output.of("t1_labels", LabelMap.class);
  static final Output<Resorption> TRUTH = Output.of("truth", Resorption.class);

  @Override
  public NodeSpec<SimulatedVolumeSourceNode.Settings> spec() {
    return NodeSpec.of(
            "simulate.pairs",
            SimulatedVolumeSourceNode.Settings.class,
            "Generates virtual patients' labelled CBCT at T0 and T1, with the ground truth root resorption")
        .out(T0, T1, T0_LABELS, T1_LABELS, TRUTH);
  }

  @Override
  public List<Item> list(SimulatedVolumeSourceNode.Settings settings, Context context) {
    return VirtualPatient.createCohort(settings.who()).stream()
        .map(patient ->
            new Item(
                patient.toCase(""),
                List.of(),
                caseContext -> generateCase(patient, settings.cbct(), caseContext)))
        .toList();
  }

  private static void generateCase(VirtualPatient patient, CbctSettings cbct, CaseContext context) {
    var treatment = new TreatmentSimulation(patient, patient.sampleAnatomy(), cbct);
    outputVisit(treatment, 0, T0, T0_LABELS, context);
    outputVisit(treatment, 1, T1, T1_LABELS, context);
    if (context.isOutputRequired(TRUTH)) {
      List<Resorption.Change> teeth =
          treatment
              .computeToothLengths(treatment.anatomy().createDentition(patient.traits()))
              .stream()
              .sorted(Comparator.comparingInt(ResorbedTooth.ResorptionLengths::fdi))
              .map(SimulatedPairSourceNode::toChange)
              .toList();
      context.put(TRUTH, new Resorption(teeth, List.of()));
    }
  }

  private static void outputVisit(
      TreatmentSimulation treatment,
      int visit,
      Output<Volume> volume,
      Output<LabelMap> labels,
      CaseContext context) {
    if (context.isOutputRequired(volume) || context.isOutputRequired(labels)) {
      CbctSimulator.CbctAcquisition acquisition = treatment.acquireCbct(visit);
      context.put(volume, acquisition.volume());
      context.put(labels, acquisition.labels());
    }
  }

  private static Resorption.Change toChange(ResorbedTooth.ResorptionLengths tooth) {

    return new Resorption.Change(
        tooth.fdi(), tooth.before(), tooth.after(), tooth.loss(), null, 0.0, 0.0, null, null, null);
  }
}
