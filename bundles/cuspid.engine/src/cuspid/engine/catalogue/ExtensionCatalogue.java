package cuspid.engine.catalogue;

import cuspid.api.Codec;
import cuspid.data.CuspidException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The nodes, subgraphs, templates and models available to experiments. Node classes load lazily.
 */
public final class ExtensionCatalogue {
  private final Map<String, Supplier<NodeType>> nodeFactories;
  private final Map<String, InstalledSubgraph> subgraphs;
  private final Map<String, NodeType> loadedNodeTypes = new ConcurrentHashMap<>();
  private final List<ExperimentTemplate> templates;
  private final ModelRegistry models;
  private final ValueTypeRegistry types;

  /** Resolves the classes of the values that pass between nodes. */
  public interface ValueTypeRegistry {
    /** For a plain class path, without bundles or codecs. */
    ValueTypeRegistry PLAIN = new ValueTypeRegistry() {};

    /** Returns a name from which another process can load the class. */
    default String getTypeName(Class<?> type) {
      return type.getName();
    }

    default Class<?> loadType(String name) throws ClassNotFoundException {
      return Class.forName(name, false, ExtensionCatalogue.class.getClassLoader());
    }

    /** Finds the codec contributed for exactly this class. */
    default Optional<Codec<?>> findCodec(Class<?> type) {
      return Optional.empty();
    }
  }

  public ExtensionCatalogue(
      Map<String, Supplier<NodeType>> nodes,
      List<ExperimentTemplate> templates,
      ModelRegistry models,
      ValueTypeRegistry types) {
    this(nodes, Map.of(), templates, models, types);
  }

  private ExtensionCatalogue(
      Map<String, Supplier<NodeType>> nodes,
      Map<String, InstalledSubgraph> subgraphs,
      List<ExperimentTemplate> templates,
      ModelRegistry models,
      ValueTypeRegistry types) {
    this.nodeFactories = Map.copyOf(nodes);
    this.subgraphs = Map.copyOf(subgraphs);
    this.templates = List.copyOf(templates);
    this.models = models;
    this.types = types;
  }

  /** Returns a catalogue with these subgraphs installed, by id. */
  public ExtensionCatalogue withSubgraphs(Map<String, InstalledSubgraph> installed) {
    return new ExtensionCatalogue(nodeFactories, installed, templates, models, types);
  }

  /** Returns the ids of the installed nodes and subgraphs. */
  public List<String> getNodeIds() {
    return Stream.concat(nodeFactories.keySet().stream(), subgraphs.keySet().stream())
        .sorted()
        .toList();
  }

  /** Returns whether a value of {@code use} is an installed subgraph's id or a file's path. */
  public boolean isSubgraph(String use) {
    return subgraphs.containsKey(use) || SubgraphFiles.isFilePath(use);
  }

  Optional<InstalledSubgraph> findSubgraph(String id) {
    return Optional.ofNullable(subgraphs.get(id));
  }

  /** Returns empty if {@code id} is not installed; throws a CuspidException if it fails to load. */
  public Optional<NodeType> findNode(String id) {
    if (subgraphs.containsKey(id)) {
      // Not computeIfAbsent: loading the members updates the same map.
      if (!loadedNodeTypes.containsKey(id)) {
        loadedNodeTypes.putIfAbsent(
            id,
            loadNodeType(id, () -> NodeResolver.inDirectory(Path.of(""), this).resolveType(id)));
      }
      return Optional.ofNullable(loadedNodeTypes.get(id));
    }
    return Optional.ofNullable(nodeFactories.get(id))
        .map(factory -> loadedNodeTypes.computeIfAbsent(id, _ -> loadNodeType(id, factory)));
  }

  public List<ExperimentTemplate> getTemplates() {
    return templates;
  }

  public Optional<ExperimentTemplate> findTemplate(String name) {
    return templates.stream().filter(template -> template.name().equals(name)).findFirst();
  }

  public ModelRegistry getModels() {
    return models;
  }

  public ValueTypeRegistry getValueTypes() {
    return types;
  }

  private static NodeType loadNodeType(String id, Supplier<NodeType> factory) {
    try {
      NodeType type = factory.get();
      if (!type.getId().equals(id)) {
        throw new CuspidException("its spec declares the id " + type.getId());
      }
      return type;
    } catch (RuntimeException | LinkageError e) {
      throw new CuspidException(
          "node " + id + " cannot be loaded: " + ErrorMessages.formatError(e), e);
    }
  }
}
