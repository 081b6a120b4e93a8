package cuspid.engine.plugin;

import cuspid.data.CuspidException;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import javax.tools.JavaCompiler;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;

/**
 * Builds a plug-in's jar from its directory, using only the JDK's compiler and the running bundles.
 */
public final class PluginCompiler {
  /** Copied into the jar unchanged, in addition to the resources under src. */
  private static final List<String> COPIED_PATHS =
      List.of("plugin.xml", "lib", "models", "subgraphs", "templates");

  private static final List<String> COMPILER_OPTIONS =
      List.of("-g", "-proc:none", "-Xmaxerrs", "10");
  private static final Pattern PACKAGE_PATTERN = Pattern.compile("([a-z]\\w*(?:/\\w+){0,20})/");

  private final Path directory;
  private final Set<String> referencedPackages = new TreeSet<>();
  private final Set<String> containedPackages = new HashSet<>();

  private PluginCompiler(Path directory) {
    this.directory = directory;
  }

  /** Returns the jar, which is in {@code temporaryDirectory}. {@code directory} is not modified. */
  public static Path buildJar(Path directory, Path temporaryDirectory, List<Bundle> runningBundles)
      throws IOException {
    var manifest = PluginManifest.readFromDirectory(directory);
    List<Bundle> otherBundles =
        runningBundles.stream()
            .filter(bundle -> !manifest.getId().equals(bundle.getSymbolicName()))
            .toList();
    Path classes = Files.createDirectories(temporaryDirectory.resolve("classes"));
    new PluginCompiler(directory).compileSources(manifest, otherBundles, classes);

    Map<String, Path> entries = new TreeMap<>();
    collectEntries(directory.resolve("src"), directory.resolve("src"), entries);
    entries.keySet().removeIf(name -> name.endsWith(".java"));
    collectEntries(classes, classes, entries);
    for (String name : COPIED_PATHS) {
      collectEntries(directory, directory.resolve(name), entries);
    }
    Path jar = temporaryDirectory.resolve("plugin.jar");
    try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest.manifest())) {
      for (var entry : entries.entrySet()) {
        out.putNextEntry(new JarEntry(entry.getKey()));
        Files.copy(entry.getValue(), out);
      }
    }
    return jar;
  }

  /** Compiles the classes, and derives the remaining manifest headers from them. */
  private void compileSources(PluginManifest manifest, List<Bundle> bundles, Path classes)
      throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      throw new CuspidException(
          "the Java in "
              + System.getProperty("java.home")
              + " has no compiler: set JAVA_HOME to a JDK 25, or install the plug-in's jar");
    }
    List<Path> libraries = listFiles(directory.resolve("lib"), ".jar");
    List<Path> sources = listFiles(directory.resolve("src"), ".java");
    var fileManager = javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
    try (var exports = new BundleExportFileManager(fileManager, bundles)) {
      fileManager.setLocationFromPaths(StandardLocation.CLASS_PATH, libraries);
      fileManager.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
      var diagnostics = new StringWriter();
      var units = fileManager.getJavaFileObjectsFromPaths(sources);
      if (!sources.isEmpty()
          && !javac.getTask(diagnostics, exports, null, COMPILER_OPTIONS, null, units).call()) {
        throw new CuspidException(
            directory + " does not compile:\n" + diagnostics.toString().strip());
      }
      List<String> classPath = new ArrayList<>(List.of("."));
      scanClasses(classes);
      for (Path library : libraries) {
        classPath.add('"' + getEntryName(directory, library) + '"');
        try (var jar = FileSystems.newFileSystem(library)) {
          scanClasses(jar.getPath("/"));
        }
      }
      Attributes headers = manifest.manifest().getMainAttributes();
      headers.putValue("Manifest-Version", "1.0");
      headers.putValue(Constants.BUNDLE_MANIFESTVERSION, "2");
      headers.putValue(Constants.BUNDLE_CLASSPATH, String.join(",", classPath));
      String imports = computeImports(manifest.getHeader(Constants.IMPORT_PACKAGE), exports);
      if (!imports.isEmpty()) {
        headers.putValue(Constants.IMPORT_PACKAGE, imports);
      }
    }
  }

  /** A missing import would fail only at run time, so the referenced packages are added. */
  private String computeImports(String declaredImports, BundleExportFileManager exports) {
    referencedPackages.removeAll(containedPackages);
    List.of(declaredImports.split("[\\s,;]+")).forEach(referencedPackages::remove);
    List<String> clauses =
        new ArrayList<>(declaredImports.isEmpty() ? List.of() : List.of(declaredImports));
    referencedPackages.forEach(name -> exports.findImportClause(name).ifPresent(clauses::add));
    return String.join(",", clauses);
  }

  /** Records the packages that the classes under {@code root} belong to and reference. */
  private void scanClasses(Path root) throws IOException {
    for (Path file : listFiles(root, ".class")) {
      containedPackages.add(getEntryName(root, file.resolve("..").normalize()).replace('/', '.'));
      for (PoolEntry constant : ClassFile.of().parse(file).constantPool()) {
        if (constant instanceof Utf8Entry text) {
          PACKAGE_PATTERN
              .matcher(text)
              .results()
              .forEach(m -> referencedPackages.add(m.group(1).replace('/', '.')));
        }
      }
    }
  }

  private static void collectEntries(Path root, Path start, Map<String, Path> entries)
      throws IOException {
    listFiles(start, "").forEach(file -> entries.put(getEntryName(root, file), file));
  }

  private static String getEntryName(Path root, Path file) {
    return root.relativize(file).toString().replace('\\', '/');
  }

  private static List<Path> listFiles(Path start, String suffix) throws IOException {
    if (!Files.exists(start)) {
      return List.of();
    }
    try (var paths = Files.walk(start, FileVisitOption.FOLLOW_LINKS)) {
      return paths
          .filter(file -> Files.isRegularFile(file) && file.toString().endsWith(suffix))
          .filter(file -> !file.getFileName().toString().startsWith("."))
          .sorted()
          .toList();
    }
  }
}
