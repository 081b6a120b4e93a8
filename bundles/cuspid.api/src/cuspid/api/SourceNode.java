package cuspid.api;

import cuspid.data.Case;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A node that provides an experiment's cases. Its values are read again instead of being cached.
 */
public non-sealed interface SourceNode<S extends Record> extends Node<S> {
  /** Lists the cases in a stable order, without reading their content. */
  List<Item> list(S settings, Context context) throws IOException;

  /**
   * A case and its reader.
   *
   * @param files the files that determine the case's values; they are hashed for the cache key and
   *     the run record
   */
  record Item(Case subject, List<Path> files, Reader reader) {}

  /** Reads one case. It may be called more than once, and may leave optional outputs unset. */
  @FunctionalInterface
  interface Reader {
    void read(CaseContext context) throws IOException;
  }
}
