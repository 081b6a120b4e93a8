package cuspid.ui.graph;

import cuspid.api.Input;
import cuspid.api.Output;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.edit.ExperimentEditor;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.edit.ExperimentGraph.GraphEdge;
import cuspid.engine.edit.ExperimentGraph.NodePort;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.swt.graphics.Point;

/**
 * A connection that is being dragged from a port.
 *
 * @param compatiblePorts the ports that can accept it, with their positions
 */
record ConnectionDrag(
    NodePort startPort, boolean fromOutput, Point anchor, Map<NodePort, Point> compatiblePorts) {
  /** Empty if there is no port at {@code position}. */
  static Optional<ConnectionDrag> from(GraphLayout layout, Point position) {
    Optional<NodePort> output = GraphLayout.findPortAt(layout.outputPositions(), position);
    return output
        .or(() -> GraphLayout.findPortAt(layout.inputPositions(), position))
        .map(port -> {
          boolean isOutput = output.isPresent();
          Point anchor =
              Objects.requireNonNull(
                  (isOutput ? layout.outputPositions() : layout.inputPositions()).get(port));
          var drag =
              new ConnectionDrag(
                  port,
                  isOutput,
                  anchor,
                  new HashMap<>(isOutput ? layout.inputPositions() : layout.outputPositions()));
          drag.compatiblePorts
              .keySet()
              .removeIf(other -> !layout.graph().canConnect(drag.createLinkTo(other)));
          return drag;
        });
  }

  GraphEdge createLinkTo(NodePort other) {
    return fromOutput ? new GraphEdge(startPort, other) : new GraphEdge(other, startPort);
  }

  /**
   * Returns the compatible port within hit tolerance of {@code position}, or else the nearest one
   * on the node under it.
   */
  Optional<NodePort> findTargetPort(GraphLayout layout, Point position) {
    return GraphLayout.findPortAt(compatiblePorts, position)
        .or(() ->
            layout
                .findNodeAt(position)
                .flatMap(step ->
                    compatiblePorts.entrySet().stream()
                        .filter(candidate -> candidate.getKey().step().equals(step))
                        .min(
                            Comparator.comparingInt(
                                candidate -> Math.abs(candidate.getValue().x - position.x)))
                        .map(Map.Entry::getKey)));
  }

  /** Returns the first port of {@code type} that can accept the connection. */
  Optional<String> findCompatiblePort(NodeType type, ExperimentGraph graph) {
    return fromOutput
        ? type.inputs().stream()
            .filter(input -> graph.findOutput(startPort).filter(input::acceptsOutput).isPresent())
            .<String>map(Input::name)
            .findFirst()
        : type.spec().outputs().stream()
            .filter(output ->
                graph.findInput(startPort).filter(input -> input.acceptsOutput(output)).isPresent())
            .<String>map(Output::name)
            .findFirst();
  }

  /** Adds a node at the free end of the connection, and returns its name. */
  String addConnectedNode(NodeType type, ExperimentEditor editing) {
    String port = findCompatiblePort(type, editing.createGraph()).orElseThrow();
    String name =
        editing.addNode(type, fromOutput ? Optional.of(startPort.step()) : Optional.empty());
    GraphEdge link = createLinkTo(new NodePort(name, port));
    if (editing.createGraph().canConnect(link)) {
      editing.addEdge(link);
    }
    return name;
  }
}
