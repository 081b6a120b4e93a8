package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.Text;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * The XML document of a VTP file. Only the markup is passed to the XML parser: long text nodes
 * would cost much time and memory, and appended data may be raw bytes, which are not valid XML.
 */
final class VtpDocument {
  private static final int MIN_EXTRACTED_TEXT_LENGTH = 256;
  private static final ByteBuffer APPENDED_DATA_TAG = toBuffer("<AppendedData");

  final Element root;
  final ByteBuffer appendedData;

  private final ByteBuffer content;
  private final ByteArrayOutputStream markup = new ByteArrayOutputStream();

  /** The extracted long text nodes, keyed by their placeholders. */
  private final Map<String, ByteBuffer> extractedTexts = new HashMap<>();

  VtpDocument(ByteBuffer content) throws IOException {
    this.content = content;
    int end = content.limit();
    int copiedEnd = 0;
    int text = 0;
    int offset = findNextDelimiter(0);
    for (; offset < end && !isAppendedDataTag(offset); offset = findNextDelimiter(offset + 1)) {
      // Text that contains a delimiter may be part of an attribute value or a comment, and is not
      // extracted.
      if (content.get(offset) == '<'
          && offset - text >= MIN_EXTRACTED_TEXT_LENGTH
          && text > 0
          && content.get(text - 1) == '>') {
        copyMarkup(copiedEnd, text);
        extractedTexts.put("#" + text, content.slice(text, offset - text));
        markup.write(toBuffer("#" + text).array());
        copiedEnd = offset;
      }
      text = offset + 1;
    }
    while (offset < end && content.get(offset) != '_') {
      offset++;
    }
    // Trailing text without a closing tag means that the file is truncated.
    copyMarkup(copiedEnd, offset < end ? offset : text);
    markup.write(toBuffer(offset < end ? "</AppendedData></VTKFile>" : "").array());
    appendedData = content.slice(Math.min(end, offset + 1), Math.max(0, end - offset - 1));
    root = parseXml(markup.toByteArray());
  }

  static List<Element> getChildElements(Element parent, String tag) {
    List<Element> children = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Element element && tag.equals(element.getTagName())) {
        children.add(element);
      }
    }
    return children;
  }

  /** Returns the direct text content of {@code element}, excluding nested information keys. */
  ByteBuffer getText(Element element) {
    List<ByteBuffer> parts = new ArrayList<>();
    for (Node child = element.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Text part) {
        parts.add(
            extractedTexts.getOrDefault(part.getData(), toBuffer(part.getData())).duplicate());
      }
    }
    if (parts.size() == 1) {
      return parts.getFirst();
    }
    long size = parts.stream().mapToLong(ByteBuffer::remaining).sum();
    ByteBuffer concatenated = ByteBuffer.allocate(InputLimit.DECOMPRESSED_BYTES.checkCount(size));
    parts.forEach(concatenated::put);
    return concatenated.flip();
  }

  private int findNextDelimiter(int from) {
    for (int offset = from; offset < content.limit(); offset++) {
      byte next = content.get(offset);
      if (next == '<' || next == '>' || next == '"' || next == '\'' || next == '&') {
        return offset;
      }
    }
    return content.limit();
  }

  private boolean isAppendedDataTag(int offset) {
    return offset + APPENDED_DATA_TAG.limit() <= content.limit()
        && content.get(offset + 1) == 'A'
        && content.slice(offset, APPENDED_DATA_TAG.limit()).equals(APPENDED_DATA_TAG);
  }

  private void copyMarkup(int from, int to) throws IOException {
    InputLimit.HEADER_BYTES.checkCount((long) markup.size() + to - from);
    byte[] bytes = new byte[to - from];
    content.get(from, bytes);
    markup.write(bytes);
  }

  private static ByteBuffer toBuffer(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.ISO_8859_1));
  }

  private static Element parseXml(byte[] markup) {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory.setAttribute("jdk.xml.maxElementDepth", InputLimit.NESTING_DEPTH.getMaximum());
      DocumentBuilder builder = factory.newDocumentBuilder();
      builder.setErrorHandler(new DefaultHandler());
      return builder.parse(new ByteArrayInputStream(markup)).getDocumentElement();
    } catch (SAXException | ParserConfigurationException | IOException e) {
      throw new CuspidException("not a VTP file, or truncated: " + e.getMessage(), e);
    }
  }
}
