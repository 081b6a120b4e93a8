package cuspid.engine.run;

import java.util.Map;

/**
 * What an invocation's cache key covers besides its upstream results. Each part may be empty.
 *
 * @param bindingHash {@link TaskBinding#hash}
 * @param externalHash the hash of the files that the settings name and of the node's fingerprints
 * @param fileHashes for a source, the hash of each file of the case, by path
 * @param fileMetadataHash for a source, the hash of those files' sizes and modification times
 */
record CacheKeyInputs(
    String bindingHash,
    String externalHash,
    Map<String, String> fileHashes,
    String fileMetadataHash) {
  static final CacheKeyInputs NONE = new CacheKeyInputs("", "", Map.of(), "");
}
