package cuspid.simulate;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.SourceNode;
import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.simulate.imaging.CbctSimulator;
import java.util.List;
import java.util.stream.IntStream;

/** A simulated replacement for {@code read.volumes}: each visit of a virtual patient is a case. */
public final class SimulatedVolumeSourceNode
    implements SourceNode<SimulatedVolumeSourceNode.Settings> {
  static final Output<Volume> VOLUME = Output.of("volume", Volume.class);
  static final Output<LabelMap> LABELS = Output.of("labels", LabelMap.class);

  record Settings(PatientSettings who, CbctSettings cbct) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "simulate.volumes",
            Settings.class,
            "Generates labelled CBCT volumes of virtual patients, before and after orthodontic treatment")
        .out(VOLUME, LABELS);
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    return VirtualPatient.createCohort(settings.who()).stream()
        .flatMap(patient ->
            IntStream.range(0, TreatmentSimulation.VISIT_COUNT)
                .mapToObj(visit ->
                    new Item(
                        patient
                            .toCase(TreatmentSimulation.getVisitSuffix(visit))
                            .withTimePoint("T" + visit),
                        List.of(),
                        caseContext -> generateCase(patient, visit, settings.cbct(), caseContext))))
        .toList();
  }

  private static void generateCase(
      VirtualPatient patient, int visit, CbctSettings cbct, CaseContext context) {
    CbctSimulator.CbctAcquisition acquisition =
        new TreatmentSimulation(patient, patient.sampleAnatomy(), cbct).acquireCbct(visit);
    context.put(VOLUME, acquisition.volume());
    context.put(LABELS, acquisition.labels());
  }
}
