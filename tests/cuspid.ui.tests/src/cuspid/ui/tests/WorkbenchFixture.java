package cuspid.ui.tests;

import cuspid.api.Home;
import cuspid.data.ToothLabels;
import cuspid.ui.Session;
import cuspid.ui.app.DocumentManager;
import cuspid.ui.graph.GraphPart;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.e4.ui.model.application.ui.basic.MPart;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.opengl.GLCanvas;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;

/** A page object for the workbench's parts. */
record WorkbenchFixture(UiTestDriver driver, DocumentManager documentManager, Session session) {
  static WorkbenchFixture of(UiTestDriver driver) {
    DocumentManager documentManager =
        driver.findPart("welcome").getContext().get(DocumentManager.class);
    return new WorkbenchFixture(driver, documentManager, documentManager.getSession());
  }

  static Path getWorkDirectory() {
    return Home.getDirectory().resolve("work");
  }

  /** Writes an experiment, opens it and runs it to completion. */
  Path runExperiment(String name, String yaml) throws IOException {
    Path file = Files.writeString(getWorkDirectory().resolve(name), yaml);
    driver.runOnUiThread(() -> documentManager.openPaths(List.of(file)));
    driver.clickToolItem("Run");
    awaitRun();
    return file;
  }

  void awaitRun() {
    driver.waitUntil(
        "the end of the run",
        () -> !session.runs().isRunning() && session.status().contains(" done"));
  }

  /** Returns a node's labels for a case in the displayed run. */
  ToothLabels getLabels(String node, String caseId) {
    return driver.queryUi(() ->
        (ToothLabels)
            session
                .runs()
                .getResults()
                .orElseThrow()
                .loadValue(session.partOf(node).orElseThrow(), "labels", caseId));
  }

  /** Waits until the 3D view shows at least {@code minHueCount} saturated hues. */
  void waitForHueCount(int minHueCount) {
    GLCanvas canvas = driver.findControl(GLCanvas.class, "OpenGL", _ -> true);
    driver.waitUntil(
        minHueCount + " colours", () -> countHues(driver.captureScreenshot(canvas)) >= minHueCount);
  }

  /**
   * Clicks along a line through the arch until a tooth is renumbered to {@code fdi}, and returns
   * its previous number.
   */
  int renumberAnyTooth(int fdi) {
    driver.findControl(Button.class, "the labels", button -> button.getText().equals("Correct"));
    driver.clickButton("Correct");
    GLCanvas canvas = driver.findControl(GLCanvas.class, "OpenGL", _ -> true);
    driver.selectComboItem("Renumber");
    driver.selectComboItem("Tooth " + fdi);
    Point size = driver.queryUi(canvas::getSize);
    for (int x = 0; x < size.x && !driver.queryUi(session.history()::canUndo); x += 8) {
      driver.clickAt(canvas, new Point(x, size.y / 2));
    }
    driver.clickToolItem("Undo");
    byte[] originalLabels = driver.queryUi(() -> (byte[]) session.history().getCurrentState());
    driver.clickToolItem("Redo");
    return originalLabels[
        Arrays.mismatch(
            originalLabels, driver.queryUi(() -> (byte[]) session.history().getCurrentState()))];
  }

  /** Counts the 30-degree hue bins that contain a region of saturated colour. */
  private static long countHues(ImageData image) {
    return IntStream.range(0, image.width * image.height / 7)
        .mapToObj(i ->
            image.palette.getRGB(image.getPixel(7 * i % image.width, 7 * i / image.width)).getHSB())
        .filter(hsb -> hsb[1] > 0.5)
        .collect(Collectors.groupingBy(hsb -> (int) hsb[0] / 30, Collectors.counting()))
        .values()
        .stream()
        .filter(count -> count > 20)
        .count();
  }

  String getYaml() {
    return driver.queryUi(() -> session.document().getYaml());
  }

  Control getGraphCanvas() {
    MPart part = driver.findPart("experiment");
    return driver.queryUi(() -> ((Composite) part.getWidget()).getChildren()[0]);
  }

  Rectangle getNodeBounds(String node) {
    MPart part = driver.findPart("experiment");
    return driver.awaitValue(
        node,
        () ->
            Optional.ofNullable((GraphPart) part.getObject())
                .flatMap(graph -> graph.getNodeBounds(node)));
  }

  Point getNodeCentre(String node) {
    Rectangle nodeBounds = getNodeBounds(node);
    return new Point(nodeBounds.x + nodeBounds.width / 2, nodeBounds.y + nodeBounds.height / 2);
  }

  Point getOutputPortPosition(String node) {
    return new Point(getNodeCentre(node).x, getNodeBounds(node).y + getNodeBounds(node).height);
  }

  void clickNode(String node) {
    Point position = getNodeCentre(node);
    driver.clickAt(getGraphCanvas(), position);
  }
}
