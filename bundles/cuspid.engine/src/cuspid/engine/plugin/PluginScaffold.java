package cuspid.engine.plugin;

import cuspid.data.CuspidException;
import cuspid.io.AtomicFiles;
import cuspid.io.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/** Generates a new plug-in from the templates in this bundle's {@code scaffold} directory. */
public final class PluginScaffold {
  private PluginScaffold() {}

  public static void writeSources(String id, Path directory) throws IOException {
    // A directory that contains only .git counts as empty.
    if (Files.exists(directory) && !InputFiles.listVisibleEntries(directory).isEmpty()) {
      throw new CuspidException(directory + " is not empty: specify a new directory");
    }
    String packageName = toPackageName(id);
    String packagePath = "/" + packageName.replace('.', '/') + "/";
    Path repository = Path.of(System.getProperty("cuspid.product", ""), "maven");
    Map<String, String> targetDirectories =
        Map.of(
            "MANIFEST.MF", "META-INF/",
            "plugin.xml", "",
            "Segmenter.java", "src" + packagePath,
            "SegmenterTest.java", "src_test" + packagePath,
            "pom.xml", "",
            "example.yaml", "");
    for (var file : targetDirectories.entrySet()) {
      String text =
          readTemplate(file.getKey())
              .replace("@ID@", id)
              .replace("@PACKAGE@", packageName)
              .replace("@REPOSITORY@", repository.toUri().toASCIIString().replace("&", "%26"));
      AtomicFiles.writeAtomically(
          directory.resolve(file.getValue() + file.getKey()),
          out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
    }
  }

  /** An id may contain what a package name cannot: hyphens, a leading digit, a keyword. */
  static String toPackageName(String id) {
    return Stream.of(id.toLowerCase(Locale.ROOT).replace('-', '_').split("\\."))
        .map(segment ->
            SourceVersion.isName(segment) && !segment.equals("java") ? segment : "_" + segment)
        .collect(Collectors.joining("."));
  }

  private static String readTemplate(String name) throws IOException {
    try (InputStream in = PluginScaffold.class.getResourceAsStream("/scaffold/" + name + ".txt")) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
