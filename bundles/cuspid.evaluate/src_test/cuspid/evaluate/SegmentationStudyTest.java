package cuspid.evaluate;

import static cuspid.evaluate.SegmentationMetricsTest.parseCell;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.StopRun;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Findings;
import cuspid.data.LabelProvenance;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.ToothLabels;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class SegmentationStudyTest {
  private static final ToothLabels THREE_TEETH = PlanarJawFixture.of(12, 13, 14).toLabels();

  @Test
  void failedCaseScoresZeroAndIsListed() {
    EvaluationHarness harness =
        new EvaluationHarness()
            .addCase(Case.of("a"), THREE_TEETH, THREE_TEETH)
            .addCase(Case.of("b"), THREE_TEETH, "it crashed");
    assertEquals(List.of("1.0", "0.0"), harness.runEvaluation().getColumn("scans", "dice"));
    assertEquals(List.of("", "it crashed"), harness.getColumn("scans", "failure"));
    assertTrue(harness.getFindingsText().contains("[b, first, it crashed, scored 0]"));
    assertTrue(harness.getFindingsText().contains("No patient ids were available"));
  }

  @Test
  void caseWithoutReferenceIsListedButNotScored() {
    EvaluationHarness harness =
        new EvaluationHarness()
            .addCase(Case.of("bare"), new PlanarJawFixture().toLabels(), THREE_TEETH);
    assertThrows(CuspidException.class, harness::runEvaluation);
    assertEquals(
        List.of("a"),
        harness
            .addCase(Case.of("a"), THREE_TEETH, THREE_TEETH)
            .runEvaluation()
            .getColumn("scans", "case"));
    assertTrue(harness.getFindingsText().contains("1 further scan could not be scored"));
  }

  @Test
  void testIsWithheldForTwoCases() {
    EvaluationHarness harness = createCohort(2).runEvaluation();
    Map<String, String> overall = harness.getRows("comparisons").getFirst();
    assertEquals("", overall.get("p"));
    assertTrue(overall.get("note").startsWith("Too few cases"));
    assertTrue(
        harness.getFindingsText().contains("No test compares first with second. Too few cases"));
  }

  @Test
  void algorithmsRegionsAndGroupsAreCompared() {
    EvaluationHarness harness = createCohort(8).runEvaluation();
    Map<String, String> overall = findComparison(harness, "all", "first");
    // The second algorithm loses (i + 1) / (39 - i) Dice on one of three teeth. Expected values are
    // from scipy.stats.ttest_1samp.
    assertEquals("paired-t", overall.get("test"));
    assertEquals("8", overall.get("n"));
    assertEquals(4.740879858575254, parseCell(overall, "statistic"), 1e-9);
    assertEquals(0.002105718692236248, parseCell(overall, "p"), 1e-12);
    assertTrue(parseCell(overall, "p_holm") > parseCell(overall, "p"));
    assertEquals("4", findComparison(harness, "crowding=mild", "first").get("n"));
    assertEquals("t", findComparison(harness, "algorithm=second", "crowding=mild").get("test"));
    assertEquals("paired-t", findComparison(harness, "algorithm=second", "anterior").get("test"));
    assertTrue(harness.getFindingsText().contains("from 8 patients"));
    assertTrue(harness.getFindingsText().contains("No subgroups were formed by age"));

    harness.unpairedRegions = true;
    Map<String, String> regions =
        findComparison(harness.runEvaluation(), "algorithm=second", "anterior");
    assertEquals("mann-whitney", regions.get("test"));
  }

  @Test
  void patientIsTheDefaultUnitAndGroupsThatSharePatientsArePaired() {
    // Expected values are from scipy.stats.ttest_1samp on the four patients' means or differences.
    EvaluationHarness harness = createCohort(8, i -> i / 2).runEvaluation();
    Map<String, String> overall = findComparison(harness, "all", "first");
    assertEquals("4", overall.get("n"));
    assertEquals(0.05001445116396232, parseCell(overall, "p"), 1e-10);
    Map<String, String> groups = findComparison(harness, "algorithm=second", "crowding=mild");
    assertEquals("paired-t", groups.get("test"));
    assertEquals(0.0008429415964285847, parseCell(groups, "p"), 1e-10);

    harness.unit = EvaluationProtocol.AnalysisUnit.SCAN;
    assertEquals(
        0.002105718692236248,
        parseCell(findComparison(harness.runEvaluation(), "all", "first"), "p"),
        1e-12);
    assertEquals("t", findComparison(harness, "algorithm=second", "crowding=mild").get("test"));
  }

  @Test
  void patientInTwoOtherwiseDisjointGroupsCountsInOne() {
    // Cases 2 and 3 are one patient. The expected value is from scipy.stats.mannwhitneyu.
    EvaluationHarness harness = createCohort(6, i -> i == 3 ? 2 : i).runEvaluation();
    Map<String, String> groups = findComparison(harness, "algorithm=second", "crowding=mild");
    assertEquals(
        List.of("3", "2", "mann-whitney"),
        List.of(groups.get("n_a"), groups.get("n_b"), groups.get("test")));
    assertEquals(0.8, parseCell(groups, "p"), 1e-12);
  }

  @Test
  void copiesOfAScanCountOnceEvenIfTheirFacesAreReordered() {
    EvaluationHarness harness = new EvaluationHarness();
    PlanarJawFixture teeth = PlanarJawFixture.of(12, 13, 14);
    for (int i = 0; i < 6; i++) {
      ToothLabels reference =
          i % 2 == 1
              ? teeth.toLabelsOfScan(1)
              : i == 0 ? teeth.toLabels() : teeth.toReversedLabels();
      harness.addCase(
          new Case("c" + i, "p" + i, "clinic", Map.of()), reference, reference, "it crashed");
    }
    Map<String, String> overall = findComparison(harness.runEvaluation(), "all", "first");
    assertEquals(List.of("2", ""), List.of(overall.get("n"), overall.get("p")));
    assertEquals(
        List.of("", "", "c0", "c1", "c0", "c1"),
        harness.getRows("scans").stream()
            .filter(row -> "first".equals(row.get("algorithm")))
            .map(row -> row.get("duplicate_of"))
            .toList());
    assertTrue(harness.getFindingsText().contains("from 2 patients"));
  }

  @Test
  void summaryAndMethodsStateTheReference() {
    var corrected = LabelProvenance.ofModel("net").withCorrectionBy(null);
    Findings findings =
        new EvaluationHarness()
            .addCase(
                new Case("a", null, "unverified-simulated", Map.of()),
                THREE_TEETH.withProvenance(corrected),
                THREE_TEETH)
            .runEvaluation()
            .getFindings();
    String expected = "The reference of 1 scan was predicted by net, corrected by a person";
    assertTrue(findings.sections().getFirst().toString().contains(expected));
    assertTrue(findings.sections().getLast().toString().contains(expected));
    assertTrue(findings.caveat().startsWith("The scans are simulated, not real. " + expected));
  }

  @Test
  void eachReferenceToothComesFromOneAnnotator() {
    PlanarJawFixture other =
        PlanarJawFixture.of(11, 12, 13, 14, 15).labelRange(11, 20, 22).labelRange(14, 80, 85);
    EvaluationHarness harness =
        EvaluationHarness.of(PlanarJawFixture.of(11, 12, 13, 14, 15), other)
            .addSecondAnnotator("a", other.toLabels())
            .runEvaluation();
    List<String> sampledAnnotators = harness.getColumn("teeth", "annotator");
    assertEquals(Set.of("one", "two"), Set.copyOf(sampledAnnotators));
    List<Double> agreement = List.of(40 / 42.0, 36 / 38.0, 1.0, 40 / 45.0, 30 / 35.0);
    for (int i = 0; i < sampledAnnotators.size(); i++) {
      double expected = "two".equals(sampledAnnotators.get(i)) ? 1 : agreement.get(i);
      assertEquals(expected, parseCell(harness.getRows("teeth").get(i), "dice"), 1e-12);
    }
    assertTrue(
        harness
            .getFindingsText()
            .contains("[[a, 14, one and two, 0.889, ], [a, 15, one and two, 0.857, ]]"));
    assertEquals(sampledAnnotators, harness.runEvaluation().getColumn("teeth", "annotator"));
    harness.seed = 1;
    assertNotEquals(sampledAnnotators, harness.runEvaluation().getColumn("teeth", "annotator"));
  }

  @Test
  void crownWithConflictingNumbersIsSampledOnce() {
    EvaluationHarness harness =
        EvaluationHarness.of(PlanarJawFixture.of(13, 14), PlanarJawFixture.of(13, 14));
    harness.addSecondAnnotator("a", PlanarJawFixture.of(13, 15, 16).toLabels());
    for (harness.seed = 0; harness.seed < 8; harness.seed++) {
      List<String> teeth = harness.runEvaluation().getColumn("teeth", "tooth");
      assertTrue(Set.of(List.of("13", "14", "16"), List.of("13", "15", "16")).contains(teeth));
    }
  }

  @Test
  void modelIsNotScoredOnTrainingCases() {
    String contentHash = THREE_TEETH.scan().mesh().contentHash();
    for (ModelCard.Seen trainingCases :
        List.of(
            new ModelCard.Seen(contentHash, "", "", false),
            new ModelCard.Seen("x", "clinic", "7", false))) {
      EvaluationHarness harness =
          new EvaluationHarness()
              .addCase(new Case("a", "7", "clinic", Map.of()), THREE_TEETH, THREE_TEETH);
      harness.models =
          List.of(
              createModel(false, trainingCases),
              createModel(false)); // Two models with the same name.
      assertTrue(
          assertThrows(StopRun.class, harness::runEvaluation).getMessage().contains("case a"));
      harness.allowTrainingCases = true;
      assertTrue(
          harness
              .runEvaluation()
              .getFirstScanRow()
              .get("caveat")
              .contains("trained on 1 of the scans"));
    }
  }

  @Test
  void everyResultHasSimulationCaveat() {
    EvaluationHarness harness = createCohort(3);
    assertFalse(harness.runEvaluation().getFindingsText().contains("simulated"));
    harness.models = List.of(createModel(true));
    harness
        .addCase(new Case("v", "v", "simulated", Map.of()), THREE_TEETH, THREE_TEETH, THREE_TEETH)
        .runEvaluation();
    for (String table : List.of("teeth", "scans", "comparisons")) {
      for (String caveat : harness.getColumn(table, "caveat")) {
        assertTrue(caveat.contains("trained only on simulated data"), table);
        assertTrue(caveat.contains("Some of the scans are simulated"), table);
      }
    }
    assertTrue(harness.getFindings().caveat().contains("trained only on simulated data"));
  }

  @Test
  void rendersWorstAndRequestedCases() {
    EvaluationHarness harness = createCohort(4);
    harness.worstCaseCount = 1;
    harness.shownCaseIds = List.of("c1");
    String text = harness.runEvaluation().getFindingsText();
    assertTrue(text.contains("title=Case c3") && text.contains("title=Case c1"));
    assertFalse(text.contains("title=Case c2"));
    harness.shownCaseIds = List.of("nobody");
    assertThrows(CuspidException.class, harness::runEvaluation);
  }

  /** The first algorithm is exact; the second omits an increasing part of the premolar. */
  private static EvaluationHarness createCohort(int caseCount) {
    return createCohort(caseCount, i -> i);
  }

  private static EvaluationHarness createCohort(int caseCount, IntUnaryOperator patientOfCase) {
    EvaluationHarness harness = new EvaluationHarness();
    for (int i = 0; i < caseCount; i++) {
      Map<String, String> groups =
          Map.of("crowding", i % 2 == 0 ? "mild" : "severe", "age", "2" + i);
      ToothLabels second =
          PlanarJawFixture.of(12, 13, 14).labelRange(0, 59 - i, 60).toLabelsOfScan(i + 1);
      ToothLabels reference = PlanarJawFixture.of(12, 13, 14).toLabelsOfScan(i + 1);
      harness.addCase(
          new Case("c" + i, "p" + patientOfCase.applyAsInt(i), "clinic", groups),
          reference,
          reference,
          second);
    }
    return harness;
  }

  private static Map<String, String> findComparison(
      EvaluationHarness harness, String subgroup, String a) {
    return harness.getRows("comparisons").stream()
        .filter(row -> "dice".equals(row.get("metric")) && subgroup.equals(row.get("subgroup")))
        .filter(row -> a.equals(row.get("a")))
        .findFirst()
        .orElseThrow();
  }

  private static Model createModel(boolean simulated, ModelCard.Seen... trainingCases) {
    ModelCard.Training training = new ModelCard.Training("", simulated, List.of(trainingCases));
    ModelCard card = new ModelCard(1, "", "", Map.of(), "", List.of(), training, "", Map.of(), "");
    return new Model("net", card, new byte[0]);
  }
}
