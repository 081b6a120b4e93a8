package cuspid.simulate;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.SourceNode;
import cuspid.data.Jaw;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import java.util.ArrayList;
import java.util.List;

/** A simulated replacement for {@code read.scans}: each jaw of a virtual patient is a case. */
public final class SimulatedScanSourceNode implements SourceNode<SimulatedScanSourceNode.Settings> {
  static final Output<Scan> SCAN = Output.of("scan", Scan.class);
  static final Output<ToothLabels> LABELS = Output.of("labels", ToothLabels.class);

  record Settings(PatientSettings who, ScanSettings scans) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "simulate.scans", Settings.class, "Generates labelled scans of virtual patients' jaws")
        .out(SCAN, LABELS);
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    List<Item> items = new ArrayList<>();
    for (VirtualPatient patient : VirtualPatient.createCohort(settings.who())) {
      for (Jaw jaw : Jaw.values()) {
        Reader reader = caseContext -> generateCase(patient, jaw, settings.scans(), caseContext);
        items.add(new Item(patient.toCase("_" + jaw.label()), List.of(), reader));
      }
    }
    return items;
  }

  private static void generateCase(
      VirtualPatient patient, Jaw jaw, ScanSettings scans, CaseContext context) {
    ToothLabels labels =
        scans
            .createScanner()
            .scanJaw(patient.sampleAnatomy().createDentition(patient.traits()), jaw);
    context.put(SCAN, labels.scan());
    context.put(LABELS, labels);
  }
}
