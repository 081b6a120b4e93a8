package cuspid.engine.catalogue;

import cuspid.engine.store.ContentHashes;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.eclipse.core.runtime.ContributorFactoryOSGi;
import org.eclipse.core.runtime.RegistryFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;

/** Hashes the code that determines a node's results: its bundle and all transitive dependencies. */
final class BundleCodeHasher {
  private final Map<Bundle, String> contentHashes = new HashMap<>();

  synchronized String computeHash(Bundle bundle) {
    Set<Bundle> dependencies = new HashSet<>();
    collectDependencies(bundle, dependencies);
    return ContentHashes.of(
        dependencies.stream()
            .map(b -> contentHashes.computeIfAbsent(b, BundleCodeHasher::hashContent))
            .sorted()
            .toList());
  }

  private static void collectDependencies(Bundle bundle, Set<Bundle> dependencies) {
    BundleWiring wiring = bundle.adapt(BundleWiring.class);
    if (bundle.getBundleId() != 0 && dependencies.add(bundle) && wiring != null) {
      for (BundleWire wire : wiring.getRequiredWires(null)) {
        // A dynamic import is wired on first use, which must not change the hash.
        if (!"dynamic".equals(wire.getRequirement().getDirectives().get("resolution"))) {
          collectDependencies(wire.getProvider().getBundle(), dependencies);
        }
      }
      for (BundleWire fragment : wiring.getProvidedWires("osgi.wiring.host")) {
        collectDependencies(fragment.getRequirer().getBundle(), dependencies);
      }
      findContributors(bundle)
          .forEach(contributor -> collectDependencies(contributor, dependencies));
    }
  }

  /**
   * A directory bundle is hashed by its embedded jars, or else by its files' modification times.
   */
  private static String hashContent(Bundle bundle) {
    File file = bundle.adapt(File.class);
    try {
      if (!file.isDirectory()) {
        return hashJar(file);
      }
      String classPath = bundle.getHeaders("").get(Constants.BUNDLE_CLASSPATH);
      List<String> entryHashes = new ArrayList<>();
      for (String entry : Objects.toString(classPath, ".").split(",")) {
        var entryFile = new File(file, entry.strip());
        entryHashes.add(
            entryFile.isFile() ? hashJar(entryFile) : ContentHashes.ofListing(entryFile.toPath()));
      }
      return ContentHashes.of(entryHashes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Uses the CRCs in the jar's central directory, so the cost is independent of the jar's size.
   * META-INF, except its services, is excluded: it contains the build time, and rebuilding the same
   * code must not invalidate the cache.
   */
  private static String hashJar(File file) throws IOException {
    long checksumSum = 0;
    try (var jar = new ZipFile(file)) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (!entry.getName().startsWith("META-INF/")
            || entry.getName().startsWith("META-INF/services/")) {
          // Addition is commutative, and the entry order differs between builds.
          checksumSum +=
              new SplittableRandom(entry.getCrc() << 32 ^ entry.getName().hashCode()).nextLong();
        }
      }
    }
    return Long.toHexString(checksumSum);
  }

  /**
   * Returns the bundles whose code {@code bundle} calls through its extension points, such as mesh
   * readers, backbones and codecs. Eclipse's extension points affect no result.
   */
  private static List<Bundle> findContributors(Bundle bundle) {
    var contributor = ContributorFactoryOSGi.createContributor(bundle);
    return Stream.of(RegistryFactory.getRegistry().getExtensionPoints(contributor))
        .filter(point ->
            !point.getUniqueIdentifier().matches("org\\.eclipse\\..*|cuspid\\.api\\.(?!types$).*"))
        .flatMap(point -> Stream.of(point.getExtensions()))
        .map(extension -> ContributorFactoryOSGi.resolve(extension.getContributor()))
        .filter(Objects::nonNull)
        .toList();
  }
}
