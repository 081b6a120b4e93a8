package cuspid.engine.plugin;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;
import org.osgi.framework.Bundle;
import org.osgi.framework.Version;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWiring;

/** Exposes to the compiler exactly the packages that the running bundles export. */
final class BundleExportFileManager extends ForwardingJavaFileManager<JavaFileManager> {
  private final Map<String, BundleCapability> packages = new HashMap<>();

  BundleExportFileManager(JavaFileManager delegate, List<Bundle> bundles) {
    super(delegate);
    for (Bundle bundle : bundles) {
      BundleWiring wiring = bundle.adapt(BundleWiring.class);
      if (wiring != null) {
        for (BundleCapability export : wiring.getCapabilities(BundleRevision.PACKAGE_NAMESPACE)) {
          String name = String.valueOf(export.getAttributes().get(export.getNamespace()));
          if (!name.startsWith("java.")) {
            packages.putIfAbsent(name, export);
          }
        }
      }
    }
  }

  /**
   * Returns the Import-Package clause for the package's current version and compatible later ones.
   */
  Optional<String> findImportClause(String name) {
    BundleCapability export = packages.get(name);
    if (export == null) {
      return Optional.empty();
    }
    if (!(export.getAttributes().get("version") instanceof Version version)
        || version.equals(Version.emptyVersion)) {
      return Optional.of(name);
    }
    String upperBound =
        version.getMajor() == 0 ? "0." + (version.getMinor() + 1) : "" + (version.getMajor() + 1);
    return Optional.of(
        name
            + ";version=\"["
            + version.getMajor()
            + "."
            + version.getMinor()
            + ","
            + upperBound
            + ")\"");
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String name, Set<Kind> kinds, boolean recurse) throws IOException {
    List<JavaFileObject> classFiles = new ArrayList<>();
    super.list(location, name, kinds, recurse).forEach(classFiles::add);
    BundleCapability export = packages.get(name);
    if (export != null && location == StandardLocation.CLASS_PATH && kinds.contains(Kind.CLASS)) {
      BundleWiring wiring = export.getRevision().getWiring();
      for (String path : wiring.listResources(name.replace('.', '/'), "*.class", 0)) {
        classFiles.add(new ExportedClassFile(wiring.getClassLoader(), path));
      }
    }
    return classFiles;
  }

  @Override
  public String inferBinaryName(Location location, JavaFileObject file) {
    return file instanceof ExportedClassFile exported
        ? exported.path.replaceFirst("\\.class$", "").replace('/', '.')
        : super.inferBinaryName(location, file);
  }

  private static final class ExportedClassFile extends SimpleJavaFileObject {
    private final ClassLoader loader;
    private final String path;

    ExportedClassFile(ClassLoader loader, String path) {
      super(URI.create("bundle:/" + path), Kind.CLASS);
      this.loader = loader;
      this.path = path;
    }

    @Override
    public InputStream openInputStream() throws IOException {
      InputStream in = loader.getResourceAsStream(path);
      if (in == null) {
        throw new FileNotFoundException(path);
      }
      return in;
    }
  }
}
