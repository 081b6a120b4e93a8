import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/**
 * Writes the API, the test kit and the libraries into the product as a Maven repository, so that a
 * plug-in builds against exactly the installed Cuspid version.
 */
final class MavenRepository {
  private static final List<String> BUNDLES =
      List.of(
          "data",
          "api",
          "testkit",
          "geometry",
          "stats",
          "dental",
          "io",
          "render",
          "findings",
          "dataset",
          "nn",
          "inference",
          "networks");

  private MavenRepository() {}

  static void write(Path product, Path checkout) throws IOException {
    String version = find(checkout.resolve("pom.xml"), "cuspid.root");
    String math = find(checkout.resolve("targets/cuspid.target"), "commons-math3");
    for (String name : BUNDLES) {
      String id = "cuspid." + name;
      Path jar = FinishProduct.jar(product, id);
      String imports;
      try (var file = new JarFile(jar.toFile())) {
        imports = file.getManifest().getMainAttributes().getValue("Import-Package");
      }
      var dependencies = new StringBuilder();
      for (String other : BUNDLES) {
        if (!other.equals(name) && imports.contains("cuspid." + other)) {
          dependencies.append(dependency("cuspid", "cuspid." + other, version));
        }
      }
      if (imports.contains("org.apache.commons.math3")) {
        dependencies.append(dependency("org.apache.commons", "commons-math3", math));
      }
      Path folder = Files.createDirectories(product.resolve("maven/cuspid/" + id + "/" + version));
      // Maven keeps a cached snapshot indefinitely unless a newer one has a later timestamp.
      String time = jar.getFileName().toString().replaceAll(".*(\\d{8})(\\d{4})\\.jar", "$1.$200");
      String stem = id + "-" + version.replace("SNAPSHOT", time + "-1");
      sum(Files.writeString(folder.resolve("maven-metadata.xml"), metadata(id, version, time)));
      sum(Files.copy(jar, folder.resolve(stem + ".jar"), StandardCopyOption.REPLACE_EXISTING));
      sum(Files.writeString(folder.resolve(stem + ".pom"), pom(id, version, dependencies)));
      Path sources = checkout.resolve("bundles/" + id + "/src");
      sum(DocumentationJars.writeSources(sources, folder.resolve(stem + "-sources.jar")));
      sum(DocumentationJars.writeJavadoc(sources, product, folder.resolve(stem + "-javadoc.jar")));
    }
  }

  /** Returns the version that follows the id {@code artifact} in {@code file}. */
  private static String find(Path file, String artifact) throws IOException {
    var pinned = Pattern.compile(artifact + "</artifactId>\\s*<version>([^<]+)");
    return pinned.matcher(Files.readString(file)).results().findFirst().orElseThrow().group(1);
  }

  private static String pom(String id, String version, CharSequence dependencies) {
    return """
    <?xml version="1.0" encoding="UTF-8"?>
    <project xmlns="http://maven.apache.org/POM/4.0.0">
      <modelVersion>4.0.0</modelVersion>
      %s
      <licenses><license><name>EPL-2.0</name></license></licenses>
      <dependencies>
    %s  </dependencies>
    </project>
    """
        .formatted(coordinates("cuspid", id, version), dependencies);
  }

  private static String metadata(String id, String version, String time) {
    return """
    <metadata>
      %s
      <versioning>
        <snapshot><timestamp>%s</timestamp><buildNumber>1</buildNumber></snapshot>
        <lastUpdated>%s</lastUpdated>
      </versioning>
    </metadata>
    """
        .formatted(coordinates("cuspid", id, version), time, time.replace(".", ""));
  }

  private static String dependency(String group, String id, String version) {
    return "    <dependency>" + coordinates(group, id, version) + "</dependency>\n";
  }

  private static String coordinates(String group, String id, String version) {
    return "<groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>"
        .formatted(group, id, version);
  }

  /** Maven warns about files without a checksum. */
  private static void sum(Path file) throws IOException {
    try {
      byte[] sum = MessageDigest.getInstance("SHA-1").digest(Files.readAllBytes(file));
      Files.writeString(Path.of(file + ".sha1"), HexFormat.of().formatHex(sum));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
