package cuspid.ui.graph;

import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.edit.ExperimentGraph.GraphEdge;
import cuspid.engine.edit.ExperimentGraph.NodePort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.alg.layered.options.OrderingStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.PortConstraints;
import org.eclipse.elk.core.options.PortSide;
import org.eclipse.elk.core.util.BasicProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.ElkPort;
import org.eclipse.elk.graph.util.ElkGraphUtil;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;

/** The top-down ELK layered layout of a graph's nodes, ports and links. */
record GraphLayout(
    ExperimentGraph graph,
    Point size,
    Map<String, Rectangle> nodeBounds,
    Map<NodePort, Point> inputPositions,
    Map<NodePort, Point> outputPositions,
    Map<GraphEdge, List<Point>> routes) {
  static final int NODE_WIDTH = 184;
  static final int NODE_HEIGHT = 58;
  static final GraphLayout EMPTY =
      new GraphLayout(
          new ExperimentGraph(List.of(), List.of()),
          new Point(1, 1),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of());

  /** The maximum distance of a click from a port or link. */
  private static final int HIT_TOLERANCE = 8;

  static GraphLayout of(ExperimentGraph graph) {
    LayoutMetaDataService.getInstance(LayeredLayoutProvider.class.getClassLoader());
    ElkNode root = ElkGraphUtil.createGraph();
    root.setProperty(CoreOptions.DIRECTION, Direction.DOWN);
    root.setProperty(CoreOptions.ASPECT_RATIO, 0.5);
    root.setProperty(CoreOptions.SPACING_NODE_NODE, 14.0);
    root.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 26.0);
    root.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 12.0);
    root.setProperty(LayeredOptions.SPACING_EDGE_EDGE_BETWEEN_LAYERS, 6.0);
    root.setProperty(LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.SIMPLE);
    root.setProperty(
        LayeredOptions.CONSIDER_MODEL_ORDER_STRATEGY, OrderingStrategy.NODES_AND_EDGES);
    Map<String, ElkNode> nodes = new LinkedHashMap<>();
    Map<NodePort, ElkPort> inputPorts = new HashMap<>();
    Map<NodePort, ElkPort> outputPorts = new HashMap<>();
    for (ExperimentGraph.GraphNode graphNode : graph.nodes()) {
      ElkNode node = ElkGraphUtil.createNode(root);
      node.setDimensions(NODE_WIDTH, NODE_HEIGHT);
      node.setProperty(CoreOptions.PORT_CONSTRAINTS, PortConstraints.FIXED_POS);
      nodes.put(graphNode.name(), node);
      addPorts(node, graphNode.name(), graphNode.inputs(), PortSide.NORTH, inputPorts);
      addPorts(node, graphNode.name(), graphNode.outputs(), PortSide.SOUTH, outputPorts);
    }
    Map<GraphEdge, ElkEdge> edges = new LinkedHashMap<>();
    graph
        .edges()
        .forEach(link ->
            edges.put(
                link,
                ElkGraphUtil.createSimpleEdge(
                    outputPorts.get(link.source()), inputPorts.get(link.target()))));
    new LayeredLayoutProvider().layout(root, new BasicProgressMonitor());
    return new GraphLayout(
        graph,
        toPoint(root.getWidth() + 1, root.getHeight() + 1),
        mapValues(
            nodes,
            node -> new Rectangle((int) node.getX(), (int) node.getY(), NODE_WIDTH, NODE_HEIGHT)),
        mapValues(inputPorts, GraphLayout::getPortPosition),
        mapValues(outputPorts, GraphLayout::getPortPosition),
        mapValues(edges, GraphLayout::getRoutePoints));
  }

  Optional<String> findNodeAt(Point position) {
    return nodeBounds.keySet().stream()
        .filter(name -> getNodeBounds(name).contains(position))
        .findFirst();
  }

  Rectangle getNodeBounds(String name) {
    return Objects.requireNonNull(nodeBounds.get(name));
  }

  static Optional<NodePort> findPortAt(Map<NodePort, Point> ports, Point position) {
    return ports.entrySet().stream()
        .filter(port ->
            Math.hypot(port.getValue().x - position.x, port.getValue().y - position.y)
                <= HIT_TOLERANCE)
        .map(Map.Entry::getKey)
        .findFirst();
  }

  Optional<GraphEdge> findLinkAt(Point position) {
    return routes.entrySet().stream()
        .filter(route ->
            IntStream.range(1, route.getValue().size())
                .anyMatch(i ->
                    isNearSegment(route.getValue().get(i - 1), route.getValue().get(i), position)))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Routes are orthogonal, so a segment is its own bounding box. */
  private static boolean isNearSegment(Point a, Point b, Point position) {
    int x = Math.clamp(position.x, Math.min(a.x, b.x), Math.max(a.x, b.x));
    int y = Math.clamp(position.y, Math.min(a.y, b.y), Math.max(a.y, b.y));
    return Math.hypot(x - position.x, y - position.y) <= HIT_TOLERANCE / 2.0;
  }

  private static void addPorts(
      ElkNode node, String step, List<String> names, PortSide side, Map<NodePort, ElkPort> ports) {
    for (int i = 0; i < names.size(); i++) {
      ElkPort port = ElkGraphUtil.createPort(node);
      port.setProperty(CoreOptions.PORT_SIDE, side);
      port.setLocation(
          Math.round(NODE_WIDTH * (i + 0.5) / names.size()),
          side == PortSide.NORTH ? 0 : NODE_HEIGHT);
      ports.put(new NodePort(step, names.get(i)), port);
    }
  }

  private static Point getPortPosition(ElkPort port) {
    return toPoint(port.getParent().getX() + port.getX(), port.getParent().getY() + port.getY());
  }

  private static List<Point> getRoutePoints(ElkEdge edge) {
    ElkEdgeSection section = edge.getSections().getFirst();
    List<Point> points =
        new ArrayList<>(List.of(toPoint(section.getStartX(), section.getStartY())));
    section.getBendPoints().forEach(bend -> points.add(toPoint(bend.getX(), bend.getY())));
    points.add(toPoint(section.getEndX(), section.getEndY()));
    return points;
  }

  private static Point toPoint(double x, double y) {
    return new Point((int) x, (int) y);
  }

  private static <K, A, B> Map<K, B> mapValues(Map<K, A> map, Function<A, B> function) {
    Map<K, B> result = new LinkedHashMap<>();
    map.forEach((key, value) -> result.put(key, function.apply(value)));
    return result;
  }
}
