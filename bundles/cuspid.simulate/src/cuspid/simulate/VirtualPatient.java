package cuspid.simulate;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.simulate.anatomy.OcclusalTraits;
import cuspid.simulate.anatomy.PatientAnatomy;
import cuspid.simulate.crowns.CrownModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The parameters that reproduce one virtual patient. */
record VirtualPatient(
    String name, int number, long seed, OcclusalTraits traits, CrownModel crownModel) {
  /** An arch with at least this space deficit counts as crowded in a report's subgroups. */
  private static final double CROWDING_THRESHOLD_MM = 2;

  /** The first patients of a seed are the same for any cohort size. */
  static List<VirtualPatient> createCohort(PatientSettings settings) {
    CrownModel crownModel =
        settings.crowns().map(VirtualPatient::readCrownModel).orElseGet(CrownModel::getBundled);
    SplittableRandom seeds = new SplittableRandom(settings.seed());
    return IntStream.rangeClosed(1, settings.patients())
        .mapToObj(number ->
            new VirtualPatient(
                String.format(Locale.ROOT, "virtual-%d-%03d", settings.seed(), number),
                number,
                seeds.nextLong(),
                OcclusalTraitSampler.sampleTraits(settings, seeds.nextLong()),
                crownModel))
        .toList();
  }

  private static CrownModel readCrownModel(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return CrownModel.readFrom(in);
    } catch (IOException | CuspidException e) {
      throw new CuspidException(file + ": it is not a crown shape model from simulate.learn", e);
    }
  }

  PatientAnatomy sampleAnatomy() {
    return PatientAnatomy.sampleRandom(crownModel, traits.thirdMolars(), seed);
  }

  /** A case of this patient, named with a suffix such as {@code _upper}. */
  Case toCase(String suffix) {
    String crowding = traits.lowerSpace() <= -CROWDING_THRESHOLD_MM ? "crowded" : "not crowded";
    return new Case(name + suffix, name, "simulated", Map.of("crowding", crowding));
  }
}
