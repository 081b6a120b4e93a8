import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import javax.tools.DocumentationTool;

/** Writes the sources jar and the Javadoc jar of a bundle. */
final class DocumentationJars {
  private DocumentationJars() {}

  static Path writeSources(Path sourceDirectory, Path jar) throws IOException {
    String[] arguments = {
      "--create", "--file", jar.toString(), "-C", sourceDirectory.toString(), "."
    };
    if (ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments) != 0) {
      throw new IOException("Cannot write " + jar);
    }
    return jar;
  }

  static Path writeJavadoc(Path sourceDirectory, Path product, Path jar) throws IOException {
    Files.deleteIfExists(jar);
    DocumentationTool javadoc = javax.tools.ToolProvider.getSystemDocumentationTool();
    List<String> options =
        List.of(
            "-quiet",
            "-Xdoclint:none",
            "-notimestamp",
            "--no-fonts",
            "-subpackages",
            "cuspid",
            "--source-path",
            sourceDirectory.toString(),
            "--class-path",
            System.getProperty("java.class.path") + File.pathSeparator + getClassPath(product));
    try (var content = FileSystems.newFileSystem(jar, Map.of("create", true));
        var fileManager = javadoc.getStandardFileManager(null, null, null)) {
      fileManager.setLocationFromPaths(
          DocumentationTool.Location.DOCUMENTATION_OUTPUT, List.of(content.getPath("/")));
      if (!javadoc.getTask(null, fileManager, null, null, options, null).call()) {
        throw new IOException("Javadoc failed on " + sourceDirectory);
      }
    }
    return jar;
  }

  private static String getClassPath(Path product) throws IOException {
    try (var files = Files.walk(product.resolve("plugins"), 2)) {
      return files
          .map(Path::toString)
          .filter(file -> file.endsWith(".jar"))
          .collect(Collectors.joining(File.pathSeparator));
    }
  }
}
