import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Creates a separate configuration for the workbench, and removes the UI bundles from the
 * command-line configuration. Every listed bundle adds to Equinox's startup time, even if unused.
 */
final class SplitConfiguration {
  private static final String BUNDLES = "org.eclipse.equinox.simpleconfigurator/bundles.info";
  private static final List<String> OUTSIDE_OSGI =
      List.of("cuspid.launcher", "cuspid.testkit", "org.eclipse.equinox.launcher");

  private SplitConfiguration() {}

  static void split(Path product, Path checkout) throws IOException {
    String feature = Files.readString(checkout.resolve("features/cuspid.ui.feature/feature.xml"));
    Path commands = product.resolve("configuration");
    Path window = product.resolve("workbench");
    List<String> all =
        Files.readAllLines(commands.resolve(BUNDLES)).stream()
            .filter(line -> !OUTSIDE_OSGI.contains(name(line)))
            .toList();
    List<String> kept =
        all.stream().filter(line -> !feature.contains("id=\"" + name(line) + '"')).toList();
    // After an incremental build that installed nothing, the list is already split.
    if (kept.size() < all.size()) {
      Files.createDirectories(window.resolve(BUNDLES).getParent());
      Files.write(window.resolve("config.ini"), Files.readAllBytes(commands.resolve("config.ini")));
      Files.write(window.resolve(BUNDLES), all);
      Files.write(commands.resolve(BUNDLES), kept);
    }
  }

  private static String name(String line) {
    return line.split(",", 2)[0];
  }
}
