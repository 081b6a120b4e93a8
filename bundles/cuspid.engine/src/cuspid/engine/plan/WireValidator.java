package cuspid.engine.plan;

import cuspid.api.CaseNode;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.Input.Arity;
import cuspid.api.Output;
import cuspid.engine.catalogue.NameSuggestions;
import cuspid.engine.catalogue.NodeInstance;
import cuspid.engine.catalogue.NodeInstance.Endpoint;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.catalogue.SettingSpec;
import cuspid.engine.plan.ValidatedStep.LinkSource;
import cuspid.model.Element;
import cuspid.model.Experiment;
import cuspid.model.ExperimentEdits;
import cuspid.model.Step;
import cuspid.model.Wire;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Validates the wires of one graph against the ports of its nodes.
 *
 * @param instances the steps that were resolved; wires from the other steps are not validated
 */
record WireValidator(Experiment graph, List<NodeInstance> instances, ErrorCollector errors) {
  /**
   * The wires of one input port.
   *
   * @param declaration where errors are reported
   * @param links the valid wires, each starting at a leaf node
   * @param complete false if a wire is invalid or missing, which has been reported
   */
  record PortConnection(Element declaration, List<LinkSource> links, boolean complete) {
    PortConnection mergeWith(PortConnection other) {
      return new PortConnection(
          declaration,
          Stream.concat(links.stream(), other.links.stream()).toList(),
          complete && other.complete);
    }
  }

  /**
   * Returns the connections of an instance, in port order.
   *
   * @param externalConnections by port, those that arrive through the enclosing subgraph's inputs
   */
  Map<String, PortConnection> resolveConnections(
      NodeInstance instance, Map<String, PortConnection> externalConnections) {
    Step step = instance.step();
    Map<String, Wire> wires = indexWires(step, instance.type());
    Map<String, PortConnection> connections = new LinkedHashMap<>();
    for (Input<?> port : instance.type().inputs()) {
      Wire wire = wires.get(port.name());
      if (wire != null && !wire.getSources().isEmpty()) {
        List<LinkSource> links =
            wire.getSources().stream()
                .flatMap(text -> resolveLink(wire, text, port).stream())
                .toList();
        if (wire.getSources().size() > 1 && !SweepExpander.acceptsMultipleWires(port)) {
          reportMultipleWires(wire, port);
        }
        connections.put(
            port.name(), new PortConnection(wire, links, links.size() == wire.getSources().size()));
      }
      PortConnection external = externalConnections.get(port.name());
      if (external != null) {
        if (wire != null
            && connections.containsKey(port.name())
            && !SweepExpander.acceptsMultipleWires(port)) {
          reportMultipleWires(wire, port);
        }
        connections.merge(port.name(), external, PortConnection::mergeWith);
      }
      if (!connections.containsKey(port.name())
          && (port.arity() == Arity.ONE || port.arity() == Arity.MANY)) {
        errors.reportError(
            step, "the input " + port.name() + " is not wired", suggestSources(step, port));
        connections.put(port.name(), new PortConnection(step, List.of(), false));
      }
    }
    if (instance.subgraph() == null) {
      validateLeafConnections(instance, connections);
    }
    return connections;
  }

  private Map<String, Wire> indexWires(Step step, NodeType type) {
    List<String> portNames = type.inputs().stream().<String>map(Input::name).toList();
    Map<String, Wire> wires = new LinkedHashMap<>();
    for (Wire wire : ExperimentEdits.getWires(step)) {
      if (!portNames.contains(wire.getName())) {
        String summary = type.getId() + " has no input " + wire.getName();
        errors.reportError(wire, summary, NameSuggestions.suggestOrList(wire.getName(), portNames));
      } else if (wires.put(wire.getName(), wire) != null) {
        errors.reportError(
            wire, wire.getName() + " is wired twice", "Remove one, or write a list.");
      }
    }
    return wires;
  }

  private void reportMultipleWires(Wire wire, Input<?> port) {
    errors.reportError(
        wire, "the input " + port.name() + " accepts one wire", "Use one node per source.");
  }

  private void validateLeafConnections(
      NodeInstance instance, Map<String, PortConnection> connections) {
    connections.forEach((port, connection) -> {
      List<LinkSource> links = connection.links();
      if (links.stream().distinct().count() < links.size()) {
        errors.reportError(
            connection.declaration(), "the input " + port + " has a duplicate wire", "Remove one.");
      }
      if (instance.type().findSetting(port).filter(SettingSpec::isPort).isPresent()
          && !links.stream().allMatch(LinkSource::fromGatherNode)) {
        errors.reportError(
            connection.declaration(),
            "the input " + port + " requires one model for all cases",
            "Wire a training node to it.");
      }
    });
    if (instance.type().node() instanceof CaseNode
        && connections.values().stream()
            .allMatch(
                c -> c.complete() && c.links().stream().allMatch(LinkSource::fromGatherNode))) {
      errors.reportError(
          instance.step(), "no input supplies cases", "Wire it to a source or a per-case node.");
    }
  }

  private Optional<LinkSource> resolveLink(Wire wire, String text, Input<?> port) {
    ExperimentEdits.WireSource source = ExperimentEdits.resolveSource(graph, text).orElse(null);
    if (source == null) {
      List<String> names = graph.getSteps().stream().map(Step::getName).toList();
      String name = text.contains(".") ? text.substring(0, text.lastIndexOf('.')) : text;
      errors.reportError(
          wire, "there is no node " + name, NameSuggestions.suggestOrList(name, names));
      return Optional.empty();
    }
    NodeInstance producer =
        instances.stream().filter(i -> i.step().equals(source.step())).findFirst().orElse(null);
    if (producer == null) {
      return Optional.empty();
    }
    Optional<Output<?>> output = producer.findOutput(source.output());
    if (output.isPresent() && port.acceptsOutput(output.get())) {
      Endpoint leafPort = producer.resolveOutput(output.get().name());
      NodeInstance leaf = leafPort.instance();
      return Optional.of(
          new LinkSource(
              leaf.step(),
              leaf.findOutput(leafPort.name()).orElseThrow(),
              leaf.type().node() instanceof GatherNode));
    }
    String summary =
        output.isEmpty()
            ? (producer.getName() + " has no output " + source.output()).strip()
            : "the input %s requires %s, but %s outputs %s"
                .formatted(
                    port.name(),
                    port.type().getSimpleName(),
                    text,
                    output.get().type().getSimpleName());
    errors.reportError(wire, summary, suggestSources((Step) wire.eContainer(), port));
    return Optional.empty();
  }

  /** Returns a remedy that lists the graph's outputs of the port's type. */
  private String suggestSources(Step consumer, Input<?> port) {
    List<String> sources = new ArrayList<>();
    for (NodeInstance instance : instances) {
      List<Output<?>> outputs = instance.type().spec().outputs();
      for (Output<?> output : outputs) {
        if (!instance.step().equals(consumer) && port.acceptsOutput(output)) {
          boolean isFirst = output.equals(outputs.getFirst());
          sources.add(instance.getName() + (isFirst ? "" : "." + output.name()));
        }
      }
    }
    return sources.isEmpty()
        ? "Add a node that outputs " + port.type().getSimpleName() + "; see `cuspid nodes`."
        : "Write in: {" + port.name() + ": NODE}, with " + String.join(" or ", sources) + ".";
  }
}
