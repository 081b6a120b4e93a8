package cuspid.engine.store;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/** Memoises the hashes of primitive arrays, each until its array is edited. Thread-safe. */
public final class ArrayHashMemo {
  private record MemoEntry(String hash, long checksum) {}

  private final Map<Object, MemoEntry> entries = Collections.synchronizedMap(new WeakHashMap<>());

  public Optional<String> findHash(Object array) {
    return Optional.ofNullable(entries.get(array))
        .filter(entry -> entry.checksum() == Checksums.ofArray(array))
        .map(MemoEntry::hash);
  }

  public void putHash(Object array, String hash) {
    entries.put(array, new MemoEntry(hash, Checksums.ofArray(array)));
  }
}
