package cuspid.simulate;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.SourceNode;
import cuspid.data.BiteClasses;
import cuspid.data.BiteMeasures;
import cuspid.data.Jaw;
import cuspid.data.Landmarks;
import cuspid.data.Photo;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.simulate.anatomy.VirtualDentition;
import java.util.List;

/** Generates virtual patients, one case each. Only connected outputs are computed. */
public final class VirtualPatientSourceNode
    implements SourceNode<VirtualPatientSourceNode.Settings> {
  static final Output<VirtualPatient> PATIENT = Output.of("patient", VirtualPatient.class);
  static final Output<Scan> UPPER = Output.of("upper", Scan.class);
  static final Output<Scan> LOWER = Output.of("lower", Scan.class);
  static final Output<ToothLabels> UPPER_LABELS = Output.of("upper_labels", ToothLabels.class);
  static final Output<ToothLabels> LOWER_LABELS = Output.of("lower_labels", ToothLabels.class);
  static final Output<BiteClasses> CLASSES = Output.of("classes", BiteClasses.class);
  static final Output<BiteMeasures> MEASURES = Output.of("measures", BiteMeasures.class);
  static final Output<Landmarks> LANDMARKS = Output.of("landmarks", Landmarks.class);

  static final Output<Photo> PHOTO = Output.of("photo", Photo.class);

  record Settings(PatientSettings who, ScanSettings scans, PhotoSettings photo) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "simulate.patients",
            Settings.class,
            "Generates virtual patients: both jaws in occlusion, a photograph, and their ground truth")
        .out(
            PATIENT, UPPER, LOWER, UPPER_LABELS, LOWER_LABELS, CLASSES, MEASURES, LANDMARKS, PHOTO);
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    return VirtualPatient.createCohort(settings.who()).stream()
        .map(patient ->
            new Item(
                patient.toCase(""),
                List.of(),
                caseContext -> generateCase(patient, settings, caseContext)))
        .toList();
  }

  private static void generateCase(VirtualPatient patient, Settings settings, CaseContext context) {
    context.put(PATIENT, patient);
    VirtualDentition dentition = patient.sampleAnatomy().createDentition(patient.traits());
    BiteMeasures bite = dentition.measureBite();
    settings.who().describeDeviations(bite).forEach(context::note);
    context.put(LANDMARKS, dentition.getLandmarks());
    context.put(MEASURES, bite);
    context.put(CLASSES, bite.classes());
    if (context.isOutputRequired(PHOTO)) {
      context.put(PHOTO, settings.photo().renderPhoto(patient, dentition));
    }
    for (Jaw jaw : Jaw.values()) {
      Output<Scan> scan = jaw == Jaw.UPPER ? UPPER : LOWER;
      Output<ToothLabels> labels = jaw == Jaw.UPPER ? UPPER_LABELS : LOWER_LABELS;
      if (context.isOutputRequired(scan) || context.isOutputRequired(labels)) {
        ToothLabels generated = settings.scans().createScanner().scanJaw(dentition, jaw);
        context.put(scan, generated.scan());
        context.put(labels, generated);
      }
    }
  }
}
