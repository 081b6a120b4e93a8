package cuspid.api;

import cuspid.data.Model;
import cuspid.data.ModelCard;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Converts a model in another framework's format for {@code cuspid models add}. */
public interface ModelImporter {
  /**
   * The user's input to an import.
   *
   * @param training what the user stated about the training data; it goes on the card
   * @param terms the terms of use that the user stated; may be empty
   * @param options specific to the importer, which rejects unknown keys
   */
  record ImportRequest(
      Path source,
      String name,
      ModelCard.Training training,
      String terms,
      Map<String, String> options) {}

  /** Returns whether the file or directory {@code source} is in this importer's format. */
  boolean canImport(Path source) throws IOException;

  Model importModel(ImportRequest request) throws IOException;
}
