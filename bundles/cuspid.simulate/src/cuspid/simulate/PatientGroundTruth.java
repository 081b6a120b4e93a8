package cuspid.simulate;

import cuspid.data.BiteClasses;
import cuspid.data.BiteMeasures;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Table;
import cuspid.data.Vec3;
import cuspid.simulate.anatomy.OcclusalTraits;
import cuspid.simulate.anatomy.ResorbedTooth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ground truth of one patient, as rows of the cohort's tables. */
record PatientGroundTruth(List<GroundTruthTable> tables) {
  /** The rows for one CSV file. */
  record GroundTruthTable(String fileName, Table table) {}

  static GroundTruthTable createBiteTable(VirtualPatient patient, BiteMeasures bite) {
    BiteClasses classes = bite.classes();
    OcclusalTraits traits = patient.traits();
    return createTable(
        "patients.csv",
        "case patient right left anterior transverse midline overjet_mm overbite_mm midline_mm"
            + " molar_right_mm molar_left_mm displacement_mm little_mm crossbite_teeth"
            + " scissor_teeth absent_teeth",
        List.of(
            Table.formatRow(
                patient.name(),
                patient.name(),
                classes.right(),
                classes.left(),
                formatEnum(classes.anterior()),
                formatEnum(classes.transverse()),
                formatEnum(classes.midline()),
                formatMillimetres(bite.overjet()),
                formatMillimetres(bite.overbite()),
                formatMillimetres(bite.midline()),
                formatMillimetres(bite.molarRight()),
                formatMillimetres(bite.molarLeft()),
                formatMillimetres(bite.worstDisplacement()),
                formatMillimetres(bite.littleIndex()),
                formatTeeth(bite.crossbite().stream()),
                formatTeeth(bite.scissorBite().stream()),
                formatTeeth(Stream.concat(traits.missing().stream(), traits.closed().stream())))));
  }

  static GroundTruthTable createLandmarkTable(VirtualPatient patient, Landmarks landmarks) {
    List<List<String>> rows = new ArrayList<>();
    for (Landmarks.Crown tooth : landmarks.teeth()) {
      for (Landmark landmark : Landmark.STANDARD) {
        Vec3 point = tooth.points().get(landmark);
        if (point != null) {
          rows.add(
              Table.formatRow(
                  patient.name(),
                  tooth.fdi(),
                  landmark.id(),
                  formatMillimetres(point.x()),
                  formatMillimetres(point.y()),
                  formatMillimetres(point.z())));
        }
      }
    }
    return createTable("landmarks.csv", "case tooth landmark x_mm y_mm z_mm", rows);
  }

  static GroundTruthTable createResorptionTable(
      VirtualPatient patient, List<ResorbedTooth.ResorptionLengths> teeth) {
    return createTable(
        "root-loss.csv",
        "patient tooth length_t0_mm length_t1_mm loss_mm slant_degrees",
        teeth.stream()
            .sorted(Comparator.comparingInt(ResorbedTooth.ResorptionLengths::fdi))
            .map(tooth ->
                Table.formatRow(
                    patient.name(),
                    tooth.fdi(),
                    formatMillimetres(tooth.before()),
                    formatMillimetres(tooth.after()),
                    formatMillimetres(tooth.loss()),
                    Math.round(tooth.slant())))
            .toList());
  }

  private static GroundTruthTable createTable(
      String fileName, String columns, List<List<String>> rows) {
    return new GroundTruthTable(fileName, new Table(List.of(columns.split(" ")), rows));
  }

  private static String formatEnum(@Nullable Enum<?> value) {
    return value == null ? "" : value.name().toLowerCase(Locale.ROOT);
  }

  private static String formatMillimetres(@Nullable Double value) {
    return value == null ? "" : String.format(Locale.ROOT, "%.3f", Math.round(value * 1e3) / 1e3);
  }

  private static String formatTeeth(Stream<Integer> teeth) {
    return teeth.sorted().map(String::valueOf).collect(Collectors.joining(" "));
  }
}
