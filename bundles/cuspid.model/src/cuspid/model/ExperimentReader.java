package cuspid.model;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/**
 * Builds the model from YAML. It rejects only what the model cannot represent, so that an invalid
 * experiment can still be validated, edited and saved.
 */
final class ExperimentReader {
  private static final ExperimentFactory FACTORY = ExperimentFactory.eINSTANCE;

  private final YamlDocument yaml;
  private final List<String> lines;

  /** The first element that starts on each line. */
  private final NavigableMap<Integer, Element> elementsByLine = new TreeMap<>();

  /** The lines that an assignment preserves verbatim, including comments. */
  private final boolean[] verbatimLines;

  private ExperimentReader(String fileName, String text) {
    yaml = new YamlDocument(fileName, text);
    lines = text.lines().toList();
    verbatimLines = new boolean[lines.size() + 2];
  }

  static Experiment readExperiment(String fileName, String text) {
    return new ExperimentReader(fileName, text).buildExperiment();
  }

  private Experiment buildExperiment() {
    if (!(yaml.getRoot().orElse(null) instanceof MappingNode root)) {
      throw yaml.createError(
          1,
          "not an experiment: the file has neither 'format' nor 'nodes'",
          "Start from a template, with: cuspid new TEMPLATE FILE");
    }
    Experiment experiment = FACTORY.createExperiment();
    for (NodeTuple field : root.getValue()) {
      if (!yaml.readKey(field).equals("nodes")) {
        experiment.getFields().add(readAssignment(field, root));
      } else if (experiment.getLine() > 0) {
        throw yaml.createError(getLine(field), "duplicate key 'nodes'", "Remove this line.");
      } else {
        recordLine(experiment, field);
        for (NodeTuple step :
            getMappingEntries(field, "Write each node as NAME: {use: ID, ...}.")) {
          experiment.getSteps().add(readStep(step));
        }
      }
    }
    attachComments(experiment);
    return experiment;
  }

  private Step readStep(NodeTuple field) {
    Step step = recordLine(FACTORY.createStep(), field);
    step.setName(yaml.readKey(field));
    step.setInline(getLastLine(field.getValueNode()) == step.getLine());
    for (NodeTuple entry :
        getMappingEntries(field, "Write it as " + step.getName() + ": {use: ID, ...}.")) {
      String name = yaml.readKey(entry);
      Value value = yaml.readValue(entry.getValueNode());
      if (name.equals("use") && step.getUse().isEmpty() && value instanceof Value.ScalarValue id) {
        step.setUse(id.text());
      } else if (name.equals("in") && isWiring(value)) {
        if (!ExperimentEdits.getWires(step).isEmpty()) {
          throw yaml.createError(getLine(entry), "duplicate key 'in'", "Put all wires under one.");
        }
        getMappingEntries(entry, "").forEach(port -> step.getEntries().add(readWire(port)));
      } else {
        step.getEntries().add(readAssignment(entry, (MappingNode) field.getValueNode()));
      }
    }
    return step;
  }

  private static boolean isWiring(Value value) {
    return value instanceof Value.MappingValue(var ports)
        && ports.values().stream()
            .flatMap(port -> getSources(port).stream())
            .allMatch(Value.ScalarValue.class::isInstance);
  }

  private static List<Value> getSources(Value port) {
    return port instanceof Value.SequenceValue(var items)
        ? items
        : port.isNull() ? List.of() : List.of(port);
  }

  private Wire readWire(NodeTuple field) {
    Wire wire = recordLine(FACTORY.createWire(), field);
    wire.setName(yaml.readKey(field));
    for (Value source : getSources(yaml.readValue(field.getValueNode()))) {
      wire.getSources().add(((Value.ScalarValue) source).text());
    }
    return wire;
  }

  private Assignment readAssignment(NodeTuple field, MappingNode parent) {
    Assignment assignment = recordLine(FACTORY.createAssignment(), field);
    assignment.setName(yaml.readKey(field));
    assignment.setValue(yaml.readValue(field.getValueNode()));
    int last = Math.min(getLastLine(field.getValueNode()), lines.size());
    if (last > assignment.getLine() && isBlock(parent) && !yaml.hasAnchors()) {
      int indent = field.getKeyNode().getStartMark().map(Mark::getColumn).orElse(0);
      String text = String.join("\n", lines.subList(assignment.getLine() - 1, last));
      assignment.setSpelling(text.indent(-indent));
      for (int line = assignment.getLine(); line <= last; line++) {
        verbatimLines[line] = true;
      }
    }
    return assignment;
  }

  private List<NodeTuple> getMappingEntries(NodeTuple field, String remedy) {
    if (field.getValueNode() instanceof MappingNode mapping) {
      return mapping.getValue();
    }
    if (yaml.readValue(field.getValueNode()).isNull()) {
      return List.of();
    }
    throw yaml.createError(getLine(field), yaml.readKey(field) + " must be a mapping", remedy);
  }

  private <E extends Element> E recordLine(E element, NodeTuple field) {
    element.setLine(getLine(field));
    elementsByLine.putIfAbsent(element.getLine(), element);
    return element;
  }

  /** A trailing comment attaches to the element on its line; any other to the next element. */
  private void attachComments(Experiment experiment) {
    List<String> pendingComments = new ArrayList<>();
    for (int line = 1; line <= lines.size(); line++) {
      Element element = elementsByLine.get(line);
      if (element != null) {
        element.getComments().addAll(pendingComments);
        pendingComments.clear();
      }
      if (verbatimLines[line]) {
        continue;
      }
      String text = lines.get(line - 1).strip();
      String comment = yaml.getComments().get(line);
      var owner = elementsByLine.floorEntry(line);
      if (comment == null) {
        if (text.isEmpty()) {
          pendingComments.add("");
        }
      } else if (!text.equals(comment) && owner != null && owner.getValue().getRemark().isEmpty()) {
        owner.getValue().setRemark(comment);
      } else {
        pendingComments.add(comment);
      }
    }
    while (!pendingComments.isEmpty() && pendingComments.getLast().isEmpty()) {
      pendingComments.removeLast();
    }
    experiment.getFooter().addAll(pendingComments);
  }

  private static int getLine(NodeTuple field) {
    return YamlDocument.getLine(field.getKeyNode());
  }

  /** A block's end mark is at the next token, so its last line is that of its last element. */
  private static int getLastLine(Node node) {
    Node last = node;
    for (int depth = 0; depth < YamlDocument.MAX_DEPTH && isBlock(last); depth++) {
      Object lastElement = ((CollectionNode<?>) last).getValue().getLast();
      last = lastElement instanceof NodeTuple field ? field.getValueNode() : (Node) lastElement;
    }
    return last.getEndMark().map(end -> end.getLine() + (end.getColumn() > 0 ? 1 : 0)).orElse(0);
  }

  private static boolean isBlock(Node node) {
    return node instanceof CollectionNode<?> collection
        && collection.getFlowStyle() == FlowStyle.BLOCK;
  }
}
