package cuspid.engine.catalogue;

import cuspid.data.CuspidException;
import cuspid.engine.plugin.PluginManifest;
import cuspid.engine.plugin.RestrictedPackages;
import cuspid.engine.plugin.UnresolvedRequirements;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.eclipse.core.runtime.ContributorFactoryOSGi;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.core.runtime.IExtension;
import org.eclipse.core.runtime.RegistryFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Replaces the framework's plug-ins with a list of jars. The framework copies them into a
 * per-process directory that the launcher creates, so other processes may modify the jars at any
 * time.
 */
final class PluginLoader {
  private static final String LOCATION_PREFIX = "cuspid-plugin:";

  private PluginLoader() {}

  /** Returns a descriptor per jar, in order. Of two conflicting jars, the later is skipped. */
  static List<PluginDescriptor> loadPlugins(List<Path> jars) {
    unloadPlugins();
    List<PluginDescriptor> plugins =
        new ArrayList<>(jars.stream().map(PluginLoader::readDescriptor).toList());
    // Other plug-ins may be wired to a rejected one, so all are reloaded.
    while (!plugins.isEmpty() && !tryLoadAll(plugins)) {
      unloadPlugins();
    }
    return List.copyOf(plugins);
  }

  /** Reads a jar's manifest without loading the bundle. */
  static PluginDescriptor readDescriptor(Path jar) {
    try {
      var manifest = PluginManifest.readFromJar(jar);
      return new PluginDescriptor(
          manifest.getId(), manifest.getVersion(), jar, List.of(), Optional.empty());
    } catch (IOException | CuspidException e) {
      String stem = jar.getFileName().toString().replaceFirst("(?i)\\.jar$", "");
      return new PluginDescriptor(
          stem, "", jar, List.of(), Optional.of(ErrorMessages.formatError(e)));
    }
  }

  static List<Bundle> getBundles() {
    return List.of(getBundleContext().getBundles());
  }

  static boolean isBuiltIn(String id) {
    return getBundles().stream()
        .anyMatch(bundle -> id.equals(bundle.getSymbolicName()) && !isPlugin(bundle));
  }

  /** Loads the plug-ins without an error. Records the first new error and returns false. */
  private static boolean tryLoadAll(List<PluginDescriptor> plugins) {
    Map<Integer, Bundle> installed = new LinkedHashMap<>();
    int index = 0;
    try {
      for (; index < plugins.size(); index++) {
        if (plugins.get(index).error().isEmpty()) {
          installed.put(index, installBundle(plugins.get(index)));
        }
      }
      getFrameworkWiring().resolveBundles(installed.values());
      Map<String, String> owners = new HashMap<>();
      for (Bundle bundle : getBundles()) {
        if (!isPlugin(bundle)) {
          getContributedNames(bundle)
              .forEach(contributedName -> owners.put(contributedName, "Cuspid itself"));
        }
      }
      for (var entry : installed.entrySet()) {
        index = entry.getKey();
        plugins.set(index, validateBundle(plugins.get(index), entry.getValue(), owners));
      }
      return true;
    } catch (IOException | BundleException | CuspidException e) {
      String reason = e instanceof BundleException ? e.getMessage() : ErrorMessages.formatError(e);
      plugins.replaceAll(
          p -> new PluginDescriptor(p.id(), p.version(), p.file(), List.of(), p.error()));
      plugins.set(index, plugins.get(index).withError(String.valueOf(reason)));
      return false;
    }
  }

  private static Bundle installBundle(PluginDescriptor plugin) throws IOException, BundleException {
    if (isBuiltIn(plugin.id())) {
      throw new CuspidException("a built-in bundle already has the id " + plugin.id());
    }
    if (getBundleContext().getBundle(LOCATION_PREFIX + plugin.id()) != null) {
      throw new CuspidException(plugin.file().getFileName() + " duplicates an installed plug-in");
    }
    return getBundleContext()
        .installBundle(LOCATION_PREFIX + plugin.id(), Files.newInputStream(plugin.file()));
  }

  private static PluginDescriptor validateBundle(
      PluginDescriptor plugin, Bundle bundle, Map<String, String> owners) throws IOException {
    if (bundle.getState() == Bundle.INSTALLED) {
      throw new CuspidException(
          UnresolvedRequirements.formatMessage(
              bundle.adapt(BundleRevision.class), getFrameworkWiring()));
    }
    RestrictedPackages.checkWires(bundle);
    if (bundle.getEntry("plugin.xml") != null && getExtensions(bundle).findAny().isEmpty()) {
      checkSyntax(bundle);
    }
    List<String> nodeIds = new ArrayList<>();
    for (String contributedName : getContributedNames(bundle)) {
      String owner = owners.put(contributedName, "the plug-in " + plugin.id());
      if (owner != null) {
        throw new CuspidException(owner + " already has the " + contributedName);
      }
      if (contributedName.startsWith("node ")) {
        nodeIds.add(contributedName.substring("node ".length()));
      }
    }
    return new PluginDescriptor(
        plugin.id(), plugin.version(), plugin.file(), List.copyOf(nodeIds), Optional.empty());
  }

  /** The extension registry only logs why it ignored a plugin.xml, so parse it for the error. */
  private static void checkSyntax(Bundle bundle) throws IOException {
    try (InputStream in = bundle.getEntry("plugin.xml").openStream()) {
      var parsers = SAXParserFactory.newDefaultInstance();
      parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      parsers.newSAXParser().parse(in, new DefaultHandler());
    } catch (SAXException | ParserConfigurationException e) {
      String line =
          e instanceof SAXParseException parseError ? ", line " + parseError.getLineNumber() : "";
      throw new CuspidException("plugin.xml" + line + ": " + e.getMessage(), e);
    }
  }

  /** Returns the names that a bundle contributes, such as "node yolo.locate". */
  private static List<String> getContributedNames(Bundle bundle) {
    return getExtensions(bundle)
        .filter(extension -> extension.getExtensionPointUniqueIdentifier().startsWith("cuspid.api"))
        .flatMap(extension -> Stream.of(extension.getConfigurationElements()))
        .flatMap(PluginLoader::getContributedName)
        .toList();
  }

  private static Stream<String> getContributedName(IConfigurationElement element) {
    String kind =
        switch (element.getName()) {
          case "shortcut" -> "command";
          case "subgraph" -> "node";
          default -> element.getName();
        };
    return Stream.ofNullable(element.getAttribute(kind.equals("node") ? "id" : "name"))
        .map(name -> kind + " " + name);
  }

  private static Stream<IExtension> getExtensions(Bundle bundle) {
    return Stream.of(
        RegistryFactory.getRegistry()
            .getExtensions(ContributorFactoryOSGi.createContributor(bundle)));
  }

  private static void unloadPlugins() {
    List<Bundle> uninstalledBundles = new ArrayList<>();
    for (Bundle bundle : getBundles()) {
      if (isPlugin(bundle)) {
        try {
          bundle.uninstall();
        } catch (BundleException e) {
          throw new CuspidException(
              bundle.getSymbolicName() + " cannot be uninstalled: " + e.getMessage(), e);
        }
        uninstalledBundles.add(bundle);
      }
    }
    if (!uninstalledBundles.isEmpty()) {
      var refreshed = new CompletableFuture<>();
      getFrameworkWiring().refreshBundles(uninstalledBundles, refreshed::complete);
      refreshed.join();
    }
  }

  private static boolean isPlugin(Bundle bundle) {
    return bundle.getLocation().startsWith(LOCATION_PREFIX);
  }

  private static FrameworkWiring getFrameworkWiring() {
    return getBundleContext().getBundle(Constants.SYSTEM_BUNDLE_ID).adapt(FrameworkWiring.class);
  }

  /** The engine's bundle is never started, so it has no BundleContext of its own. */
  private static BundleContext getBundleContext() {
    return Objects.requireNonNull(
        FrameworkUtil.getBundle(RegistryFactory.class).getBundleContext());
  }
}
