package cuspid.report;

import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.ModelCard;
import cuspid.data.Table;
import cuspid.io.TableFiles;
import cuspid.render.chart.Charts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Renders report blocks as HTML, and numbers tables and figures sequentially. */
final class BlockRenderer {
  /** A table with more rows is scrollable on screen. */
  private static final int MAX_UNSCROLLED_ROWS = 40;

  /** A text column whose cells are at most this long is not wrapped. */
  private static final int MAX_UNWRAPPED_LENGTH = 16;

  private static final Pattern NUMBER =
      Pattern.compile("[<−-]?\\d[\\d.,]*(\\*|%| [(±].*|–.*|, \\d+)?");

  private final HtmlBuilder html;
  private final ReportAttachments attachments;
  private final Map<String, Integer> captionCounters = new HashMap<>();
  private final List<Case> cases;
  private int collapsibleDepth;

  /** The title of the enclosing section or collapsible group. It may be a case's id. */
  private String heading = "";

  BlockRenderer(HtmlBuilder html, ReportAttachments attachments, List<Case> cases) {
    this.html = html;
    this.attachments = attachments;
    this.cases = cases;
  }

  void beginSection(String title) {
    heading = title;
  }

  /** {@code caveat} is attached to each table and chart, including their exported files. */
  void renderBlock(Block block, String caveat) throws IOException {
    html.appendRawHtml("\n");
    switch (block) {
      case Block.Text(String text) -> html.appendElement("p", text);
      case Block.Notice(String text) -> html.appendElement("p", text, "class", "notice");
      case Block.Listing(String text) -> html.appendElement("pre", text);
      case Block.Grid grid -> renderTable(grid, caveat);
      case Block.Figure figure -> renderFigure(figure, caveat);
      case Block.Gallery gallery -> renderGallery(gallery);
      case Block.Card(String name, ModelCard card) -> renderModelCard(name, card);
      case Block.Folded(String title, List<Block> children) -> {
        html.openTag("details").appendElement("summary", title);
        String outerHeading = heading;
        heading = title;
        collapsibleDepth++;
        for (Block child : children) {
          renderBlock(child, caveat);
        }
        collapsibleDepth--;
        heading = outerHeading;
        html.closeTag("details");
      }
    }
  }

  /** Collapsed items are numbered as supplementary, so that the visible numbers have no gaps. */
  private String createCaptionNumber(String kind) {
    String prefix = kind + (collapsibleDepth > 0 ? " S" : " ");
    return prefix + captionCounters.merge(prefix, 1, Integer::sum);
  }

  private void renderTable(Block.Grid grid, String caveat) throws IOException {
    Table table = grid.table();
    String path = "tables/" + attachments.reserveName(grid.id()) + ".csv";
    attachments.writeFile(path, out -> TableFiles.writeCsv(createCsvTable(table, caveat), out));

    html.openTag("figure", "class", "table");
    renderCaption(createCaptionNumber("Table"), grid.caption(), List.of(path));
    List<String> cssClasses = new ArrayList<>();
    for (int column = 0; column < table.columns().size(); column++) {
      cssClasses.add(getColumnCssClass(table, column));
    }
    html.openTag(
        "div", "class", table.rows().size() > MAX_UNSCROLLED_ROWS ? "frame long" : "frame");
    html.openTag("table").openTag("thead");
    renderRow("th", table.columns(), cssClasses);
    html.closeTag("thead").openTag("tbody");
    table.rows().forEach(row -> renderRow("td", row, cssClasses));
    html.closeTag("tbody").closeTag("table").closeTag("div");
    String footnote = (caveat + " " + grid.footnote()).strip();
    if (!footnote.isEmpty()) {
      html.appendElement("p", footnote, "class", "footnote");
    }
    html.closeTag("figure");
  }

  private void renderRow(String tag, List<String> cells, List<String> cssClasses) {
    html.appendRawHtml("\n").openTag("tr");
    for (int i = 0; i < cells.size(); i++) {
      List<String> lines = cells.get(i).lines().toList();
      html.openTag(tag, "class", cssClasses.get(i))
          .appendText(lines.isEmpty() ? "" : lines.getFirst());
      lines.stream().skip(1).forEach(line -> html.appendElement("small", line));
      html.closeTag(tag);
    }
    html.closeTag("tr");
  }

  private static String getColumnCssClass(Table table, int column) {
    List<String> cells = table.rows().stream().map(row -> row.get(column)).toList();
    // Dashes denote missing numeric values.
    if (column > 0 && cells.stream().anyMatch(NUMBER.asMatchPredicate().or("–"::equals))) {
      return "number";
    }
    return cells.stream().allMatch(cell -> cell.length() <= MAX_UNWRAPPED_LENGTH)
        ? "short"
        : "words";
  }

  private Table createCsvTable(Table formatted, String caveat) {
    Table table = PlainTables.toPlainValues(formatted);
    String caseId = cases.size() == 1 ? cases.getFirst().id() : heading;
    if (table.findColumn("case") < 0
        && cases.stream().anyMatch(subject -> subject.id().equals(caseId))) {
      table = table.withColumn("case", _ -> caseId);
    }
    table = table.withPatients(cases);
    return table.withCaveat(caveat);
  }

  private void renderFigure(Block.Figure figure, String caveat) throws IOException {
    String number = createCaptionNumber("Figure");
    if (!Charts.canDraw()) {
      String message = " is missing, because Java found no font. Install fontconfig and a font.";
      renderBlock(new Block.Notice(number + message), "");
      return;
    }
    List<String> paths = new ArrayList<>();
    html.openTag("figure").openTag("div", "class", "charts");
    for (Block.Panel panel : figure.panels()) {
      String id = attachments.reserveName(panel.id());
      String svg = Charts.svg(panel.chart(), caveat, id);
      paths.add("charts/" + id + ".svg");
      attachments.writeFile(
          paths.getLast(), out -> out.write(svg.getBytes(StandardCharsets.UTF_8)));
      html.appendRawHtml(svg);
    }
    html.closeTag("div");
    renderCaption(number, figure.caption(), paths);
    html.closeTag("figure");
  }

  private void renderCaption(String number, String text, List<String> paths) {
    html.openTag("figcaption").appendElement("b", number + ".").appendText(" " + text);
    for (String path : paths) {
      String format = path.substring(path.lastIndexOf('.') + 1).toUpperCase(Locale.ROOT);
      html.appendText(" ").appendElement("a", format, "href", path, "title", path);
    }
    html.closeTag("figcaption");
  }

  private void renderGallery(Block.Gallery gallery) {
    html.openTag("div", "class", "gallery").appendElement("h3", gallery.title());
    html.openTag("div", "class", "pictures");
    for (Block.Image image : gallery.images()) {
      html.openTag("figure");
      if (image.png() != null) {
        String source = "data:image/png;base64," + Base64.getEncoder().encodeToString(image.png());
        html.openTag("img", "src", source, "alt", image.caption());
      } else {
        html.appendElement("div", "no image", "class", "absent");
      }
      html.appendElement("figcaption", image.caption()).closeTag("figure");
    }
    html.closeTag("div").openTag("div", "class", "legend");
    for (Block.Swatch swatch : gallery.legend()) {
      String colour = String.format(Locale.ROOT, "background:#%06x", swatch.rgb() & 0xFFFFFF);
      html.openTag("span")
          .appendElement("i", "", "style", colour)
          .appendText(swatch.meaning())
          .closeTag("span");
    }
    html.closeTag("div").closeTag("div");
  }

  private void renderModelCard(String name, ModelCard card) throws IOException {
    ModelCard.Training training = card.training();
    long validationCount = training.cases().stream().filter(ModelCard.Seen::validation).count();
    html.openTag("div", "class", "card").appendElement("h3", "Model card: " + name).openTag("dl");
    renderDefinition("Task", card.task() + ", input type " + card.input());
    renderDefinition("Architecture", card.architecture());
    if (card.tensors() != null) {
      renderDefinition("Tensors", card.tensors().getDescription());
    }
    renderDefinition("Parameters", formatEntries(card.parameters(), Function.identity()));
    renderDefinition(
        "Trained on", training.data() + (training.simulated() ? " (simulated data only)" : ""));
    if (!training.cases().isEmpty()) {
      long trainingCount = training.cases().size() - validationCount;
      renderDefinition(
          "Cases", trainingCount + " for training, " + validationCount + " for validation");
    }
    renderDefinition(
        "Validation scores",
        formatEntries(card.scores(), v -> String.format(Locale.ROOT, "%.3f", v)));
    renderDefinition("Out of scope", String.join("; ", card.excludes()));
    renderDefinition("Terms", card.terms());
    html.closeTag("dl");
    if (!card.experiment().isBlank()) {
      List<Block> yaml = List.of(new Block.Listing(card.experiment()));
      renderBlock(new Block.Folded("Training experiment", yaml), "");
    }
    html.closeTag("div");
  }

  private void renderDefinition(String term, String text) {
    if (!text.isBlank()) {
      html.appendElement("dt", term).appendElement("dd", text);
    }
  }

  private static <T> String formatEntries(Map<String, T> values, Function<T, String> format) {
    return new TreeMap<>(values)
        .entrySet().stream()
            .map(entry -> entry.getKey() + " " + format.apply(entry.getValue()))
            .collect(Collectors.joining(", "));
  }
}
