package cuspid.engine.plugin;

import cuspid.data.CuspidException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.osgi.framework.Constants;

/** The validated manifest of a plug-in. */
public record PluginManifest(Manifest manifest) {
  private static final Pattern ID_PATTERN =
      Pattern.compile("[A-Za-z][\\w-]{0,40}(\\.[\\w-]{1,40}){0,8}");

  public PluginManifest {
    var headers = manifest.getMainAttributes();
    if (headers.getValue(Constants.BUNDLE_SYMBOLICNAME) == null) {
      throw new CuspidException("not a plug-in: the manifest has no Bundle-SymbolicName");
    }
    if (headers.getValue(Constants.FRAGMENT_HOST) != null) {
      throw new CuspidException(
          "a plug-in cannot be a fragment, but the manifest has Fragment-Host");
    }
  }

  public static PluginManifest readFromJar(Path file) throws IOException {
    try (var jar = new JarFile(file.toFile(), false)) {
      var pluginManifest =
          new PluginManifest(Objects.requireNonNullElseGet(jar.getManifest(), Manifest::new));
      validateId(pluginManifest.getId());
      String name =
          pluginManifest.getHeader(Constants.BUNDLE_SYMBOLICNAME).replaceAll("[\\s\"]", "");
      if (jar.getEntry("plugin.xml") != null && !name.contains("singleton:=true")) {
        throw new CuspidException(
            "plugin.xml is ignored unless Bundle-SymbolicName ends in ;singleton:=true");
      }
      return pluginManifest;
    } catch (ZipException e) {
      throw new CuspidException("the file is not a jar, or is corrupt (" + e.getMessage() + ")", e);
    }
  }

  static PluginManifest readFromDirectory(Path directory) throws IOException {
    Path file = directory.resolve(JarFile.MANIFEST_NAME);
    if (!Files.isRegularFile(file)) {
      throw new CuspidException(
          file + " is missing, so the directory is not a plug-in. `cuspid plugin new` creates one");
    }
    // Manifest rejects a byte order mark, ignores an unterminated line and stops at an empty one.
    String text = Files.readString(file).replace("\uFEFF", "").strip().replaceAll("\\R+", "\n");
    try {
      byte[] bytes = (text + "\n").getBytes(StandardCharsets.UTF_8);
      return new PluginManifest(new Manifest(new ByteArrayInputStream(bytes)));
    } catch (IOException | CuspidException e) {
      throw new CuspidException(file + ": " + e.getMessage(), e);
    }
  }

  public static void validateId(String id) {
    if (!ID_PATTERN.matcher(id).matches()) {
      throw new CuspidException(
          "'"
              + id
              + "' is not a valid plug-in id: start with a letter, and use a to z, digits, dots,"
              + " hyphens and underscores, as in mylab.segment");
    }
  }

  public String getId() {
    return getHeader(Constants.BUNDLE_SYMBOLICNAME).split(";", 2)[0].strip();
  }

  public String getVersion() {
    return getHeader(Constants.BUNDLE_VERSION);
  }

  /** Returns the empty string if the header is absent. */
  String getHeader(String name) {
    return Objects.toString(manifest.getMainAttributes().getValue(name), "").strip();
  }
}
