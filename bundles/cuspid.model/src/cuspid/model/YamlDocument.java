package cuspid.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.comments.CommentType;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.scanner.ScannerImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.tokens.CommentToken;
import org.snakeyaml.engine.v2.tokens.Token;

/** One YAML document, parsed within size limits, with its comments indexed by line. */
final class YamlDocument {
  static final int MAX_BYTES = 4 << 20;
  static final int MAX_DEPTH = 32;
  private static final int MAX_VALUES = 200_000;
  private static final int MAX_CHARACTERS = 10_000;

  /** YAML limits a plain key to 1,024 characters, and escaping can expand one character to four. */
  private static final int MAX_KEY_LENGTH = 250;

  private final String fileName;
  private final SortedMap<Integer, String> comments = new TreeMap<>();
  private final Optional<Node> root;
  private boolean containsAnchors;
  private int valueCount;
  private int characterCount;

  YamlDocument(String fileName, String text) {
    this.fileName = fileName;
    var settings = LoadSettings.builder().setCodePointLimit(MAX_BYTES).setBufferSize(1 << 16);
    try {
      scanTokens(settings.setParseComments(true).build(), text);
      root = new Compose(settings.setParseComments(false).build()).composeString(text);
    } catch (MarkedYamlEngineException e) {
      throw createSyntaxError(text, e);
    } catch (YamlEngineException e) {
      throw createError(0, "this is not YAML: " + e.getMessage(), "Save it as plain text.");
    }
  }

  Optional<Node> getRoot() {
    return root;
  }

  /** Returns each comment, including its #, by line. */
  SortedMap<Integer, String> getComments() {
    return comments;
  }

  /** Returns whether the text has anchors, in which case no fragment can be copied verbatim. */
  boolean hasAnchors() {
    return containsAnchors;
  }

  Value readValue() {
    return root.map(this::readValue).orElse(new Value.ScalarValue("", false));
  }

  Value readValue(Node node) {
    return readValue(node, 0);
  }

  private Value readValue(Node node, int depth) {
    // Aliases can expand exponentially or recursively.
    if (depth > MAX_DEPTH) {
      throw createDepthError(getLine(node));
    }
    if (++valueCount > MAX_VALUES) {
      throw createError(
          getLine(node),
          "there are more than " + MAX_VALUES + " values",
          "Specify a directory instead of listing its files.");
    }
    if (node instanceof SequenceNode sequence) {
      List<Value> items = new ArrayList<>();
      sequence.getValue().forEach(item -> items.add(readValue(item, depth + 1)));
      return new Value.SequenceValue(List.copyOf(items));
    }
    if (node instanceof MappingNode mapping) {
      Map<String, Value> fields = new LinkedHashMap<>();
      for (NodeTuple field : mapping.getValue()) {
        if (fields.put(readKey(field), readValue(field.getValueNode(), depth + 1)) != null) {
          throw createError(
              getLine(field.getKeyNode()), readKey(field) + " is a duplicate key", "Remove one.");
        }
      }
      return new Value.MappingValue(fields);
    }
    var scalar = (ScalarNode) node;
    return new Value.ScalarValue(readScalar(scalar), !scalar.isPlain());
  }

  String readKey(NodeTuple field) {
    if (field.getKeyNode() instanceof ScalarNode name) {
      if (name.isPlain() && name.getValue().equals("<<")) {
        throw createError(
            getLine(name),
            "merge keys (<<) are not supported",
            "Write the settings out. Each value may be an alias.");
      }
      if (name.getValue().length() > MAX_KEY_LENGTH) {
        throw createError(
            getLine(name), "a name has more than " + MAX_KEY_LENGTH + " characters", "Shorten it.");
      }
      return readScalar(name);
    }
    throw createError(getLine(field.getKeyNode()), "a name is expected here", "Write NAME: VALUE.");
  }

  private String readScalar(ScalarNode scalar) {
    String text = scalar.getValue();
    if (text.length() > MAX_CHARACTERS) {
      throw createError(
          getLine(scalar),
          "a value has more than " + MAX_CHARACTERS + " characters",
          "Shorten it.");
    }
    // The reader visits some scalars several times.
    characterCount += text.length();
    if (characterCount > 4 * MAX_BYTES) {
      throw createError(
          getLine(scalar),
          "the document is too large with its aliases expanded",
          "Use fewer aliases.");
    }
    return text;
  }

  static int getLine(Node node) {
    return getLine(node.getStartMark());
  }

  InvalidExperimentException createError(int line, String summary, String remedy) {
    return new InvalidExperimentException(
        fileName, List.of(new ValidationError(line, "", summary, remedy)));
  }

  /** The scanner is iterative, so it can reject a depth that would overflow the parser's stack. */
  private void scanTokens(LoadSettings settings, String text) {
    var scanner = new ScannerImpl(settings, new StreamReader(settings, text));
    int depth = 0;
    while (scanner.checkToken()) {
      Token token = scanner.next();
      switch (token.getTokenId()) {
        case BlockMappingStart, BlockSequenceStart, FlowMappingStart, FlowSequenceStart -> depth++;
        case BlockEnd, FlowMappingEnd, FlowSequenceEnd -> depth--;
        case Anchor -> containsAnchors = true;
        default -> {}
      }
      if (depth > MAX_DEPTH) {
        throw createDepthError(getLine(token.getStartMark()));
      }
      if (token instanceof CommentToken comment
          && comment.getCommentType() != CommentType.BLANK_LINE) {
        comments.put(getLine(token.getStartMark()), "#" + comment.getValue().stripTrailing());
      }
    }
  }

  private InvalidExperimentException createSyntaxError(
      String text, MarkedYamlEngineException error) {
    int line = getLine(error.getProblemMark());
    int contextLine = getLine(error.getContextMark());
    String errorLine = text.lines().skip(Math.max(0, line - 1)).findFirst().orElse("");
    String remedy;
    if (errorLine.contains("\t")) {
      remedy = "Replace the tabs with spaces.";
    } else if (errorLine.startsWith("```")) {
      remedy = "Remove the lines of backticks.";
    } else if (text.contains(":\u00A0") || errorLine.contains("\u00A0")) {
      remedy = "The text has no-break spaces, as from a web page: replace them with plain ones.";
    } else if (errorLine.contains("\\") && errorLine.contains("\"")) {
      remedy = "Put a path with backslashes in single quotes.";
    } else {
      remedy =
          "Check the indentation, colons, commas and brackets"
              + (contextLine > 0 && contextLine < line
                  ? " from line " + contextLine + " on."
                  : ".");
    }
    return createError(line, "this is not valid YAML: " + error.getProblem(), remedy);
  }

  private InvalidExperimentException createDepthError(int line) {
    return createError(line, "values are nested more than " + MAX_DEPTH + " deep", "Flatten them.");
  }

  private static int getLine(Optional<Mark> mark) {
    return mark.map(position -> position.getLine() + 1).orElse(0);
  }
}
