package cuspid.engine.catalogue;

import cuspid.api.Codec;
import cuspid.api.Home;
import cuspid.api.ModelImporter;
import cuspid.api.Node;
import cuspid.data.CuspidException;
import cuspid.io.ModelFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.core.runtime.ContributorFactoryOSGi;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.core.runtime.RegistryFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;

/** Reads what the bundles contribute to the extension points of {@code cuspid.api}. */
public final class InstalledExtensions {
  private InstalledExtensions() {}

  /**
   * A command that a bundle implements in Java.
   *
   * @param factory creates an object with picocli's annotations
   */
  public record CommandExtension(String name, String summary, Supplier<Object> factory) {}

  public static ExtensionCatalogue createCatalogue() {
    var hasher = new BundleCodeHasher();
    Map<String, Supplier<NodeType>> nodes = new HashMap<>();
    for (IConfigurationElement node : getElements("nodes", "node")) {
      var origin = createOrigin(node, hasher);
      nodes.put(getAttribute(node, "id"), () -> NodeType.of(createNode(node), origin));
    }
    Map<String, InstalledSubgraph> subgraphs = new HashMap<>();
    for (IConfigurationElement subgraph : getElements("nodes", "subgraph")) {
      subgraphs.put(
          getAttribute(subgraph, "id"),
          new InstalledSubgraph(createOrigin(subgraph, hasher), () -> readYaml(subgraph)));
    }
    Map<String, ModelFiles.ModelFileSource> models = new HashMap<>();
    for (IConfigurationElement model : getElements("models", "model")) {
      models.put(
          getAttribute(model, "name"),
          file -> openEntry(model, getAttribute(model, "folder") + "/" + file));
    }
    Map<String, String> upgradeSteps = new HashMap<>();
    for (IConfigurationElement retired : getElements("models", "retired")) {
      upgradeSteps.put(getAttribute(retired, "name"), getAttribute(retired, "upgrade"));
    }
    List<ExperimentTemplate> templates =
        getElements("templates", "template").stream()
            .map(template ->
                new ExperimentTemplate(
                    getAttribute(template, "name"),
                    getAttribute(template, "summary"),
                    () -> readYaml(template)))
            .sorted(Comparator.comparing(ExperimentTemplate::name))
            .toList();
    return new ExtensionCatalogue(
            nodes,
            templates,
            new ModelRegistry(models, upgradeSteps, Home.getDirectory().resolve("models")),
            new BundleTypes())
        .withSubgraphs(subgraphs);
  }

  private static BundleOrigin createOrigin(IConfigurationElement element, BundleCodeHasher hasher) {
    Bundle bundle = getBundle(element);
    return new BundleOrigin(
        bundle.getSymbolicName(), bundle.getVersion().toString(), () -> hasher.computeHash(bundle));
  }

  public static List<CommandExtension> getCommands() {
    return getElements("commands", "command").stream()
        .map(command ->
            new CommandExtension(
                getAttribute(command, "name"),
                getAttribute(command, "summary"),
                () -> createExtension(command, "class")))
        .toList();
  }

  /** Returns the checks of {@code cuspid doctor} by name. Each returns its result or throws. */
  public static Map<String, Callable<?>> getDoctorChecks() {
    Map<String, Callable<?>> checks = new TreeMap<>();
    for (IConfigurationElement check : getElements("checks", "check")) {
      checks.put(
          getAttribute(check, "name"),
          () -> ((Callable<?>) createExtension(check, "class")).call());
    }
    return checks;
  }

  /** Returns the importers of {@code cuspid models add}, by the description of their format. */
  public static Map<String, ModelImporter> getModelImporters() {
    Map<String, ModelImporter> importers = new TreeMap<>();
    for (IConfigurationElement importer : getElements("importers", "importer")) {
      importers.put(
          getAttribute(importer, "format"), (ModelImporter) createExtension(importer, "class"));
    }
    return importers;
  }

  public static List<ShortcutSpec> getShortcuts() {
    return getElements("commands", "shortcut").stream()
        .map(shortcut ->
            new ShortcutSpec(
                getAttribute(shortcut, "name"),
                getAttribute(shortcut, "summary"),
                getAttribute(shortcut, "template"),
                getAttribute(shortcut, "out"),
                getAttribute(shortcut, "prints"),
                Arrays.stream(shortcut.getChildren())
                    .map(InstalledExtensions::readParameter)
                    .toList()))
        .toList();
  }

  /** Returns the product version, without the qualifier. */
  public static String getVersion() {
    Bundle engine = FrameworkUtil.getBundle(InstalledExtensions.class);
    if (engine == null) {
      return "unpackaged";
    }
    var version = engine.getVersion();
    return version.getMajor() + "." + version.getMinor() + "." + version.getMicro();
  }

  private static Node<?> createNode(IConfigurationElement element) {
    if (createExtension(element, "class") instanceof Node<?> node) {
      return node;
    }
    throw new CuspidException(getAttribute(element, "class") + " does not implement Node");
  }

  private static ShortcutSpec.ShortcutParameter readParameter(IConfigurationElement parameter) {
    String required = getAttribute(parameter, "required");
    return new ShortcutSpec.ShortcutParameter(
        getAttribute(parameter, "name"),
        getAttribute(parameter, "label"),
        getAttribute(parameter, "help"),
        Boolean.parseBoolean(getAttribute(parameter, "many")),
        required.isEmpty()
            ? parameter.getName().equals("argument")
            : Boolean.parseBoolean(required),
        getAttributeList(parameter, "sets"),
        getAttribute(parameter, "copies"),
        Boolean.parseBoolean(getAttribute(parameter, "named")),
        getAttribute(parameter, "template"),
        new ShortcutSpec.OptionConstraints(
            getAttributeList(parameter, "brings"),
            getAttributeList(parameter, "needs"),
            getAttributeList(parameter, "excludes")));
  }

  private static List<String> getAttributeList(IConfigurationElement element, String attribute) {
    return Stream.of(getAttribute(element, attribute).split(" "))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private static List<IConfigurationElement> getElements(
      String extensionPoint, String elementName) {
    PluginManager.loadPlugins();
    return Stream.of(
            RegistryFactory.getRegistry().getConfigurationElementsFor("cuspid.api", extensionPoint))
        .filter(element -> element.getName().equals(elementName))
        .toList();
  }

  private static String getAttribute(IConfigurationElement element, String attribute) {
    return Objects.toString(element.getAttribute(attribute), "");
  }

  private static Bundle getBundle(IConfigurationElement element) {
    return ContributorFactoryOSGi.resolve(element.getContributor());
  }

  private static Object createExtension(IConfigurationElement element, String attribute) {
    try {
      return element.createExecutableExtension(attribute);
    } catch (CoreException e) {
      throw new CuspidException(e.getMessage() + " " + Objects.toString(e.getCause(), ""), e);
    }
  }

  private static InputStream openEntry(IConfigurationElement element, String path)
      throws IOException {
    URL entry = getBundle(element).getEntry(path);
    if (entry == null) {
      throw new NoSuchFileException(element.getContributor().getName() + "/" + path);
    }
    return entry.openStream();
  }

  private static String readYaml(IConfigurationElement element) {
    try (InputStream in = openEntry(element, getAttribute(element, "file"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Names a class as BUNDLE/CLASS, because the engine's class loader cannot load plug-in classes.
   */
  private static final class BundleTypes implements ExtensionCatalogue.ValueTypeRegistry {
    @Override
    public String getTypeName(Class<?> type) {
      Bundle bundle = FrameworkUtil.getBundle(type);
      return (bundle == null ? "" : bundle.getSymbolicName() + "/") + type.getName();
    }

    @Override
    public Class<?> loadType(String name) throws ClassNotFoundException {
      int slashIndex = name.indexOf('/');
      if (slashIndex < 0) {
        return ExtensionCatalogue.ValueTypeRegistry.super.loadType(name);
      }
      Bundle registry = FrameworkUtil.getBundle(RegistryFactory.class);
      for (Bundle bundle : registry.getBundleContext().getBundles()) {
        if (name.substring(0, slashIndex).equals(bundle.getSymbolicName())) {
          return bundle.loadClass(name.substring(slashIndex + 1));
        }
      }
      throw new ClassNotFoundException(name);
    }

    @Override
    public Optional<Codec<?>> findCodec(Class<?> type) {
      return getElements("types", "type").stream()
          .filter(element -> getAttribute(element, "class").equals(type.getName()))
          .findFirst()
          .map(element -> (Codec<?>) createExtension(element, "codec"));
    }
  }
}
