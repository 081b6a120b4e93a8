package cuspid.occlusion;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Bite;
import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteMeasures;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmarks;
import cuspid.data.Tooth;
import cuspid.dental.bite.OcclusionClassifier;
import cuspid.dental.bite.StudyModelAnalysis;
import cuspid.occlusion.landmarks.LandmarkFinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The measurement-based bite classifier: landmarks, then measurements, then classes. */
public final class BiteMeasurementNode implements CaseNode<BiteMeasurementNode.Settings> {
  private static final Input<Bite> BITE = Input.of("bite", Bite.class);
  private static final Output<BiteDiagnosis> DIAGNOSIS =
      Output.of("diagnosis", BiteDiagnosis.class);
  private static final Output<BiteMeasures> MEASURES = Output.of("measures", BiteMeasures.class);
  private static final Output<Landmarks> LANDMARKS = Output.of("landmarks", Landmarks.class);
  private static final Output<BiteAnalysis> ANALYSIS = Output.of("analysis", BiteAnalysis.class);

  /** The node's settings. */
  public record Settings(
      @Setting(
              value = "2",
              unit = "mm",
              min = 0,
              max = 10,
              help = "A larger molar offset is Class II or III")
          double molarCutOff,
      @Setting(
              value = "2",
              unit = "mm",
              min = 0,
              max = 10,
              help = "The minimum offset of a deviated midline")
          double midlineCutOff,
      @Setting(
              value = "0.5",
              unit = "mm",
              min = 0,
              max = 5,
              help = "A class nearer than this to a threshold is marked as borderline")
          double borderline,
      @Setting(
              value = "0.3",
              min = 0,
              max = 1,
              help = "Teeth with a lower numbering confidence are excluded from measurement")
          double leastConfidence,
      @Setting(
              value = "false",
              help =
                  "Use the first molars despite any gaps; set this after verifying their numbers")
          boolean trustMolars) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "occlusion.measure",
            Settings.class,
            "Finds landmarks on a bite's crowns, measures it, and derives its five classes")
        .in(BITE)
        .out(DIAGNOSIS, MEASURES, LANDMARKS, ANALYSIS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {

    BiteAnalysis analysis = analyseBite(context.get(BITE), settings);
    BiteMeasures measures = analysis.studyModel().measures();
    context.put(
        DIAGNOSIS,
        new BiteDiagnosis(
            measures.classes(),
            measures,
            Map.of(),
            analysis.borderline().keySet(),
            analysis.notes()));
    context.put(MEASURES, measures);
    context.put(LANDMARKS, analysis.landmarks());
    context.put(ANALYSIS, analysis);
    analysis.notes().forEach(context::note);
  }

  static BiteAnalysis analyseBite(Bite bite, Settings settings) {
    List<Landmarks.Crown> crowns = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (Jaw jaw : Jaw.values()) {
      LabelledJaw arch = LabelledJaw.of(bite, jaw);
      Landmarks detected = LandmarkFinder.findLandmarks(arch.labels());
      var molarValidator = new FirstMolarValidator(arch.labels(), detected);
      for (Landmarks.Crown crown : detected.teeth()) {
        Tooth tooth = arch.labels().tooth(crown.fdi()).orElseThrow();
        CrownValidator.findExclusionReason(detected, tooth, settings.leastConfidence())
            .or(() ->
                settings.trustMolars()
                    ? Optional.empty()
                    : molarValidator.findExclusionReason(crown.fdi()))
            .ifPresentOrElse(notes::add, () -> crowns.add(crown));
      }
      if (arch.labels().teeth().stream().anyMatch(tooth -> Fdi.isPrimary(tooth.fdi()))) {
        notes.add("the " + jaw.label() + " primary teeth are not measured");
      }
    }
    var landmarks = new Landmarks(crowns);
    var thresholds =
        new OcclusionClassifier.ClassThresholds(settings.molarCutOff(), settings.midlineCutOff());
    StudyModelAnalysis studyModel = analyseStudyModel(landmarks, thresholds, notes);
    notes.addAll(studyModel.getNotes());
    return new BiteAnalysis(
        landmarks,
        studyModel,
        thresholds,
        ClassMargins.findBorderline(settings.borderline(), studyModel, thresholds),
        notes);
  }

  /**
   * If too few teeth remain for an occlusal plane, the exception includes why they were excluded.
   */
  private static StudyModelAnalysis analyseStudyModel(
      Landmarks landmarks,
      OcclusionClassifier.ClassThresholds thresholds,
      List<String> exclusionNotes) {
    try {
      return StudyModelAnalysis.of(landmarks, thresholds);
    } catch (CuspidException e) {
      if (exclusionNotes.isEmpty()) {
        throw e;
      }
      String suffix =
          exclusionNotes.size() > 1 ? ", and so are " + (exclusionNotes.size() - 1) + " more" : "";
      throw new CuspidException(e.getMessage() + "; " + exclusionNotes.getFirst() + suffix, e);
    }
  }
}
