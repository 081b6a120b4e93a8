package cuspid.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.Chart;
import cuspid.data.Findings;
import cuspid.data.ModelCard;
import cuspid.data.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ReportPageTest {
  private static final String MARKUP = "\"><b class=\"theirs\">&";

  private final Map<String, String> files = new TreeMap<>();

  @Test
  void escapesUserText() throws IOException {
    String html = renderPage(createFindings(MARKUP, MARKUP));
    assertFalse(html.contains("<b class"));
    assertTrue(html.contains("&quot;&gt;&lt;b class=&quot;theirs&quot;&gt;&amp;"));
    assertEquals(Set.of("tables/-b-class-theirs-.csv", "charts/boxes.svg"), files.keySet());
  }

  @Test
  void caveatIsWrittenToEveryFile() throws IOException {
    renderPage(createFindings("dice", "Simulated"));
    assertEquals("dice,caveat\n0.5,Simulated\n", files.get("tables/dice.csv"));
    assertTrue(files.get("charts/boxes.svg").contains("Simulated"));
  }

  @Test
  void twoStudiesHaveDistinctFilesAndIds() throws IOException {
    String html = renderPage(createFindings("dice", ""), createFindings("dice", ""));
    assertEquals(4, files.size());
    assertTrue(html.contains("Table 2.") && html.contains("<h2>bite: dice</h2>"));
    List<String> ids =
        Pattern.compile(" id=\"[^\"]*").matcher(html).results().map(m -> m.group()).toList();
    assertEquals(Set.copyOf(ids).size(), ids.size(), ids.toString());
  }

  @Test
  void imagesAreEmbedded() throws IOException {
    String html = renderPage(createFindings("dice", ""));
    assertTrue(html.contains("src=\"data:image/png;base64,AQID\""));
    assertFalse(Pattern.compile("src=\"(?!data:)|<link|<script").matcher(html).find());
  }

  @Test
  void csvHoldsPlainValuesWithCaseAndPatient() throws IOException {
    var cohort =
        new Table(
            List.of("Case", "Loss", "p", "Note"),
            List.of(
                List.of("−1", "−2.8 (−3.0 to −2.6)", "0.031*", "=1+1"),
                List.of("b", "–", "<0.001*", "≥2")));
    var teeth = new Table(List.of("Tooth", "Dice"), List.of(List.of("11", "0.9 (0.8–1.0)")));
    renderPage(
        new Findings(
            "",
            "",
            List.of(
                new Findings.Section("All", List.of(new Block.Grid("all", "", cohort, ""))),
                new Findings.Section("b", List.of(new Block.Grid("teeth", "", teeth, ""))))));
    assertEquals(
        """
        Case,Loss,Loss low,Loss high,p,p upper bound,Note,patient
        −1,-2.8,-3.0,-2.6,0.031,,'=1+1,P1
        b,,,,,0.001,>=2,
        """,
        files.get("tables/all.csv"));
    assertEquals(
        "Tooth,Dice,Dice low,Dice high,case,patient\n11,0.9,0.8,1.0,b,\n",
        files.get("tables/teeth.csv"));
  }

  private String renderPage(Findings... studies) throws IOException {
    ReportPage page =
        new ReportPage(
            (path, content) -> {
              ByteArrayOutputStream bytes = new ByteArrayOutputStream();
              content.writeTo(bytes);
              files.put(path, bytes.toString(StandardCharsets.UTF_8));
            },
            List.of(Case.of("−1").withPatient("P1"), Case.of("b")));
    return page.renderHtml(studies[0].title(), List.of("teeth", "bite"), List.of(studies), MARKUP);
  }

  /** Creates one block of every type, with {@code text} in every field. */
  private static Findings createFindings(String text, String caveat) {
    List<String> singleText = List.of(text);
    Chart.Samples samples = new Chart.Samples(text, List.of(new double[] {1, 2}));
    Chart chart =
        new Chart.Boxes(text, text, singleText, Chart.Axis.of(text), List.of(samples, samples));
    ModelCard.Training training = new ModelCard.Training(text, true, List.of());
    List<Block> blocks =
        List.of(
            new Block.Text(text),
            new Block.Folded(text, List.of(new Block.Notice(text), new Block.Listing(text))),
            new Block.Grid(text, text, new Table(singleText, List.of(List.of("0.5"))), text),
            new Block.Figure(text, List.of(new Block.Panel("boxes", chart))),
            new Block.Gallery(
                text,
                List.of(new Block.Image(text, new byte[] {1, 2, 3})),
                List.of(new Block.Swatch(0, text))),
            new Block.Card(
                text,
                new ModelCard(
                    1,
                    text,
                    text,
                    Map.of(text, text),
                    text,
                    singleText,
                    training,
                    text,
                    Map.of(text, 1.0),
                    text)));
    return new Findings(text, caveat, List.of(new Findings.Section(text, blocks)));
  }
}
