package cuspid.engine.catalogue;

import cuspid.api.Home;
import cuspid.data.CuspidException;
import cuspid.engine.plugin.PluginCompiler;
import cuspid.engine.plugin.PluginManifest;
import cuspid.engine.plugin.PluginScaffold;
import cuspid.engine.store.DirectoryOperations;
import cuspid.io.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Manages the user's plug-ins. Installing and removing take effect immediately and invalidate every
 * {@link ExtensionCatalogue}: call {@link InstalledExtensions#createCatalogue} again, and do
 * neither during a run.
 */
public final class PluginManager {
  private static @Nullable List<PluginDescriptor> loadedPlugins;

  private PluginManager() {}

  /** Returns the plug-in directory, which may not exist yet. */
  public static Path getDirectory() {
    return Home.getDirectory().resolve("plugins");
  }

  /**
   * Lists all plug-ins. Every node is loaded, so errors that only occur on use are reported too.
   */
  public static synchronized List<PluginDescriptor> listPlugins() {
    return loadPlugins().stream().map(PluginManager::validateNodes).toList();
  }

  /** Lists the plug-ins that failed to load. Runs no plug-in code. */
  public static List<PluginDescriptor> listSkippedPlugins() {
    return loadPlugins().stream().filter(plugin -> plugin.error().isPresent()).toList();
  }

  /** Writes the sources of a new plug-in into an empty or nonexistent directory. */
  public static void createPlugin(String id, Path directory) throws IOException {
    PluginManifest.validateId(id);
    boolean isInstalled = loadPlugins().stream().anyMatch(plugin -> plugin.id().equals(id));
    if (PluginLoader.isBuiltIn(id)
        || !isInstalled && InstalledExtensions.createCatalogue().getNodeIds().contains(id)) {
      throw new CuspidException(id + " is taken: choose another id, such as mylab.segment");
    }
    PluginScaffold.writeSources(id, directory);
  }

  /**
   * Installs a jar, or compiles a source directory, replacing any plug-in with the same id. A
   * plug-in that fails to load is rejected, and nothing changes.
   */
  public static synchronized PluginDescriptor installPlugin(Path jarOrDirectory)
      throws IOException {
    if (!Files.exists(jarOrDirectory)) {
      throw new NoSuchFileException(jarOrDirectory.toString());
    }
    loadPlugins();
    Path temporaryDirectory = Files.createTempDirectory("cuspid-plugin");
    try {
      Path jar = jarOrDirectory;
      if (Files.isDirectory(jarOrDirectory)) {
        jar =
            PluginCompiler.buildJar(jarOrDirectory, temporaryDirectory, PluginLoader.getBundles());
      }
      return installJar(jar, jarOrDirectory);
    } finally {
      DirectoryOperations.deleteRecursively(temporaryDirectory);
    }
  }

  public static synchronized void removePlugin(String id) throws IOException {
    List<PluginDescriptor> descriptors =
        listJars().stream().map(PluginLoader::readDescriptor).toList();
    List<PluginDescriptor> matches =
        descriptors.stream().filter(plugin -> plugin.id().equals(id)).toList();
    if (matches.isEmpty()) {
      throw new CuspidException(
          "there is no plug-in "
              + id
              + " in "
              + getDirectory()
              + ". `cuspid plugin list` lists the installed ones");
    }
    for (PluginDescriptor plugin : matches) {
      Files.delete(plugin.file());
    }
    reloadPlugins();
  }

  /** Loads the directory's plug-ins into the framework on the first call. */
  static synchronized List<PluginDescriptor> loadPlugins() {
    return loadedPlugins == null ? reloadPlugins() : loadedPlugins;
  }

  private static List<PluginDescriptor> reloadPlugins() {
    try {
      loadedPlugins = PluginLoader.loadPlugins(listJars());
    } catch (IOException e) {
      loadedPlugins =
          List.of(
              new PluginDescriptor(
                  "all", "", getDirectory(), List.of(), Optional.of(ErrorMessages.formatError(e))));
    }
    return loadedPlugins;
  }

  private static PluginDescriptor installJar(Path jar, Path source) throws IOException {
    String id = PluginLoader.readDescriptor(jar).id();
    List<Path> retainedJars = new ArrayList<>(listJars());
    List<Path> replacedJars =
        retainedJars.stream()
            .filter(file -> PluginLoader.readDescriptor(file).id().equals(id))
            .toList();
    retainedJars.removeAll(replacedJars);
    Path target = getDirectory().resolve(id + ".jar");
    if (retainedJars.contains(target)) {
      throw new CuspidException(target + " is another plug-in: rename it first");
    }
    // Loaded last, so that a conflict is attributed to the new jar.
    retainedJars.add(jar);
    try {
      loadedPlugins = PluginLoader.loadPlugins(retainedJars);
      PluginDescriptor plugin = validateNodes(loadedPlugins.getLast());
      if (plugin.error().isPresent()) {
        throw new CuspidException(source + " was not installed: " + plugin.error().get());
      }
      AtomicFiles.writeAtomically(target, out -> Files.copy(jar, out));
      for (Path replacedJar : replacedJars) {
        if (!Files.isSameFile(replacedJar, target)) {
          Files.delete(replacedJar);
        }
      }
      return new PluginDescriptor(id, plugin.version(), target, plugin.nodeIds(), Optional.empty());
    } finally {
      reloadPlugins();
    }
  }

  private static PluginDescriptor validateNodes(PluginDescriptor plugin) {
    try {
      plugin.nodeIds().forEach(InstalledExtensions.createCatalogue()::findNode);
      return plugin;
    } catch (CuspidException e) {
      return plugin.withError(ErrorMessages.formatError(e));
    }
  }

  private static List<Path> listJars() throws IOException {
    return DirectoryOperations.listEntries(getDirectory()).stream()
        .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
        .filter(file -> !file.getFileName().toString().startsWith("."))
        .toList();
  }
}
