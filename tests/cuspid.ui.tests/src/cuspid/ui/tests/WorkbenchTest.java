package cuspid.ui.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.api.Home;
import cuspid.data.Jaw;
import cuspid.data.ToothLabels;
import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.engine.catalogue.PluginDescriptor;
import cuspid.engine.catalogue.PluginManager;
import cuspid.engine.edit.ExperimentDocument;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.RunResults;
import cuspid.engine.run.RunSummary;
import cuspid.io.labels.CorrectionFiles;
import cuspid.io.labels.LabelJson;
import cuspid.model.ExperimentFile;
import cuspid.ui.Session;
import cuspid.ui.app.DocumentManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.core.runtime.Platform;
import org.eclipse.core.runtime.preferences.IEclipsePreferences;
import org.eclipse.core.runtime.preferences.InstanceScope;
import org.eclipse.e4.ui.model.application.ui.basic.MPart;
import org.eclipse.e4.ui.workbench.IPresentationEngine;
import org.eclipse.swt.SWT;
import org.eclipse.swt.dnd.DND;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.opengl.GLCanvas;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.Text;
import org.eclipse.swt.widgets.Tree;
import org.eclipse.swt.widgets.Widget;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Tests one workbench instance, started as after a crash, on two virtual patients. The implemented
 * interfaces contribute further tests, since a process can start only one workbench.
 */
class WorkbenchTest implements LabelCorrectionTests, ReleasedFilesTests, ViewerTests {
  private static final String RECOVERED_YAML =
      "# Typed before the crash.\nformat: 1\nnodes:\n  scans: {use: read.scans}\n";

  private static final String SMALL_EXPERIMENT_YAML =
      """
      format: 1
      nodes:
        scans:   {use: read.scans, folder: clinic}  # Mine.
        upright: {use: scan.orient, in: {scan: scans}}
      """;

  private static @Nullable UiTestDriver sharedDriver;

  private final UiTestDriver driver = Objects.requireNonNull(sharedDriver);
  private final WorkbenchFixture fixture = WorkbenchFixture.of(driver);
  private final DocumentManager documentManager = fixture.documentManager();
  private final Session session = fixture.session();

  @Override
  public WorkbenchFixture getFixture() {
    return fixture;
  }

  private static IEclipsePreferences getPreferences() {
    return InstanceScope.INSTANCE.getNode("cuspid.ui");
  }

  @BeforeAll
  static void startWorkbench() throws Exception {
    boolean hasDisplay =
        System.getenv("DISPLAY") != null && !Platform.OS.isMac() || Platform.OS.isWindows();
    assertTrue(hasDisplay || System.getenv("CI") == null, "CI must run the UI tests: install Xvfb");
    if (!hasDisplay) {
      System.err.println("The UI tests are skipped: they require an X display or Xvfb.");
    }
    assumeTrue(hasDisplay, "there is no display");
    runHeadless(
        """
        format: 1
        nodes:
          patients: {use: simulate.patients, patients: 2, seed: 1, resolution: 0.7}
          records:  {use: simulate.write, in: {patient: patients}, make: scans}
        """,
        "clinic");
    Path staleResults =
        Files.createDirectories(Home.getDirectory().resolve("workbench/scratch/results1"));
    getPreferences().put("unsaved.name", "crashed.yaml");
    getPreferences().put("unsaved.yaml", RECOVERED_YAML);
    var driver = new UiTestDriver();
    sharedDriver = driver;
    driver.clickButton("Restore");
    Session session = driver.findPart("welcome").getContext().get(Session.class);
    driver.waitUntil(
        "the restored experiment",
        () -> session.document().getYaml().equals(RECOVERED_YAML) && session.document().isDirty());
    assertFalse(Files.exists(staleResults), "temporary results must be deleted after a crash");
    driver.clickToolItem("Undo");
  }

  /** Runs an experiment without the UI, as the command line does. */
  private static void runHeadless(String yaml, String outputDirectory) throws IOException {
    ExecutionPlan plan =
        ExecutionPlan.of(
            ExperimentFile.parseYaml(outputDirectory, yaml, WorkbenchFixture.getWorkDirectory()),
            InstalledExtensions.createCatalogue());
    assertEquals(
        RunSummary.RunStatus.DONE,
        new ExperimentRun(
                plan, WorkbenchFixture.getWorkDirectory().resolve(outputDirectory), 2, _ -> {})
            .execute()
            .status());
  }

  @AfterEach
  void resetAndAssertNoErrors() {
    // Close open dialogs, so that one failure does not block the next test.
    driver.runOnUiThread(() -> Stream.of(session.shell().getShells()).forEach(Shell::close));
    driver.runOnUiThread(() ->
        session.open(
            ExperimentDocument.createUntitled(
                "empty", "nodes:\n", WorkbenchFixture.getWorkDirectory(), session.catalogue())));
    assertEquals(List.of(), driver.errors);
  }

  @AfterAll
  static void closeAndAssertUnsavedChangesPrompt() throws Exception {
    UiTestDriver driver = sharedDriver;
    if (driver != null) {
      Session session = driver.findPart("welcome").getContext().get(Session.class);
      driver.runOnUiThread(() ->
          session.edit("", editing -> editing.pasteYaml("nodes: {extra: {use: read.scans}}")));
      driver.waitUntil(
          "the recovery copy", () -> getPreferences().get("unsaved.yaml", "").contains("extra"));
      driver.runOnUiThread(session.shell()::close);
      driver.clickButton("Cancel");
      driver.runOnUiThread(session.shell()::close);
      Button discard =
          driver.findControl(Button.class, "Discard", button -> button.getText().equals("Discard"));
      driver.display.asyncExec(() -> discard.notifyListeners(SWT.Selection, new Event()));
      assertTrue(driver.uiThread.join(Duration.ofMinutes(1)));
      assertEquals("", getPreferences().get("unsaved.yaml", ""));
    }
  }

  @Test
  void createsStudyFromTemplateAndCorrectsTooth() throws Exception {
    driver.clickToolItem("New from template");
    driver.clickLink("validation-study");
    driver.findControl(Button.class, "the dialog", button -> button.getText().equals("OK"));
    driver.runOnUiThread(() ->
        driver
            .getVisibleControls(Text.class)
            .toList()
            .getLast()
            .setText(WorkbenchFixture.getWorkDirectory().toString()));
    driver.clickButton("OK");
    driver.waitForLabel("no scans are specified");
    driver.enterSetting("folder", "clinic");
    driver.waitUntil("validation", () -> session.faultsOf("scans").isEmpty());
    assertEquals(List.of(), driver.queryUi(session::faults));
    String validYaml = fixture.getYaml();

    fixture.clickNode("ours");
    driver.selectContextMenuItem(fixture.getGraphCanvas(), "Replace with", "classical.segment");
    assertTrue(
        fixture
            .getYaml()
            .replace(" ", "")
            .contains("ours:{use:classical.segment,in:{scan:upright}}"),
        fixture.getYaml());
    driver.clickToolItem("Undo");
    assertEquals(validYaml, fixture.getYaml());

    driver.clickToolItem("Run");
    Table cases = awaitScoredCaseTable();
    Path results = WorkbenchFixture.getWorkDirectory().resolve("validation-study-results");
    String worstCaseId = driver.queryUi(() -> cases.getItem(0).getText(0));
    Map<String, Double> dice = readDiceByCase(results.resolve("scans.csv"));
    assertEquals(Collections.min(dice.values()), dice.getOrDefault(worstCaseId, Double.NaN), 1e-4);
    fixture.clickNode("scores");
    driver.runOnUiThread(() -> cases.setSelection(0));
    driver.fireSelection(cases);
    driver.waitForLabel(worstCaseId + "  ·  ours");

    Path scan = WorkbenchFixture.getWorkDirectory().resolve("clinic/" + worstCaseId + ".ply");
    byte[] originalScanBytes = Files.readAllBytes(scan);
    ToothLabels originalLabels = fixture.getLabels("ours", worstCaseId);
    int primaryFdi = originalLabels.jaw() == Jaw.UPPER ? 55 : 75;
    int previousFdi = fixture.renumberAnyTooth(primaryFdi);
    driver.clickToolItem("Save");
    driver.clickButton("Done");
    byte[] corrected =
        LabelJson.readLabels(CorrectionFiles.getPathForScan(scan), originalLabels.scan()).faces();
    for (int face = 0; face < corrected.length; face++) {
      assertEquals(
          originalLabels.faces()[face] == previousFdi ? primaryFdi : originalLabels.faces()[face],
          corrected[face]);
    }
    assertArrayEquals(originalScanBytes, Files.readAllBytes(scan));
    String savedYaml =
        Files.readString(WorkbenchFixture.getWorkDirectory().resolve("validation-study.yaml"));
    assertEquals(validYaml, savedYaml);
    assertEquals(
        extractComments(
            session.catalogue().findTemplate("validation-study").orElseThrow().yaml().get()),
        extractComments(savedYaml));

    driver.clickToolItem("New from template");
    driver.clickLink("validation-study.yaml");
    driver.waitUntil(
        "the reloaded results",
        () ->
            session.graph().nodes().stream()
                .map(ExperimentGraph.GraphNode::name)
                .allMatch(session.runs().getUpToDateSteps()::contains));
    driver.waitUntil(
        "the same order",
        () -> cases.getItemCount() > 0 && cases.getItem(0).getText(0).equals(worstCaseId));
    driver.runOnUiThread(() -> session.selectCase(worstCaseId));
    fixture.clickNode("ours");
    driver.selectComboItem("boxes");
    driver.waitForLabel(worstCaseId + "  ·  boxes");
    driver.selectComboItem("ours");
    driver.waitForLabel(worstCaseId + "  ·  ours");
    driver.selectComboItem("Side by side");
    driver.findControl(
        Combo.class, "the disagreements", combo -> combo.getText().equals("Disagreements"));
    driver.selectComboItem("3D");
    fixture.clickNode("scores");
    driver.waitForLabel("simulated");

    fixture.clickNode("scans");
    driver.enterSetting("corrected", "true");
    driver.waitUntil("outdated results", () -> session.runs().isOutdated("scores"));
    driver.clickToolItem("Run to here");
    driver.waitUntil(
        "the corrected reference",
        () -> !session.runs().isRunning() && session.partOf("scans").isPresent());
    assertArrayEquals(corrected, fixture.getLabels("scans", worstCaseId).faces());
    driver.clickToolItem("Undo");
  }

  @Test
  void graphIsEditedWithPaletteMouseAndKeyboard() throws Exception {
    Path file =
        Files.writeString(
            WorkbenchFixture.getWorkDirectory().resolve("small.yaml"), SMALL_EXPERIMENT_YAML);
    driver.runOnUiThread(() -> documentManager.openPaths(List.of(file)));
    Text search =
        driver.findControl(
            Text.class, "the search", text -> text.getMessage().equals("Search nodes"));
    driver.findControl(Tree.class, "the palette", tree -> tree.getItemCount() > 0);
    driver.runOnUiThread(() -> search.setText("classical.seg"));
    driver.runOnUiThread(() -> search.notifyListeners(SWT.DefaultSelection, new Event()));
    assertTrue(
        fixture.getYaml().contains("{use: classical.segment, in: {scan: scans}}"),
        fixture.getYaml());

    String yamlAfterAdd = fixture.getYaml();
    driver.dragMouse(
        fixture.getGraphCanvas(),
        fixture.getOutputPortPosition("classical-segment"),
        fixture.getNodeCentre("upright"));
    assertEquals(
        yamlAfterAdd, fixture.getYaml(), "a labels output must not connect to a scan input");
    driver.dragMouse(
        fixture.getGraphCanvas(),
        fixture.getOutputPortPosition("upright"),
        fixture.getNodeCentre("classical-segment"));
    assertTrue(
        fixture.getYaml().contains("{use: classical.segment, in: {scan: upright}}"),
        fixture.getYaml());

    fixture.clickNode("upright");
    driver.pressKey(fixture.getGraphCanvas(), SWT.MOD1, 'c');
    driver.pressKey(fixture.getGraphCanvas(), SWT.MOD1, 'v');
    assertEquals(List.of("upright-2"), driver.queryUi(session::selection));
    driver.pressKey(fixture.getGraphCanvas(), SWT.NONE, SWT.DEL);
    assertFalse(fixture.getYaml().contains("upright-2"));
    driver.clickToolItem("Undo");
    assertTrue(fixture.getYaml().contains("upright-2"));
    driver.clickToolItem("Redo");

    fixture.clickNode("upright");
    driver.enterSetting("jaw", "middle");
    driver.waitForLabel("jaw cannot be middle");
    driver.enterSetting("jaw", "");
    driver.clickToolItem("Save");
    assertEquals(
        """
        format: 1
        nodes:
          scans:             {use: read.scans, folder: clinic}  # Mine.
          classical-segment: {use: classical.segment, in: {scan: upright}}
          upright:           {use: scan.orient, in: {scan: scans}}
        """,
        Files.readString(file));
  }

  @Test
  void droppedScanIsSegmentedAndRenderedWithOpenGl() {
    var drop = new Event();
    drop.data =
        new String[] {
          WorkbenchFixture.getWorkDirectory().resolve("clinic/virtual-1-001_lower.ply").toString()
        };
    driver.runOnUiThread(() ->
        ((Widget) session.shell().getData(DND.DROP_TARGET_KEY)).notifyListeners(DND.Drop, drop));
    driver.waitForLabel("virtual-1-001_lower  ·  teeth");
    fixture.waitForHueCount(5);
    driver.waitUntil("the end of the run", () -> !session.runs().isRunning());
  }

  @Test
  void commandLineRunIsReopened() throws Exception {
    runHeadless("format: 1\nnodes: {scans: {use: read.scans, folder: clinic}}", "earlier");
    driver.runOnUiThread(() ->
        documentManager.openPaths(List.of(WorkbenchFixture.getWorkDirectory().resolve("earlier"))));
    driver.waitForLabel("virtual-1-001_lower  ·  scans");
    driver.findControl(
        Table.class,
        "its cases",
        table -> table.getItemCount() == 4 && table.getItem(0).getText(1).startsWith("Done"));
    driver.findControl(GLCanvas.class, "the scan", _ -> true);
  }

  @Test
  void trainingPlotsLossAndCanBeCancelled() throws Exception {
    Path file =
        Files.writeString(
            WorkbenchFixture.getWorkDirectory().resolve("train.yaml"),
            """
            format: 1
            nodes:
              scans: {use: read.scans, folder: clinic}
              pose:  {use: orient.train_pose, in: {labels: scans.labels}, epochs: 1000, passes: 1, folds: 2}
            """);
    driver.runOnUiThread(() -> documentManager.openPaths(List.of(file)));
    driver.clickToolItem("Run");
    driver.findControl(Label.class, "the curve's title", label -> label.getText().equals("pose"));
    driver.clickToolItem("Cancel");
    driver.waitUntil("the end of the run", () -> session.status().startsWith("Cancelled"));
    assertEquals(
        "cancelled",
        RunResults.read(RunResults.getDefaultDirectory(file), session.catalogue()).status());
    MPart cases = driver.findPart("cases");
    driver.runOnUiThread(() -> cases.getParent().setSelectedElement(cases));
  }

  @Test
  void paletteTracksPluginInstallationAndRemoval() throws Exception {
    Path sources = WorkbenchFixture.getWorkDirectory().resolve("acme");
    PluginManager.createPlugin("acme.count", sources);
    PluginDescriptor plugin = PluginManager.installPlugin(sources);
    String node = plugin.nodeIds().getFirst();
    driver.runOnUiThread(() -> session.use(InstalledExtensions.createCatalogue()));
    driver.runOnUiThread(() -> documentManager.openPaths(List.of(sources.resolve("example.yaml"))));
    Text search =
        driver.findControl(
            Text.class, "the search", text -> text.getMessage().equals("Search nodes"));
    driver.runOnUiThread(() -> search.setText(node));
    Tree palette = driver.findControl(Tree.class, "the node", tree -> tree.getItemCount() == 1);
    String exampleYaml = fixture.getYaml();

    driver.selectMenuBarItem("&File", "&Plug-ins");
    Table pluginTable =
        driver.findControl(
            Table.class,
            "the plug-in",
            table -> table.getItemCount() == 1 && table.getItem(0).getText(0).equals(plugin.id()));
    driver.runOnUiThread(() -> pluginTable.setSelection(0));
    driver.fireSelection(pluginTable);
    driver.clickButton("Remove");
    driver.waitForLabel("Remove " + plugin.id() + "?");
    driver.clickButton("Remove");
    driver.waitUntil(
        "an empty list", () -> pluginTable.getItemCount() == 0 && palette.getItemCount() == 0);
    driver.clickButton("&Close");
    driver.waitUntil(
        "the validation error for the missing node",
        () -> session.faults().stream().anyMatch(error -> error.summary().contains(node)));
    assertEquals(exampleYaml, fixture.getYaml());
    driver.runOnUiThread(() -> search.setText(""));
  }

  @Test
  void layoutResetTakesEffectImmediately() throws Exception {
    Path file =
        Files.writeString(
            WorkbenchFixture.getWorkDirectory().resolve("layout.yaml"), SMALL_EXPERIMENT_YAML);
    driver.runOnUiThread(() -> documentManager.openPaths(List.of(file)));
    fixture.clickNode("upright");
    Control graph = fixture.getGraphCanvas();
    Point size = driver.queryUi(graph::getSize);
    MPart part = driver.findPart("experiment");
    driver.runOnUiThread(() -> part.getParent().getTags().add(IPresentationEngine.MAXIMIZED));
    driver.waitUntil("a wider graph", () -> graph.getSize().x > size.x);

    driver.selectMenuBarItem("&View", "&Reset layout");
    driver.waitForLabel("upright  ·  scan.orient");
    Control resetGraph = fixture.getGraphCanvas();
    driver.waitUntil("the default size", () -> resetGraph.getSize().equals(size));
  }

  private Table awaitScoredCaseTable() {
    driver.waitUntil("the end of the run", () -> session.status().startsWith("4 of 4 cases done"));
    return driver.findControl(
        Table.class,
        "the scores",
        table -> table.getColumnCount() == 4 && table.getColumn(1).getText().equals("ours"));
  }

  private static Map<String, Double> readDiceByCase(Path scores) throws IOException {
    return Files.readAllLines(scores).stream()
        .map(line -> line.split(",", -1))
        .filter(cells -> cells[1].equals("ours"))
        .collect(Collectors.toMap(cells -> cells[0], cells -> Double.valueOf(cells[3])));
  }

  private static List<String> extractComments(String yaml) {
    return yaml.lines().map(String::strip).filter(line -> line.startsWith("#")).toList();
  }
}
