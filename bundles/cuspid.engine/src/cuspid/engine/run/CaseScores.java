package cuspid.engine.run;

import cuspid.api.Output;
import cuspid.data.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The scores of a run's cases: the numeric columns of every table with one row for each case, or
 * for each case and algorithm.
 *
 * @param metrics by metric, then by algorithm, then by case id
 * @param caveat a qualification to display with them, such as that the cases are simulated; usually
 *     empty
 */
public record CaseScores(Map<String, Map<String, Map<String, Double>>> metrics, String caveat) {
  public static final CaseScores NONE = new CaseScores(Map.of(), "");

  public static CaseScores of(RunResults results) {
    Map<String, Map<String, Map<String, Double>>> metrics = new LinkedHashMap<>();
    Set<String> caveats = new LinkedHashSet<>();
    List<RunResults.TaskRecord> gatherTasks =
        results.tasks().stream()
            .filter(task ->
                task.findInvocation(TaskState.ALL_CASES)
                    .filter(invocation -> !invocation.isFailed())
                    .isPresent())
            .toList();
    for (RunResults.TaskRecord task : gatherTasks) {
      for (Output<?> output : results.getOutputPorts(task)) {
        if (output.type() == Table.class
            && results.findValue(task, output.name(), TaskState.ALL_CASES).orElse(null)
                instanceof Table table) {
          int caveatColumn = table.columns().indexOf("caveat");
          table.rows().stream()
              .filter(_ -> caveatColumn >= 0)
              .forEach(row -> caveats.add(row.get(caveatColumn)));
          Map<String, Map<String, Map<String, Double>>> tableMetrics = extractMetrics(task, table);
          tableMetrics.forEach((metric, scores) ->
              metrics.put(
                  metrics.containsKey(metric) ? task.name() + " " + metric : metric, scores));
        }
      }
    }
    return new CaseScores(metrics, String.join(" ", caveats).strip());
  }

  private static Map<String, Map<String, Map<String, Double>>> extractMetrics(
      RunResults.TaskRecord task, Table table) {
    int caseColumn = table.columns().indexOf("case");
    int algorithmColumn = table.columns().indexOf("algorithm");
    Function<List<String>, String> algorithm =
        row -> algorithmColumn < 0 ? task.name() : row.get(algorithmColumn);
    if (caseColumn < 0
        || table.rows().stream()
                .map(row -> List.of(row.get(caseColumn), algorithm.apply(row)))
                .distinct()
                .count()
            < table.rows().size()) {
      return Map.of();
    }
    Map<String, Map<String, Map<String, Double>>> metrics = new LinkedHashMap<>();
    for (int column = 0; column < table.columns().size(); column++) {
      String metric = table.columns().get(column);
      if (column == caseColumn || column == algorithmColumn || metric.equals("patient")) {
        continue;
      }
      for (List<String> row : table.rows()) {
        Table.parseNumber(row.get(column))
            .ifPresent(score ->
                metrics
                    .computeIfAbsent(metric, _ -> new LinkedHashMap<>())
                    .computeIfAbsent(algorithm.apply(row), _ -> new HashMap<>())
                    .put(row.get(caseColumn), score));
      }
    }
    return metrics;
  }
}
