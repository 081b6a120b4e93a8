package cuspid.engine.store;

import cuspid.engine.catalogue.ErrorMessages;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The output directory cannot be written, as on a full disk. This is not a failure of a case or a
 * node.
 */
public final class StorageException extends IOException {
  private static final long serialVersionUID = 1;

  StorageException(Path outputDirectory, IOException cause) {
    super(
        outputDirectory
            + " cannot be written: "
            + ErrorMessages.formatError(cause)
            + ". Once that is fixed, run the same command to resume",
        cause);
  }
}
