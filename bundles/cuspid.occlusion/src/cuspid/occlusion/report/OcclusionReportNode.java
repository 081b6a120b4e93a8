package cuspid.occlusion.report;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.data.Bite;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.ContactMap;
import cuspid.data.Findings;
import cuspid.data.Findings.Section;
import cuspid.occlusion.BiteAnalysis;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Writes each bite's JSON file, and builds its tables and figures for a report. */
public final class OcclusionReportNode implements GatherNode<OcclusionReportNode.Settings> {
  private static final Input<BiteAnalysis> ANALYSIS = Input.of("analysis", BiteAnalysis.class);
  private static final Input<Bite> BITE = Input.of("bite", Bite.class);
  private static final Input<ContactMap> CONTACTS = Input.optional("contacts", ContactMap.class);
  private static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  private static final String VALIDATION_DISCLAIMER =
      "These measures and classes have not been validated against clinicians' assessments. They depend on the"
          + " tooth segmentation and numbering: verify that the landmarks in the figures are placed"
          + " correctly.";

  /** The node's settings. */
  public record Settings(
      @Setting(
              value = "10",
              min = 0,
              help = "The number of bites with figures; all get a row and a file")
          int drawn) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "occlusion.report",
            Settings.class,
            "Writes bite.json, and draws each measurement on the teeth")
        .in(ANALYSIS, BITE, CONTACTS)
        .out(FINDINGS);
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    List<Case> cases = context.cases();
    boolean singleCase = cases.size() == 1;
    List<List<String>> summaries = new ArrayList<>();
    List<Section> sections = new ArrayList<>();
    Set<Block> cards = new LinkedHashSet<>();
    for (Case subject : cases) {
      context.progress().step(summaries.size(), cases.size(), "drawing bites");
      Result<BiteAnalysis> result = context.results(ANALYSIS, subject).getFirst();
      result.failure().ifPresent(reason -> context.fail(subject, reason));
      BiteCaseResult caseResult = BiteCaseResult.of(subject, result);
      Optional<ContactMap> contacts =
          context.results(CONTACTS, subject).stream()
              .filter(map -> map.failure().isEmpty())
              .findFirst()
              .map(Result::value);
      byte[] json = BiteJson.toJson(caseResult, contacts).getBytes(StandardCharsets.UTF_8);
      context.write(singleCase ? "bite.json" : subject.id() + ".bite.json", out -> out.write(json));
      summaries.add(BiteReportTables.createSummaryRow(caseResult));
      result
          .appliedModels()
          .forEach(model -> cards.add(new Block.Card(model.name(), model.card())));
      if (sections.size() < settings.drawn()) {
        List<Block> blocks =
            createBlocks(caseResult, context.results(BITE, subject).getFirst(), contacts);
        sections.add(new Section(singleCase ? "Diagnosis" : subject.id(), blocks));
      }
    }
    if (!singleCase) {
      sections.addFirst(
          new Section("Summary", List.of(BiteReportTables.createCohortTable(summaries))));
    }
    if (!cards.isEmpty()) {
      Block collapsedCards = new Block.Folded("Segmentation models", List.copyOf(cards));
      sections.add(new Section("Models", List.of(collapsedCards)));
    }
    context.put(
        FINDINGS,
        new Findings(
            singleCase ? "Occlusion: " + cases.getFirst().id() : "Occlusion",
            cases.stream().anyMatch(Case::isMarkedSimulated)
                ? "Simulated data: virtual patients."
                : "",
            sections));
  }

  private static List<Block> createBlocks(
      BiteCaseResult caseResult, Result<Bite> bite, Optional<ContactMap> contacts) {
    if (caseResult.analysis().isEmpty()) {
      return List.of(
          new Block.Notice("Nothing is measured: " + String.join("; ", caseResult.notes())));
    }
    BiteAnalysis analysis = caseResult.analysis().get();
    var tables = new BiteReportTables(analysis);
    var renderer = new StudyCastRenderer(bite.value(), analysis.studyModel().frame());
    var sideViews = new SideViews(renderer, analysis.studyModel());
    var occlusalViews = new OcclusalViews(renderer, analysis);
    List<Block> blocks =
        new ArrayList<>(List.of(new Block.Text(VALIDATION_DISCLAIMER), tables.createClassTable()));
    if (!caseResult.notes().isEmpty()) {
      blocks.add(new Block.Notice("Notes: " + String.join("; ", caseResult.notes()) + "."));
    }
    blocks.addAll(
        List.of(
            tables.createMeasurementTable(),
            sideViews.createBuccalGallery(),
            sideViews.createIncisorGallery(),
            occlusalViews.createLandmarkGallery(),
            occlusalViews.createWidthGallery(),
            occlusalViews.createAlignmentGallery()));
    contacts.map(occlusalViews::createContactGallery).ifPresent(blocks::add);
    blocks.add(tables.createToothTable(contacts));
    return blocks;
  }
}
