import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Post-processes the products that p2 installed: {@code FinishProduct PRODUCTS CHECKOUT}. */
final class FinishProduct {
  private FinishProduct() {}

  public static void main(String[] arguments) throws IOException {
    Path checkout = Path.of(arguments[1]);
    try (var found = Files.find(Path.of(arguments[0]), 7, (path, _) -> path.endsWith("plugins"))) {
      for (Path plugins : found.toList()) {
        Path product = plugins.getParent();
        SplitConfiguration.split(product, checkout);
        MavenRepository.write(product, checkout);
        writeStartJar(product);
        unsign(plugins);
      }
    }
  }

  /** Returns a bundle's jar, whose file name contains the build timestamp. */
  static Path jar(Path product, String bundle) throws IOException {
    try (var jars = Files.list(product.resolve("plugins"))) {
      return jars.filter(jar -> jar.getFileName().toString().startsWith(bundle + "_"))
          .max(Path::compareTo)
          .orElseThrow(() -> new IOException("the product has no bundle " + bundle));
    }
  }

  /**
   * The JVM verifies a signed jar at every start, and excludes its classes from the AOT cache. The
   * p2 repository keeps the signed jars.
   */
  private static void unsign(Path plugins) throws IOException {
    try (var jars = Files.newDirectoryStream(plugins, "*.jar")) {
      for (Path jar : jars) {
        try (var content = FileSystems.newFileSystem(jar);
            var signatures = Files.newDirectoryStream(content.getPath("META-INF"), "*.{SF,RSA}")) {
          for (Path signature : signatures) {
            Files.delete(signature);
          }
        }
      }
    }
  }

  /**
   * The jar contains only a manifest, so that the scripts need not know the launchers' versions.
   */
  private static void writeStartJar(Path product) throws IOException {
    var manifest = new Manifest();
    var headers = manifest.getMainAttributes();
    headers.putValue("Manifest-Version", "1.0");
    headers.putValue("Main-Class", "cuspid.launcher.Launcher");
    headers.putValue(
        "Class-Path",
        "plugins/%s plugins/%s"
            .formatted(
                jar(product, "cuspid.launcher").getFileName(),
                jar(product, "org.eclipse.equinox.launcher").getFileName()));
    new JarOutputStream(Files.newOutputStream(product.resolve("cuspid.jar")), manifest).close();
  }
}
