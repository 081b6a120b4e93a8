package cuspid.engine.plan;

import cuspid.api.Output;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.plan.SettingParser.ParsedValue;
import cuspid.model.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A leaf step with parsed settings and resolved wires, before sweep expansion.
 *
 * @param runName see {@link cuspid.engine.catalogue.NodeTree}
 * @param path the names of the enclosing subgraphs, then its own
 * @param settingValues the single value or the sweep values of each setting
 * @param sweptSettings the names of the swept settings
 * @param links by port, in the order of the node's ports
 */
record ValidatedStep(
    Step step,
    String runName,
    List<String> path,
    NodeType type,
    Map<String, List<ParsedValue>> settingValues,
    List<String> sweptSettings,
    Map<String, List<LinkSource>> links) {

  /** The leaf node's output at which a wire starts. */
  record LinkSource(Step step, Output<?> output, boolean fromGatherNode) {}

  double countCombinations() {
    return settingValues.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
  }

  /** Returns the Cartesian product of the settings' values. */
  List<Map<String, ParsedValue>> enumerateCombinations() {
    List<Map<String, ParsedValue>> combinations = List.of(Map.of());
    for (var setting : settingValues.entrySet()) {
      List<Map<String, ParsedValue>> extendedCombinations = new ArrayList<>();
      for (Map<String, ParsedValue> prefix : combinations) {
        for (ParsedValue parsedValue : setting.getValue()) {
          Map<String, ParsedValue> extended = new LinkedHashMap<>(prefix);
          extended.put(setting.getKey(), parsedValue);
          extendedCombinations.add(extended);
        }
      }
      combinations = extendedCombinations;
    }
    return combinations;
  }

  static Map<String, Object> toValues(Map<String, ParsedValue> combination) {
    Map<String, Object> values = new LinkedHashMap<>();
    combination.forEach((name, parsedValue) -> values.put(name, parsedValue.value()));
    return values;
  }
}
