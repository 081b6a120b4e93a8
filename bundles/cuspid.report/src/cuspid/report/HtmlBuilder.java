package cuspid.report;

/** Builds an HTML document. Only {@link #appendRawHtml} bypasses escaping. */
final class HtmlBuilder {
  private final StringBuilder output = new StringBuilder();

  /** Opens an element; {@code attributes} are alternating names and values. */
  HtmlBuilder openTag(String tag, String... attributes) {
    output.append('<').append(tag);
    for (int i = 0; i < attributes.length; i += 2) {
      output.append(' ').append(attributes[i]).append("=\"");
      appendText(attributes[i + 1]);
      output.append('"');
    }
    output.append('>');
    return this;
  }

  HtmlBuilder closeTag(String tag) {
    output.append("</").append(tag).append('>');
    return this;
  }

  HtmlBuilder appendElement(String tag, String text, String... attributes) {
    return openTag(tag, attributes).appendText(text).closeTag(tag);
  }

  HtmlBuilder appendText(String text) {
    output.append(
        text.replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;"));
    return this;
  }

  HtmlBuilder appendRawHtml(String markup) {
    output.append(markup);
    return this;
  }

  @Override
  public String toString() {
    return output.toString();
  }
}
