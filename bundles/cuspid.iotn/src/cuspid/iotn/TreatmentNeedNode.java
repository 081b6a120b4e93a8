package cuspid.iotn;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.data.AestheticGrade;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.Findings;
import cuspid.data.Model;
import cuspid.data.Photo;
import cuspid.data.Table;
import cuspid.data.TrainingDataKind;
import cuspid.dataset.CaseTable;
import cuspid.io.NamedColumnTable;
import cuspid.io.TableFiles;
import cuspid.io.labels.CorrectionFiles;
import cuspid.iotn.aesthetic.PhotoTransforms;
import cuspid.iotn.health.ClinicalExamination;
import cuspid.networks.image.SaliencyMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Computes each case's IOTN and NHS eligibility, and writes {@code iotn.csv}. */
public final class TreatmentNeedNode implements GatherNode<NoSettings> {
  static final Input<ClinicalExamination> EXAMINATION =
      Input.any("examination", ClinicalExamination.class);
  static final Input<AestheticGrade> GRADE = Input.optional("grade", AestheticGrade.class);
  static final Input<Photo> PHOTO = Input.optional("photo", Photo.class);
  static final Input<SaliencyMap> EVIDENCE = Input.optional("evidence", SaliencyMap.class);
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);
  static final Output<Table> TABLE = Output.of("table", Table.class);

  private static final int MAX_PHOTOS = 12;

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of(
            "iotn.need",
            NoSettings.class,
            "Computes the dental health component and NHS eligibility, and writes iotn.csv")
        .citing("Brook and Shaw 1989, from secondary sources")
        .in(EXAMINATION, GRADE, PHOTO, EVIDENCE)
        .out(FINDINGS, TABLE);
  }

  @Override
  public void run(NoSettings settings, GatherContext context) throws IOException {
    List<IotnAssessment> assessments = new ArrayList<>();
    List<Block> galleries = new ArrayList<>();
    Set<Block.Card> cards = new LinkedHashSet<>();
    Map<String, Long> spellingCounts =
        context.cases().stream()
            .collect(
                Collectors.groupingBy(
                    subject -> NamedColumnTable.normalizeKey(subject.id()), Collectors.counting()));
    boolean simulated = false;
    for (Case subject : context.cases()) {
      context.progress().checkCancelled();
      var assessor = new CaseAssessor(context, subject);
      IotnAssessment assessment =
          spellingCounts.getOrDefault(NamedColumnTable.normalizeKey(subject.id()), 0L) > 1
              ? assessor.rejectAmbiguousId()
              : assessor.assessCase();
      assessments.add(assessment);
      simulated |= subject.isMarkedSimulated();
      assessor.models.forEach(model -> cards.add(new Block.Card(model.name(), model.card())));
      if (assessor.hasPredictedGrade && galleries.size() < MAX_PHOTOS) {
        assessor.createGallery(assessment).ifPresent(galleries::add);
      }
    }
    var table =
        new Table(IotnAssessment.COLUMNS, assessments.stream().map(IotnAssessment::toRow).toList())
            .withPatients(context.cases());
    context.write(
        "iotn.csv", out -> TableFiles.writeCsv(table.withSimulationCaveat(context.cases()), out));
    context.put(TABLE, table);
    context.put(
        FINDINGS, TreatmentNeedReport.of(assessments, galleries, List.copyOf(cards), simulated));
  }

  /** Collects and assesses the inputs of one case. */
  private static final class CaseAssessor {
    private final GatherContext context;
    private final Case subject;
    private final List<String> notes = new ArrayList<>();
    private final List<Model> models = new ArrayList<>();
    private boolean hasPredictedGrade;

    CaseAssessor(GatherContext context, Case subject) {
      this.context = context;
      this.subject = subject;
    }

    /** The engine joins sources by exact id, so each spelling would get part of the findings. */
    IotnAssessment rejectAmbiguousId() {
      String reason =
          "the id is also spelled in another way; use one spelling. " + CaseTable.ID_RULE;
      context.fail(subject, reason);
      return new IotnAssessment(subject.id(), null, null, "", List.of(reason));
    }

    IotnAssessment assessCase() {
      ClinicalExamination examination =
          findUsableResult(EXAMINATION).map(Result::value).orElse(null);
      AestheticGrade manualGrade = examination == null ? null : examination.aesthetic();
      if (examination != null) {
        notes.addAll(examination.notes());
      }
      Result<AestheticGrade> predictedGrade = findUsableResult(GRADE).orElse(null);
      hasPredictedGrade = predictedGrade != null;
      if (manualGrade != null || predictedGrade == null) {
        if (predictedGrade != null) {
          notes.add(
              "the photograph's grade, " + predictedGrade.value().getLabel() + ", was not used");
        }
        return new IotnAssessment(
            subject.id(), examination, manualGrade, manualGrade == null ? "" : "typed", notes);
      }
      String grader =
          predictedGrade.models().isEmpty()
              ? predictedGrade.name()
              : predictedGrade.models().getFirst().name();
      return new IotnAssessment(subject.id(), examination, predictedGrade.value(), grader, notes);
    }

    Optional<Block> createGallery(IotnAssessment assessment) {
      return findValue(PHOTO)
          .map(photo ->
              PhotoTransforms.createGallery(
                  assessment.id(),
                  photo,
                  "Aesthetic grade "
                      + assessment.formatAestheticGrade()
                      + " ("
                      + assessment.grader()
                      + ")",
                  findValue(EVIDENCE)));
    }

    private <T> Optional<T> findValue(Input<T> port) {
      return context.results(port, subject).stream()
          .filter(result -> result.failure().isEmpty())
          .findFirst()
          .map(Result::value);
    }

    /** The first wire's result for the case, unless it failed or the engine withheld it. */
    private <T> Optional<Result<T>> findUsableResult(Input<T> port) {
      Result<T> result =
          context.results(port, subject).stream()
              .filter(candidate -> !candidate.absent())
              .findFirst()
              .orElse(null);
      if (result == null) {
        return Optional.empty();
      }
      result.stages().stream()
          .flatMap(stage -> stage.notes().stream())
          .filter(CorrectionFiles::isNote)
          .filter(note -> !notes.contains(note))
          .forEachOrdered(notes::add);
      List<Model> appliedModels = result.appliedModels();
      models.addAll(appliedModels);
      Optional<String> failure = result.failure();
      if (failure.isPresent()) {
        context.fail(subject, failure.get());
        notes.add(failure.get());
        return Optional.empty();
      }
      appliedModels.stream()
          .filter(model -> TrainingDataKind.isSimulatedOnly(model.card()))
          .findFirst()
          .map(model ->
              "model "
                  + model.name()
                  + " was trained only on simulated data, so this is no clinical grade")
          .ifPresent(notes::add);
      return Optional.of(result);
    }
  }
}
