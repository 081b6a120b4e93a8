package cuspid.engine.plugin;

import cuspid.data.CuspidException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;

/** Enforces the {@code x-friends} directives of Cuspid's bundles, which Equinox only records. */
public final class RestrictedPackages {
  private RestrictedPackages() {}

  /**
   * Throws if the resolved {@code plugin} imports a restricted package, or requires a bundle that
   * exports no other.
   */
  public static void checkWires(Bundle plugin) {
    Set<String> names = new TreeSet<>();
    for (BundleWire wire : plugin.adapt(BundleWiring.class).getRequiredWires(null)) {
      List<BundleCapability> exports =
          switch (wire.getCapability().getNamespace()) {
            case BundleRevision.PACKAGE_NAMESPACE -> List.of(wire.getCapability());
            case BundleRevision.BUNDLE_NAMESPACE ->
                wire.getProvider().getDeclaredCapabilities(BundleRevision.PACKAGE_NAMESPACE);
            default -> List.of();
          };
      if (exports.stream().allMatch(RestrictedPackages::isRestricted)) {
        exports.forEach(
            export -> names.add(String.valueOf(export.getAttributes().get(export.getNamespace()))));
      }
    }
    requireNone(names);
  }

  static boolean isRestricted(BundleCapability export) {
    return export.getRevision().getSymbolicName().startsWith("cuspid.")
        && export.getDirectives().containsKey("x-friends");
  }

  static void requireNone(Collection<String> restrictedNames) {
    if (!restrictedNames.isEmpty()) {
      throw new CuspidException(
          "it uses packages that are internal to Cuspid: " + String.join(", ", restrictedNames));
    }
  }
}
