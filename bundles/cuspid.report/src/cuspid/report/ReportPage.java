package cuspid.report;

import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.Findings;
import cuspid.data.Findings.Section;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The report document: its head, table of contents and sections. */
final class ReportPage {
  /** Forbids scripts and external requests, regardless of the page content. */
  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

  private final HtmlBuilder html = new HtmlBuilder();
  private final BlockRenderer blockRenderer;

  private record SectionWithCaveat(Section section, String titlePrefix, String caveat) {
    String getTitle() {
      return titlePrefix + section.title();
    }
  }

  ReportPage(ReportAttachments.AttachmentSink sink, List<Case> cases) {
    blockRenderer = new BlockRenderer(html, new ReportAttachments(sink), cases);
  }

  /** With several studies, each section title is prefixed with its entry in {@code names}. */
  String renderHtml(String title, List<String> names, List<Findings> studies, String experiment)
      throws IOException {
    List<SectionWithCaveat> sections = new ArrayList<>();
    for (int i = 0; i < studies.size(); i++) {
      String prefix = studies.size() > 1 ? names.get(i) + ": " : "";
      for (Section section : studies.get(i).sections()) {
        sections.add(new SectionWithCaveat(section, prefix, studies.get(i).caveat()));
      }
    }
    sections.add(new SectionWithCaveat(createExperimentSection(experiment), "", ""));
    renderHead(title);
    html.openTag("body").appendElement("h1", title).openTag("nav");
    for (int i = 0; i < sections.size(); i++) {
      html.appendElement("a", sections.get(i).getTitle(), "href", "#section-" + (i + 1));
    }
    html.closeTag("nav");
    for (String caveat : studies.stream().map(Findings::caveat).distinct().toList()) {
      if (!caveat.isEmpty()) {
        blockRenderer.renderBlock(new Block.Notice(caveat), "");
      }
    }
    for (int i = 0; i < sections.size(); i++) {
      SectionWithCaveat entry = sections.get(i);
      html.appendRawHtml("\n").openTag("section", "id", "section-" + (i + 1));
      html.appendElement("h2", entry.getTitle());
      blockRenderer.beginSection(entry.section().title());
      for (Block block : entry.section().blocks()) {
        blockRenderer.renderBlock(block, entry.caveat());
      }
      html.closeTag("section");
    }
    html.appendElement("footer", "Made with Cuspid, which is for research and teaching.");
    return html.closeTag("body").closeTag("html").appendRawHtml("\n").toString();
  }

  private static Section createExperimentSection(String yaml) {
    return new Section(
        "Experiment",
        List.of(
            new Block.Text("The versions, seeds and hashes of this run are in run.json."),
            new Block.Listing(yaml)));
  }

  private void renderHead(String title) throws IOException {
    html.appendRawHtml("<!DOCTYPE html>\n").openTag("html", "lang", "en").openTag("head");
    html.openTag("meta", "charset", "utf-8");
    html.openTag("meta", "name", "viewport", "content", "width=device-width, initial-scale=1");
    html.openTag(
        "meta", "http-equiv", "Content-Security-Policy", "content", CONTENT_SECURITY_POLICY);
    html.appendElement("title", title);
    try (InputStream style =
        Objects.requireNonNull(ReportPage.class.getResourceAsStream("report.css"))) {
      html.openTag("style").appendRawHtml(new String(style.readAllBytes(), StandardCharsets.UTF_8));
    }
    html.closeTag("style").closeTag("head");
  }
}
