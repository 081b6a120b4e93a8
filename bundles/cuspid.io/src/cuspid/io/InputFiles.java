package cuspid.io;

import cuspid.data.CuspidException;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Opens input files and reports every failure with the file path and the cause. */
public final class InputFiles {
  /** The marker directory that the engine creates in every output directory. */
  public static final String OUTPUT_MARKER = ".cuspid-run";

  /**
   * Larger files are memory-mapped, so that a header that exceeds a limit is rejected with any heap
   * size.
   */
  private static final long MEMORY_MAP_THRESHOLD = 1 << 25;

  static final boolean IS_WINDOWS = File.separatorChar == '\\';

  private static final ScopedValue<Predicate<Path>> EXCLUSION_FILTER = ScopedValue.newInstance();

  private InputFiles() {}

  /** Parses a file. */
  @FunctionalInterface
  public interface FileParser<T> {
    T parse(Path file) throws IOException;
  }

  /**
   * Checks the file size against {@code limit}, runs {@code parser}, and prefixes any error message
   * with the path.
   */
  public static <T> T parseFile(Path file, InputLimit limit, FileParser<T> parser) {
    try {
      if (!Files.isRegularFile(file)) {
        throw new CuspidException(
            Files.isDirectory(file) ? "expected a file, found a directory" : "no such file");
      }
      if (limit.checkCount(Files.size(file)) == 0) {
        throw new CuspidException("the file is empty");
      }
      return parser.parse(file);
    } catch (AccessDeniedException e) {
      throw new CuspidException(file + ": read permission denied", e);
    } catch (EOFException e) {
      throw new CuspidException(file + ": the file is truncated or corrupt", e);
    } catch (CharacterCodingException e) {
      throw new CuspidException(file + ": the text is not UTF-8; save it as UTF-8", e);
    } catch (IOException | CuspidException e) {
      throw new CuspidException(file + ": " + e.getMessage(), e);
    }
  }

  public static ByteBuffer readBytes(Path file) throws IOException {
    // Windows locks a mapped file until the garbage collector releases the buffer.
    if (Files.size(file)
        < (IS_WINDOWS ? Runtime.getRuntime().maxMemory() / 4 : MEMORY_MAP_THRESHOLD)) {
      return ByteBuffer.wrap(Files.readAllBytes(file));
    }
    try (FileChannel channel = FileChannel.open(file)) {
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
    }
  }

  /** Reads a UTF-8 file and strips any byte order mark. */
  public static String readText(Path file) throws IOException {
    String text = Files.readString(file);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** Returns the last path element, or an empty string for a root. */
  public static String getFileName(Path file) {
    Path name = file.getFileName();
    return name == null ? "" : name.toString();
  }

  /** Returns the file name without its extension. */
  public static String getStem(Path file) {
    String name = getFileName(file);
    int dotIndex = name.lastIndexOf('.');
    return dotIndex > 0 ? name.substring(0, dotIndex) : name;
  }

  /** Returns the lower-case extension without the dot, or an empty string. */
  public static String getExtension(Path file) {
    String name = getFileName(file);
    int dotIndex = name.lastIndexOf('.');
    return dotIndex > 0 ? name.substring(dotIndex + 1).toLowerCase(Locale.ROOT) : "";
  }

  /**
   * Returns the sorted entries of {@code directory}, without those that {@link #isHidden} accepts.
   */
  public static List<Path> listVisibleEntries(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.filter(entry -> !isHidden(entry)).sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      throw new CuspidException(directory + ": not a readable directory", e);
    }
  }

  /** Returns whether input discovery skips {@code entry}: a dot file, or an excluded file. */
  public static boolean isHidden(Path entry) {
    return getFileName(entry).startsWith(".") || isExcluded(entry);
  }

  /** Returns whether the filter of the enclosing {@link #callExcluding} accepts {@code file}. */
  public static boolean isExcluded(Path file) {
    return EXCLUSION_FILTER.isBound() && EXCLUSION_FILTER.get().test(file);
  }

  /** Calls {@code discovery} on this thread, with the files that {@code filter} accepts hidden. */
  public static <T> T callExcluding(
      Predicate<Path> filter, ScopedValue.CallableOp<T, IOException> discovery) throws IOException {
    return ScopedValue.where(EXCLUSION_FILTER, filter).call(discovery);
  }

  /**
   * Returns whether {@code directory} is the output directory of a run, which input discovery
   * skips.
   */
  public static boolean isOutputDirectory(Path directory) {
    return Files.exists(directory.resolve(OUTPUT_MARKER));
  }

  /** Returns Gson's error message without exception class names and API hints. */
  public static String formatJsonError(Exception error) {
    String firstLine = String.valueOf(error.getMessage()).lines().findFirst().orElse("");
    return firstLine.replaceAll("^([\\w.]+Exception: )+|Use JsonReader.*? to accept ", "");
  }
}
