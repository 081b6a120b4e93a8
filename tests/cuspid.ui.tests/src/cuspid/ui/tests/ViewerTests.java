package cuspid.ui.tests;

import org.eclipse.swt.opengl.GLCanvas;
import org.eclipse.swt.widgets.Table;
import org.junit.jupiter.api.Test;

/** Tests that values without their own mesh are displayed on the mesh of their node's input. */
interface ViewerTests {
  WorkbenchFixture getFixture();

  @Test
  default void biteViewerShowsContactsAndLandmarks() throws Exception {
    UiTestDriver driver = getFixture().driver();
    getFixture()
        .runExperiment(
            "bite.yaml",
            """
            format: 1
            nodes:
              patients: {use: simulate.patients, patients: 1, seed: 1, resolution: 0.7}
              bite:
                use: bite.align
                in: {upper: patients.upper, lower: patients.lower, upper_labels: patients.upper_labels, lower_labels: patients.lower_labels}
              marks:    {use: occlusion.landmarks, in: {labels: patients.lower_labels}}
              contacts: {use: occlusion.contacts, in: {bite: bite}}
            """);
    driver.waitForLabel("virtual-1-001  ·  contacts");
    driver.findControl(GLCanvas.class, "the contacts", _ -> true);

    getFixture().clickNode("marks");
    driver.waitForLabel("virtual-1-001  ·  marks");
    getFixture().waitForHueCount(3);
    driver.selectComboItem("Details");
    driver.findControl(
        Table.class,
        "the landmarks",
        table ->
            table.getItemCount() > 0
                && table.getItem(0).getText(0).matches("Teeth › Tooth [34]\\d .*"));
    driver.selectComboItem("3D");

    getFixture().clickNode("bite");
    driver.selectComboItem("Opened");
    getFixture().waitForHueCount(5);
  }
}
