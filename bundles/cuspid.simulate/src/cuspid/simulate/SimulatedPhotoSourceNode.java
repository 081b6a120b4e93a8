package cuspid.simulate;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.simulate.anatomy.VirtualDentition;
import java.util.ArrayList;
import java.util.List;

/** A data set with several photographs of each virtual patient. */
public final class SimulatedPhotoSourceNode
    implements SourceNode<SimulatedPhotoSourceNode.Settings> {
  record Settings(
      PatientSettings who,
      PhotoSettings photo,
      @Setting(value = "1", min = 1, max = 100, help = "The number of photographs per patient")
          int takes,
      @Setting(
              value = "true",
              help = "Whether a case has a patient id; without it, splits are by photograph")
          boolean patientIds) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "simulate.photos",
            Settings.class,
            "Photographs virtual patients; each photograph is a case")
        .out(VirtualPatientSourceNode.PHOTO, VirtualPatientSourceNode.MEASURES);
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    List<Item> items = new ArrayList<>();
    for (VirtualPatient patient : VirtualPatient.createCohort(settings.who())) {
      for (int photoIndex = 0; photoIndex < settings.takes(); photoIndex++) {
        items.add(createItem(patient, photoIndex, settings));
      }
    }
    return items;
  }

  private static Item createItem(VirtualPatient patient, int photoIndex, Settings settings) {
    Case subject = patient.toCase("_" + (photoIndex + 1));
    return new Item(
        settings.patientIds() ? subject : subject.withPatient(null),
        List.of(),
        caseContext -> generateCase(patient, photoIndex, settings.photo(), caseContext));
  }

  private static void generateCase(
      VirtualPatient patient, int photoIndex, PhotoSettings photo, CaseContext context) {
    VirtualDentition dentition = patient.sampleAnatomy().createDentition(patient.traits());
    context.put(VirtualPatientSourceNode.MEASURES, dentition.measureBite());
    if (context.isOutputRequired(VirtualPatientSourceNode.PHOTO)) {
      context.put(
          VirtualPatientSourceNode.PHOTO, photo.renderPhoto(patient, dentition, photoIndex));
    }
  }
}
