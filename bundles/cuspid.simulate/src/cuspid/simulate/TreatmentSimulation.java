package cuspid.simulate;

import cuspid.simulate.anatomy.PatientAnatomy;
import cuspid.simulate.anatomy.ResorbedTooth;
import cuspid.simulate.anatomy.ToothGeometry;
import cuspid.simulate.anatomy.VirtualDentition;
import cuspid.simulate.imaging.CbctSimulator;
import java.util.List;
import java.util.SplittableRandom;

/** A patient's two CBCT acquisitions: T0 before orthodontic treatment, and T1 after it. */
record TreatmentSimulation(VirtualPatient patient, PatientAnatomy anatomy, CbctSettings settings) {
  static final int VISIT_COUNT = 2;

  private static final double[] VOXEL_SIZES_MM = {0.25, 0.3, 0.3, 0.4, 0.5};

  static String getVisitSuffix(int visit) {
    return "_T" + visit;
  }

  CbctSimulator.CbctAcquisition acquireCbct(int visit) {
    SplittableRandom random = new SplittableRandom(~patient.seed());
    double voxelSize =
        settings.voxel().orElse(VOXEL_SIZES_MM[random.nextInt(VOXEL_SIZES_MM.length)]);
    CbctSimulator scanner = new CbctSimulator(voxelSize, random.nextLong());
    return visit == 0
        ? scanner.acquireVolume(
            anatomy.createDentition(patient.traits()), ResorbedTooth::ofIntact, visit)
        : scanner.acquireVolume(
            anatomy.createTreatedDentition(patient.traits()), this::sampleResorption, visit);
  }

  List<ResorbedTooth.ResorptionLengths> computeToothLengths(VirtualDentition dentition) {
    return dentition.teeth().stream()
        .map(tooth -> sampleResorption(tooth.geometry()).measureLengths())
        .toList();
  }

  private ResorbedTooth sampleResorption(ToothGeometry form) {
    return ResorbedTooth.sampleRandom(
        form, settings.rootLoss(), new SplittableRandom(patient.seed() + form.fdi()));
  }
}
