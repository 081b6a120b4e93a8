package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Enforces the layers of docs/architecture.md. OSGi restricts a bundle to the imports in its
 * manifest.
 */
class BundleLayeringTest {
  /** A bundle imports only from earlier layers. Bundles not listed here are method bundles. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("codecs", "djl", "jhdf", "launcher"),
          List.of("data"),
          List.of("api"),
          List.of("geometry", "stats", "testkit"),
          List.of("io", "render", "dental", "findings"),
          List.of("dataset", "nn"),
          List.of("inference", "synthesis"),
          List.of("networks"),
          List.of("model"),
          List.of("engine", "studies"),
          List.of("cli", "ui"),
          List.of("ui.viewer"));

  private static final Pattern CLAUSE_NAME = Pattern.compile("(?:^|,)\\s*([a-z][\\w.]*)");

  static List<String> listBundles() throws IOException {
    try (var directories = Files.list(ProductRunner.ROOT.resolve("bundles"))) {
      return directories
          .filter(directory -> Files.exists(directory.resolve("META-INF/MANIFEST.MF")))
          .map(directory -> directory.getFileName().toString().substring("cuspid.".length()))
          .sorted()
          .toList();
    }
  }

  static boolean isMethodBundle(String bundle) {
    return getLayerIndex(bundle) < 0;
  }

  @Test
  void bundlesImportOnlyFromEarlierLayers() throws IOException {
    List<String> bundles = listBundles();
    List<String> violations = new ArrayList<>();
    int checkedCount = 0;
    for (String bundle : bundles) {
      for (String name : readImports(bundle)) {
        String owner =
            bundles.stream()
                .filter(other -> (name + ".").startsWith("cuspid." + other + "."))
                .max(Comparator.comparingInt(String::length))
                .orElse(bundle);
        int layerLimit = isMethodBundle(bundle) ? getLayerIndex("model") : getLayerIndex(bundle);
        boolean isAllowed =
            owner.equals(bundle) || !isMethodBundle(owner) && getLayerIndex(owner) < layerLimit;
        boolean isDjl = owner.equals("djl") || name.startsWith("ai.");
        if (!isAllowed || isDjl && !List.of("djl", "nn").contains(bundle)) {
          violations.add(bundle + " imports " + name);
        }
        checkedCount++;
      }
    }
    assertEquals(List.of(), violations);
    assertTrue(checkedCount > bundles.size());
  }

  private static int getLayerIndex(String bundle) {
    return LAYERS.stream()
        .filter(layer -> layer.contains(bundle))
        .mapToInt(LAYERS::indexOf)
        .max()
        .orElse(-1);
  }

  private static List<String> readImports(String bundle) throws IOException {
    Path file = ProductRunner.ROOT.resolve("bundles/cuspid." + bundle + "/META-INF/MANIFEST.MF");
    List<String> names = new ArrayList<>();
    try (var in = Files.newInputStream(file)) {
      var headers = new Manifest(in).getMainAttributes();
      for (String header : List.of("Import-Package", "Require-Bundle", "DynamicImport-Package")) {
        String clauses = Objects.toString(headers.getValue(header), "");
        CLAUSE_NAME.matcher(clauses).results().forEach(match -> names.add(match.group(1)));
      }
    }
    return names;
  }
}
