package cuspid.simulate;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Jaw;
import cuspid.data.ToothLabels;
import cuspid.io.SimulationEvidence;
import cuspid.io.mesh.MeshFormat;
import cuspid.io.volume.NiftiWriter;
import cuspid.render.ColourPalette;
import cuspid.render.RgbImage;
import cuspid.simulate.anatomy.PatientAnatomy;
import cuspid.simulate.anatomy.VirtualDentition;
import cuspid.simulate.imaging.CbctSimulator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Writes a virtual patient's records in the directory layouts that the readers accept. */
public final class PatientExportNode implements CaseNode<PatientExportNode.Settings> {
  static final Input<VirtualPatient> PATIENT = Input.of("patient", VirtualPatient.class);
  static final Output<PatientGroundTruth> TRUTH = Output.of("truth", PatientGroundTruth.class);

  /** The types of patient record. */
  enum RecordType {
    SCANS,
    PHOTO,
    CBCT
  }

  record Settings(
      @Setting(help = "The record types to write; all of them by default") List<RecordType> make,
      ScanSettings scans,
      PhotoSettings photo,
      CbctSettings cbct) {

    boolean isRequested(RecordType recordType) {
      return make.isEmpty() || make.contains(recordType);
    }
  }

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of("simulate.write", Settings.class, "Writes a virtual patient's records")
        .in(PATIENT)
        .out(TRUTH);
  }

  @Override
  public void run(Settings settings, CaseContext context) throws IOException {
    VirtualPatient patient = context.get(PATIENT);
    // The marker file is written first, so that an interrupted run leaves no unmarked simulated
    // records.
    String markerText =
        "These are virtual patients, made by Cuspid. None of them is a real person.\n"
            + "Their crowns are drawn from a shape model that was learnt from: "
            + patient.crownModel().credit()
            + "\n";
    if (patient.number() == 1) {
      context.write(
          SimulationEvidence.MARKER_FILE,
          out -> out.write(markerText.getBytes(StandardCharsets.UTF_8)));
    }
    PatientAnatomy anatomy = patient.sampleAnatomy();
    VirtualDentition dentition = anatomy.createDentition(patient.traits());
    List<PatientGroundTruth.GroundTruthTable> tables = new ArrayList<>();
    tables.add(PatientGroundTruth.createBiteTable(patient, dentition.measureBite()));
    tables.add(PatientGroundTruth.createLandmarkTable(patient, dentition.getLandmarks()));
    if (settings.isRequested(RecordType.SCANS)) {
      writeScans(patient, dentition, settings.scans(), context);
    }
    if (settings.isRequested(RecordType.PHOTO)) {
      byte[] png = RgbImage.of(settings.photo().renderPhoto(patient, dentition)).toPng();
      context.write(patient.name() + ".png", out -> out.write(png));
    }
    if (settings.isRequested(RecordType.CBCT)) {
      TreatmentSimulation treatment = new TreatmentSimulation(patient, anatomy, settings.cbct());
      writeVolumes(treatment, context);
      tables.add(
          PatientGroundTruth.createResorptionTable(
              patient, treatment.computeToothLengths(dentition)));
    }
    context.put(TRUTH, new PatientGroundTruth(tables));
  }

  private static void writeScans(
      VirtualPatient patient, VirtualDentition dentition, ScanSettings scans, CaseContext context)
      throws IOException {
    for (Jaw jaw : Jaw.values()) {
      ToothLabels labels = scans.createScanner().scanJaw(dentition, jaw);
      byte[] faceLabels = labels.faces();
      context.write(
          patient.name() + "_" + jaw.label() + ".ply",
          out ->
              MeshFormat.PLY.writeMesh(
                  labels.scan().mesh(),
                  faceLabels,
                  ColourPalette.getToothColours(faceLabels),
                  labels.provenance(),
                  out));
    }
  }

  private static void writeVolumes(TreatmentSimulation treatment, CaseContext context)
      throws IOException {
    for (int visit = 0; visit < TreatmentSimulation.VISIT_COUNT; visit++) {
      context.progress().checkCancelled();
      CbctSimulator.CbctAcquisition acquisition = treatment.acquireCbct(visit);
      String stem = treatment.patient().name() + TreatmentSimulation.getVisitSuffix(visit);
      context.write(
          stem + NiftiWriter.EXTENSION, out -> NiftiWriter.writeImage(acquisition.volume(), out));
      context.write(
          stem + ".labels" + NiftiWriter.EXTENSION,
          out -> NiftiWriter.writeImage(acquisition.labels(), out));
    }
  }
}
