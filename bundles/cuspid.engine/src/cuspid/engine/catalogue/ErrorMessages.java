package cuspid.engine.catalogue;

import cuspid.data.CuspidException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;

/** Formats an exception as an actionable one-line message. */
public final class ErrorMessages {
  private ErrorMessages() {}

  public static String formatError(Throwable error) {
    String message = Objects.toString(error.getMessage(), error.getClass().getSimpleName());
    return switch (error) {
      case UncheckedIOException wrapper when wrapper.getCause() instanceof IOException e ->
          formatError(e);
      case NoSuchFileException _ -> message + ": there is no such file";
      case AccessDeniedException _ -> message + ": permission is denied";
      case FileAlreadyExistsException _ -> message + ": the file already exists";
      case NotDirectoryException _ -> message + ": not a directory";
      case CuspidException _, IOException _, IllegalArgumentException _ -> message;
      case OutOfMemoryError _ ->
          "out of memory: reduce --threads, or raise the heap limit, as in CUSPID_JAVA_OPTS=-Xmx16g";
      default -> "internal error (--debug prints the stack trace): " + error;
    };
  }
}
