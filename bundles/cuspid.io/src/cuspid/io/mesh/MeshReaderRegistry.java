package cuspid.io.mesh;

import cuspid.data.CuspidException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.core.runtime.IExtensionRegistry;
import org.eclipse.core.runtime.RegistryFactory;

/**
 * Mesh readers contributed by plug-ins. This is the only class in the bundle that depends on
 * Eclipse.
 */
final class MeshReaderRegistry {
  private MeshReaderRegistry() {}

  static List<String> getExtensions() {
    return getConfigurationElements().stream().map(MeshReaderRegistry::getExtension).toList();
  }

  static MeshReader createReader(String extension) {
    IConfigurationElement element =
        getConfigurationElements().stream()
            .filter(e -> getExtension(e).equals(extension))
            .findFirst()
            .orElseThrow();
    try {
      return (MeshReader) element.createExecutableExtension("class");
    } catch (CoreException | ClassCastException e) {
      throw new CuspidException(
          "the mesh reader of plug-in "
              + element.getContributor().getName()
              + " cannot be instantiated: "
              + e.getMessage(),
          e);
    }
  }

  private static String getExtension(IConfigurationElement element) {
    return element.getAttribute("extension").toLowerCase(Locale.ROOT);
  }

  private static List<IConfigurationElement> getConfigurationElements() {
    IExtensionRegistry registry = RegistryFactory.getRegistry();
    return registry == null
        ? List.of()
        : Arrays.stream(registry.getConfigurationElementsFor("cuspid.io.readers"))
            .filter(e -> "mesh".equals(e.getName()) && e.getAttribute("extension") != null)
            .toList();
  }
}
