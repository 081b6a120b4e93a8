package cuspid.engine.catalogue;

import java.util.function.Supplier;

/** A subgraph that a bundle contributes. Its YAML is read on first use. */
public record InstalledSubgraph(BundleOrigin origin, Supplier<String> yaml) {}
