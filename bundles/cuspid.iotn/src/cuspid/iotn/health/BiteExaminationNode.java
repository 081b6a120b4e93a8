package cuspid.iotn.health;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.BiteClasses;
import cuspid.data.BiteMeasures;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmarks;
import cuspid.data.Overjet;
import cuspid.dental.bite.OcclusionClassifier;
import cuspid.findings.ReportFormat;
import cuspid.io.NamedColumnTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the inputs of the dental health component from a measured bite. */
public final class BiteExaminationNode implements CaseNode<BiteExaminationNode.Settings> {
  static final Input<BiteMeasures> MEASURES = Input.of("measures", BiteMeasures.class);
  static final Input<Landmarks> LANDMARKS = Input.of("landmarks", Landmarks.class);
  static final Input<ClinicalExamination> REPORTED =
      Input.optional("reported", ClinicalExamination.class);
  static final Output<Overjet> OVERJET = Output.of("overjet", Overjet.class);

  private static final List<ClinicalSign> MEASURED_SIGNS =
      List.of(ClinicalSign.OVERJET, ClinicalSign.OVERBITE, ClinicalSign.DISPLACEMENT);

  record Settings(
      @Setting(
              help =
                  "Findings that a scan cannot provide, named as in the table: lips_competent=yes or ac=7")
          List<String> known,
      @Setting(
              value = "0.5",
              min = 0,
              max = 3,
              unit = "mm",
              help = "A measurement this close to a grade threshold is noted as borderline")
          double margin) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "iotn.bite", Settings.class, "Derives the IOTN's traits from a measured bite")
        .in(MEASURES, LANDMARKS, REPORTED)
        .out(IotnMeasurementSourceNode.EXAMINATION, OVERJET);
  }

  @Override
  public List<Problem> check(Settings settings) {
    return Problem.fromValidation(
        () -> parseKnownSigns(settings.known()), "known", "See docs/iotn.md for the columns.");
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    Landmarks landmarks = context.get(LANDMARKS);
    ClinicalExamination scanned =
        createExamination(
            context.get(MEASURES),
            landmarks,
            OcclusionClassifier.findIncisorsInCrossbite(landmarks));
    ClinicalExamination merged =
        context
            .find(REPORTED)
            .map(scanned::mergeWith)
            .orElse(scanned)
            .mergeWith(parseKnownSigns(settings.known()));
    context.put(
        IotnMeasurementSourceNode.EXAMINATION,
        merged.withNotes(findBorderlineMeasures(merged, settings.margin())));
    double overjet =
        merged.signs().getOrDefault(ClinicalSign.OVERJET, ClinicalExamination.UNKNOWN_VALUE);
    if (!Double.isNaN(overjet)) {
      context.put(OVERJET, new Overjet(overjet));
    }
  }

  /**
   * The bite's overjet is that of the most prominent incisor, so it is negative only if all
   * incisors are in reverse overjet. Otherwise, reversed incisors are an anterior crossbite.
   */
  static ClinicalExamination createExamination(
      BiteMeasures bite, Landmarks landmarks, List<Integer> incisorsInCrossbite) {
    Map<ClinicalSign, Double> signs = new EnumMap<>(ClinicalSign.class);
    signs.put(ClinicalSign.OVERJET, roundLength(bite.overjet()));
    signs.put(ClinicalSign.OVERBITE, roundLength(bite.overbite()));
    signs.put(ClinicalSign.DISPLACEMENT, roundLength(bite.worstDisplacement()));
    List<String> notes = new ArrayList<>();
    boolean anteriorCrossbite = roundLength(bite.overjet()) >= 0 && !incisorsInCrossbite.isEmpty();
    if (anteriorCrossbite) {
      notes.add(
          "incisors in crossbite: "
              + ReportFormat.formatList(
                  incisorsInCrossbite.stream().map(String::valueOf).toList()));
    }
    BiteClasses classes = bite.classes();
    boolean crossbite = anteriorCrossbite || !bite.crossbite().isEmpty();
    signs.put(ClinicalSign.CROSSBITE, toFlagValue(crossbite, classes.transverse() != null));
    signs.put(ClinicalSign.SCISSOR_BITE, bite.scissorBite().isEmpty() ? 0.0 : 1.0);
    boolean molarsNotClassOne =
        Stream.of(classes.right(), classes.left())
            .anyMatch(side -> side != null && side != BiteClasses.Angle.I);
    signs.put(
        ClinicalSign.MOLARS_NOT_CLASS_I,
        toFlagValue(molarsNotClassOne, classes.right() != null && classes.left() != null));
    List<Integer> present = landmarks.teeth().stream().map(Landmarks.Crown::fdi).toList();
    List<Integer> absent =
        Stream.of(Jaw.values())
            .flatMap(jaw ->
                IntStream.range(1, Fdi.POSITIONS - 1).mapToObj(position -> Fdi.at(jaw, position)))
            .filter(fdi -> !present.contains(fdi))
            .sorted()
            .toList();
    return new ClinicalExamination(signs, absent, List.of(), null, notes);
  }

  /** Returns a note for each measurement for which an error of {@code margin} changes the grade. */
  static List<String> findBorderlineMeasures(ClinicalExamination examination, double margin) {
    DentalHealthGrade need = DentalHealthGrader.computeNeed(examination);
    List<String> notes = new ArrayList<>();
    for (ClinicalSign sign : MEASURED_SIGNS) {
      double length = examination.signs().getOrDefault(sign, ClinicalExamination.UNKNOWN_VALUE);
      if (Stream.of(length - margin, length + margin)
          .map(perturbed -> DentalHealthGrader.computeNeed(examination.withSign(sign, perturbed)))
          .anyMatch(
              perturbed -> perturbed.low() != need.low() || perturbed.high() != need.high())) {
        notes.add(
            "borderline: %s is %s, within %s mm of another grade"
                .formatted(
                    sign.getColumnName(), String.format(Locale.ROOT, "%.2f", length), margin));
      }
    }
    return notes;
  }

  static ClinicalExamination parseKnownSigns(List<String> assignments) {
    Map<String, String> cells = new LinkedHashMap<>();
    for (String assignment : assignments) {
      String[] parts = assignment.split("=", 2);
      if (parts.length < 2 || cells.put(parts[0].strip(), parts[1].strip()) != null) {
        throw new CuspidException(assignment + " is not NAME=VALUE with a unique name");
      }
    }
    NamedColumnTable.NamedRow row = NamedColumnTable.createRow(Path.of("known"), cells);
    var parser = new ExaminationTableParser(row.owner());
    if (!parser.getUnrecognisedColumns().isEmpty()) {
      throw new CuspidException(parser.getUnrecognisedColumns().getFirst() + " is not a trait");
    }
    return parser.parseRow(row);
  }

  /** Rounds to 0.01 mm, so that the displayed length is the one that was graded. */
  private static double roundLength(@Nullable Double measured) {
    return measured == null
        ? ClinicalExamination.UNKNOWN_VALUE
        : Math.round(measured * 100) / 100.0;
  }

  private static double toFlagValue(boolean observed, boolean observable) {
    return observed ? 1 : observable ? 0 : ClinicalExamination.UNKNOWN_VALUE;
  }
}
