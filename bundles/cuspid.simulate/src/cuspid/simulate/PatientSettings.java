package cuspid.simulate;

import cuspid.api.Checked;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.BiteMeasures;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.simulate.anatomy.OcclusalTraits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which virtual patients to generate. An unset trait is sampled independently for each. */
record PatientSettings(
    @Setting(help = "The number of patients to generate", value = "6", min = 1, max = 100_000)
        int patients,
    @Setting(help = "The random seed; the same seed gives the same patients", value = "1")
        long seed,
    @Setting(help = "The arch form") Optional<OcclusalTraits.ArchForm> archForm,
    @Setting(help = "The space deficit of each arch", unit = "mm", min = 0, max = 10)
        Optional<Double> crowding,
    @Setting(help = "The space excess of each arch", unit = "mm", min = 0, max = 12)
        Optional<Double> spacing,
    @Setting(
            help = "The standard deviation of the tooth rotations",
            unit = "degrees",
            min = 0,
            max = 15)
        Optional<Double> rotations,
    @Setting(help = "Teeth that are absent and have left a gap, as FDI numbers")
        List<Integer> missing,
    @Setting(help = "Teeth that are absent and whose space has closed") List<Integer> closed,
    @Setting(
            help =
                "The fraction of patients with missing teeth, unless missing, closed or a molar is set",
            value = "0.2",
            min = 0,
            max = 1)
        double toothLoss,
    @Setting(help = "Whether the third molars are present") Optional<Boolean> thirdMolars,
    @Setting(
            help = "The mesial offset of the right upper molar from Class I",
            unit = "mm",
            min = -8,
            max = 8)
        Optional<Double> molarRight,
    @Setting(help = "The same on the left", unit = "mm", min = -8, max = 8)
        Optional<Double> molarLeft,
    @Setting(help = "Overjet; negative when reversed", unit = "mm", min = -7, max = 13)
        Optional<Double> overjet,
    @Setting(help = "Overbite; negative when open", unit = "mm", min = -6, max = 8)
        Optional<Double> overbite,
    @Setting(help = "The side of a posterior crossbite or scissor bite")
        Optional<OcclusalTraits.CrossbiteType> crossbite,
    @Setting(
            help = "The offset of the lower midline from the upper, towards the patient's right",
            unit = "mm",
            min = -6,
            max = 6)
        Optional<Double> midline,
    @Setting(help = "A crown shape model from simulate.learn, in place of the bundled one")
        Optional<Path> crowns)
    implements Checked {

  /** With more closed spaces, too few teeth remain for a tooth setup. */
  private static final int MAX_CLOSED_PER_QUADRANT = 2;

  /** The maximum deviation of a bite from its settings that produces no note. */
  private static final double TOLERANCE_MM = 0.5;

  @Override
  public List<Problem> check() {
    List<Problem> problems = new ArrayList<>();
    if (crowding.orElse(0.0) > 0 && spacing.orElse(0.0) > 0) {
      problems.add(
          new Problem(
              "spacing", "crowding and spacing cannot both be positive", "Set one of them."));
    }
    List<Integer> absent = Stream.concat(missing.stream(), closed.stream()).toList();
    for (int fdi : absent) {
      String setting = closed.contains(fdi) ? "closed" : "missing";
      if (!Fdi.isTooth(fdi) || Fdi.isPrimary(fdi)) {
        problems.add(new Problem(setting, fdi + " is not a permanent tooth", "Use 11 to 48."));
      } else if (missing.contains(fdi) && closed.contains(fdi)) {
        problems.add(new Problem(setting, fdi + " is also listed as missing", "List it once."));
      }
    }
    for (int quadrant : new int[] {1, 2, 3, 4}) {
      if (closed.stream().distinct().filter(fdi -> fdi / 10 == quadrant).count()
          > MAX_CLOSED_PER_QUADRANT) {
        problems.add(
            new Problem(
                "closed",
                "quadrant " + quadrant + " has over " + MAX_CLOSED_PER_QUADRANT + " closed spaces",
                "List the others as missing."));
      }
    }
    for (Jaw jaw : Jaw.values()) {
      if (!hasBilateralPair(absent, jaw, 1, 2, 3) || !hasBilateralPair(absent, jaw, 4, 5, 6, 7)) {
        problems.add(
            new Problem(
                "missing",
                "too few " + jaw.label() + " teeth are left to give a bite",
                "Keep at least one anterior and one posterior tooth, each with its contralateral."));
      }
    }
    return problems.stream().distinct().toList();
  }

  /** Returns a note for each specified measurement that the tooth setup did not achieve. */
  List<String> describeDeviations(BiteMeasures bite) {
    return Stream.of(
            describeDeviation("overjet", overjet, bite.overjet()),
            describeDeviation("overbite", overbite, bite.overbite()),
            describeDeviation("midline", midline, bite.midline()),
            describeDeviation("molar_right", molarRight, bite.molarRight()),
            describeDeviation("molar_left", molarLeft, bite.molarLeft()))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<String> describeDeviation(
      String setting, Optional<Double> configured, @Nullable Double actual) {
    return configured
        .filter(requested -> actual == null || Math.abs(actual - requested) > TOLERANCE_MM)
        .map(requested ->
            actual == null
                ? setting + " cannot be measured, since a tooth is absent"
                : String.format(
                    Locale.ROOT,
                    "these teeth allow %s of %.1f mm, not %.1f",
                    setting,
                    actual,
                    requested));
  }

  private static boolean hasBilateralPair(List<Integer> absent, Jaw jaw, Integer... types) {
    return Stream.of(types)
        .map(type -> Fdi.at(jaw, 7 + type))
        .anyMatch(fdi -> !absent.contains(fdi) && !absent.contains(Fdi.getContralateral(fdi)));
  }
}
