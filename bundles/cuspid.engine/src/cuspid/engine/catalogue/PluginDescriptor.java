package cuspid.engine.catalogue;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A jar in the user's plug-in directory.
 *
 * @param id its bundle's symbolic name, or the file's stem if the manifest is unreadable
 * @param nodeIds the nodes and subgraphs that it contributes
 * @param error why it cannot be loaded
 */
public record PluginDescriptor(
    String id, String version, Path file, List<String> nodeIds, Optional<String> error) {

  PluginDescriptor withError(String message) {
    return new PluginDescriptor(id, version, file, nodeIds, Optional.of(message));
  }
}
