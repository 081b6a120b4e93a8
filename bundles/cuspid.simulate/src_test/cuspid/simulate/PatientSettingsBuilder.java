package cuspid.simulate;

import cuspid.simulate.anatomy.OcclusalTraits;
import cuspid.simulate.anatomy.VirtualDentition;
import java.util.List;
import java.util.Optional;

/** Builds settings for tests: an aligned, normal occlusion unless a test overrides a field. */
final class PatientSettingsBuilder {
  long seed = 1;
  Double crowding = 0.0;
  Double spacing;
  List<Integer> missing = List.of();
  List<Integer> closed = List.of();
  Double molarRight;
  Double molarLeft;
  Double overjet = 3.0;
  Double overbite = 2.0;
  OcclusalTraits.CrossbiteType crossbite = OcclusalTraits.CrossbiteType.NONE;
  Double midline = 0.0;

  /** Settings in which every trait is sampled. */
  static PatientSettings createRandomSettings(int patientCount, long seed) {
    return new PatientSettings(
        patientCount,
        seed,
        emptyOptional(),
        emptyOptional(),
        emptyOptional(),
        emptyOptional(),
        List.of(),
        List.of(),
        0.2,
        emptyOptional(),
        emptyOptional(),
        emptyOptional(),
        emptyOptional(),
        emptyOptional(),
        emptyOptional(),
        emptyOptional(),
        emptyOptional());
  }

  PatientSettings buildSettings() {
    return new PatientSettings(
        1,
        seed,
        emptyOptional(),
        Optional.ofNullable(crowding),
        Optional.ofNullable(spacing),
        Optional.of(1.0),
        missing,
        closed,
        0,
        Optional.of(false),
        Optional.ofNullable(molarRight),
        Optional.ofNullable(molarLeft),
        Optional.ofNullable(overjet),
        Optional.ofNullable(overbite),
        Optional.ofNullable(crossbite),
        Optional.ofNullable(midline),
        emptyOptional());
  }

  VirtualPatient createPatient() {
    return VirtualPatient.createCohort(buildSettings()).getFirst();
  }

  VirtualDentition createDentition() {
    return createPatient().sampleAnatomy().createDentition(createPatient().traits());
  }

  private static <T> Optional<T> emptyOptional() {
    return Optional.empty();
  }
}
