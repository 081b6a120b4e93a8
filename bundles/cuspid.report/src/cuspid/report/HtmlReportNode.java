package cuspid.report;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.data.Findings;
import cuspid.render.chart.Charts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** Writes {@code report.html}, with each of its tables as CSV and each of its charts as SVG. */
public final class HtmlReportNode implements GatherNode<HtmlReportNode.Settings> {
  static final Input<Findings> SCORES = Input.many("scores", Findings.class);

  /** The node's settings. */
  public record Settings(
      @Setting(help = "The report title; by default the title of the study")
          Optional<String> title) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "report.html", Settings.class, "Writes one self-contained HTML report of a study")
        .in(SCORES);
  }

  /** A report written without charts is regenerated once fonts are available. */
  @Override
  public String fingerprint(Settings settings) {
    return Charts.canDraw() ? "" : "no fonts";
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    List<Findings> studies = context.results(SCORES).stream().map(Result::value).toList();
    List<String> names = context.results(SCORES).stream().map(Result::name).toList();
    if (!Charts.canDraw()) {
      context.note("the report has no charts, because Java found no font: install fontconfig");
    }
    ReportPage page = new ReportPage(context::write, context.getUpstreamCases());
    String html =
        page.renderHtml(
            settings.title().orElse(studies.getFirst().title()),
            names,
            studies,
            context.experiment());
    context.write("report.html", out -> out.write(html.getBytes(StandardCharsets.UTF_8)));
  }
}
