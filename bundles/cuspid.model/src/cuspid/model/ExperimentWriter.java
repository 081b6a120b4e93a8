package cuspid.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Serialises the model as formatted YAML, preserving order and comments. */
final class ExperimentWriter {
  private final StringBuilder out = new StringBuilder();

  private ExperimentWriter() {}

  static String writeExperiment(Experiment experiment) {
    var writer = new ExperimentWriter();
    int nodesLine = experiment.getLine() > 0 ? experiment.getLine() : Integer.MAX_VALUE;
    experiment.getFields().stream()
        .filter(field -> field.getLine() <= nodesLine)
        .forEach(field -> writer.writeAssignment(0, field));
    writer.writeElement(0, experiment, "nodes:");
    int keyWidth =
        experiment.getSteps().stream()
            .filter(ExperimentWriter::fitsOneLine)
            .mapToInt(step -> formatKey(step.getName()).length())
            .max()
            .orElse(0);
    experiment.getSteps().forEach(step -> writer.writeStep(step, keyWidth));
    experiment.getFields().stream()
        .filter(field -> field.getLine() > nodesLine)
        .forEach(field -> writer.writeAssignment(0, field));
    writer.writeLines(0, experiment.getFooter());
    return writer.out.toString();
  }

  private static boolean fitsOneLine(Step step) {
    return step.isInline() && step.getEntries().stream().allMatch(ExperimentWriter::hasNoComments);
  }

  private static boolean hasNoComments(Element element) {
    return element.getComments().isEmpty() && element.getRemark().isEmpty();
  }

  private void writeStep(Step step, int keyWidth) {
    String name = formatKey(step.getName());
    List<Wire> wires = ExperimentEdits.getWires(step);
    // All wires share the key "in", which is written at the position of the first.
    List<Entry> entries =
        step.getEntries().stream()
            .filter(entry -> entry instanceof Assignment || entry.equals(wires.getFirst()))
            .toList();
    List<String> use =
        step.getUse().isEmpty() ? List.of() : List.of("use: " + Value.of(step.getUse()).toYaml());
    if (fitsOneLine(step)) {
      List<String> parts = new ArrayList<>(use);
      entries.forEach(
          e -> parts.add(e instanceof Assignment a ? formatEntry(a) : formatWires(wires)));
      String padding = " ".repeat(1 + keyWidth - name.length());
      writeElement(2, step, name + padding + "{" + String.join(", ", parts) + "}");
      return;
    }
    writeElement(2, step, name);
    writeLines(4, use);
    for (Entry entry : entries) {
      if (entry instanceof Assignment assignment) {
        writeAssignment(4, assignment);
      } else if (wires.stream()
          .skip(1)
          .allMatch(w -> hasNoComments(w) && w.getLine() <= entry.getLine())) {
        writeElement(4, entry, formatWires(wires));
      } else {
        writeLines(4, List.of("in:"));
        wires.forEach(wire -> writeElement(6, wire, formatEntry(wire)));
      }
    }
  }

  private void writeAssignment(int indent, Assignment assignment) {
    writeLines(indent, assignment.getComments());
    var originalYaml = new YamlDocument(assignment.getName(), assignment.getSpelling());
    var currentValue = new Value.MappingValue(Map.of(assignment.getName(), assignment.getValue()));
    if (originalYaml.readValue().equals(currentValue)) {
      writeLines(indent, getTrailingComment(assignment));
      writeLines(indent, assignment.getSpelling().lines().toList());
    } else {
      writeLines(indent, List.copyOf(originalYaml.getComments().values()));
      writeWithTrailingComment(indent, assignment, formatEntry(assignment));
    }
  }

  private static String formatWires(List<Wire> wires) {
    return wires.stream()
        .map(ExperimentWriter::formatEntry)
        .collect(Collectors.joining(", ", "in: {", "}"));
  }

  private static String formatEntry(Wire wire) {
    List<Value> sources = wire.getSources().stream().map(Value::of).toList();
    Value value = sources.size() == 1 ? sources.getFirst() : new Value.SequenceValue(sources);
    return formatKey(wire.getName()) + " " + value.toYaml();
  }

  private static String formatEntry(Assignment assignment) {
    return formatKey(assignment.getName()) + " " + assignment.getValue().toYaml();
  }

  private static String formatKey(String name) {
    return Value.of(name).toYaml() + ":";
  }

  private static List<String> getTrailingComment(Element element) {
    return element.getRemark().isEmpty() ? List.of() : List.of(element.getRemark());
  }

  private void writeElement(int indent, Element element, String text) {
    writeLines(indent, element.getComments());
    writeWithTrailingComment(indent, element, text);
  }

  private void writeWithTrailingComment(int indent, Element element, String text) {
    writeLines(
        indent, List.of(element.getRemark().isEmpty() ? text : text + "  " + element.getRemark()));
  }

  private void writeLines(int indent, List<String> lines) {
    lines.forEach(line -> out.repeat(' ', line.isEmpty() ? 0 : indent).append(line).append('\n'));
  }
}
