package cuspid.engine.catalogue;

import java.util.function.Supplier;

/**
 * The bundle that contributed a node.
 *
 * @param codeHash computes the hash of the bundle and its dependencies, for cache keys
 */
public record BundleOrigin(String bundle, String version, Supplier<String> codeHash) {}
