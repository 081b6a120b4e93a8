package cuspid.io;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A node of a run, as {@code run.json} records it.
 *
 * @param id the node type, such as {@code write.labels}
 * @param hashesByFile the SHA-256 of each file that it wrote, by relative path
 */
public record RecordedNode(String id, Map<String, String> hashesByFile) {
  /** Returns the nodes in {@code runFile}; none if it is missing or malformed. */
  public static List<RecordedNode> readAll(Path runFile) {
    try {
      JsonObject run = JsonParser.parseString(Files.readString(runFile)).getAsJsonObject();
      return getObjects(run, "nodes").stream().map(RecordedNode::parse).toList();
    } catch (IOException
        | JsonParseException
        | IllegalStateException
        | UnsupportedOperationException _) {
      return List.of();
    }
  }

  private static RecordedNode parse(JsonObject node) {
    Map<String, String> hashesByFile = new LinkedHashMap<>();
    for (JsonObject result : getObjects(node, "results")) {
      if (result.get("files") instanceof JsonObject files) {
        files.asMap().forEach((name, hash) -> hashesByFile.put(name, hash.getAsString()));
      }
    }
    return new RecordedNode(node.has("use") ? node.get("use").getAsString() : "", hashesByFile);
  }

  private static List<JsonObject> getObjects(JsonObject parent, String key) {
    return parent.get(key) instanceof JsonArray array
        ? array.asList().stream().map(JsonElement::getAsJsonObject).toList()
        : List.of();
  }
}
