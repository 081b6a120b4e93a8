package cuspid.cli;

import com.google.gson.GsonBuilder;
import cuspid.engine.catalogue.ExtensionCatalogue;
import java.io.PrintWriter;
import java.util.List;

/**
 * The catalogue and output streams shared by all commands.
 *
 * @param out stream for results
 * @param err stream for progress and errors
 * @param terminalWidth columns of the terminal attached to {@code err}; 0 if it is not a terminal
 */
record CommandContext(
    ExtensionCatalogue catalogue, PrintWriter out, PrintWriter err, int terminalWidth) {
  static final int EXIT_SUCCESS = 0;
  static final int EXIT_PARTIAL_FAILURE = 1;
  static final int EXIT_USAGE_ERROR = 2;
  static final int EXIT_CANCELLED = 130;

  void printJson(Object value) {
    var gson = new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().serializeNulls();
    out.println(gson.create().toJson(value));
  }

  /** Prints rows of equal length, with their columns aligned. */
  void printColumns(String indent, List<List<String>> rows) {
    for (List<String> row : rows) {
      var line = new StringBuilder(indent);
      for (int i = 0; i < row.size(); i++) {
        int column = i;
        int width = rows.stream().mapToInt(r -> r.get(column).length()).max().orElse(0);
        line.append(row.get(i)).repeat(' ', width + 2 - row.get(i).length());
      }
      out.println(line.toString().stripTrailing());
    }
  }

  static String formatCount(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
