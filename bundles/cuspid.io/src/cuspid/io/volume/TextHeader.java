package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The key-value header of a NRRD or MetaImage file. Keys are compared ignoring case and spaces. */
final class TextHeader {
  private static final int MAX_FILE_NAME_LENGTH = 1024;

  private final Path file;
  private final Map<String, String> fields = new HashMap<>();
  private long byteLength;

  /**
   * Reads up to and including the first line that matches {@code isLastLine}, or to the end of the
   * file.
   */
  TextHeader(Path file, char separator, Predicate<String> isLastLine) throws IOException {
    this.file = file;
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      for (int next = 0; next >= 0; ) {
        next = in.read();
        InputLimit.HEADER_BYTES.checkCount(++byteLength);
        if (next >= 0 && next != '\n') {
          bytes.write(next);
          continue;
        }
        String line = bytes.toString(StandardCharsets.UTF_8).strip();
        bytes.reset();
        int separatorIndex = line.indexOf(separator);
        // In NRRD, "key:=value" is user-defined metadata, whose key keeps the ":=".
        if (separatorIndex > 0) {
          boolean metadata = line.startsWith(":=", separatorIndex);
          fields.put(
              normalizeKey(line.substring(0, metadata ? separatorIndex + 2 : separatorIndex)),
              line.substring(separatorIndex + (metadata ? 2 : 1)).strip());
        }
        if (isLastLine.test(line)) {
          break;
        }
      }
    }
  }

  private static String normalizeKey(String name) {
    return name.replace(" ", "").toLowerCase(Locale.ROOT);
  }

  /** Returns the header length, which is the offset of attached data. */
  long getByteLength() {
    return byteLength;
  }

  /** Returns the value of the first of {@code names} that is present. */
  Optional<String> findField(String... names) {
    return Stream.of(names)
        .map(name -> fields.get(normalizeKey(name)))
        .filter(Objects::nonNull)
        .findFirst();
  }

  String getString(String name) {
    return findField(name)
        .orElseThrow(() -> new CuspidException("its header has no field '" + name + "'"));
  }

  /** Returns a field's value in lower case, or {@code defaultValue}. */
  String getLowerCaseString(String name, String defaultValue) {
    return findField(name).orElse(defaultValue).toLowerCase(Locale.ROOT);
  }

  long getLong(String name, long defaultValue) {
    return (long)
        findDoubles(1, name).map(numbers -> numbers[0]).orElse((double) defaultValue).doubleValue();
  }

  long[] getSizes(String name) {
    long[] sizes =
        Arrays.stream(parseDoubles(name, getString(name))).mapToLong(size -> (long) size).toArray();
    VoxelGridFactory.requireVolumeShape(sizes);
    return sizes;
  }

  /** Parses at least {@code minCount} numbers from the first of {@code names} that is present. */
  Optional<double[]> findDoubles(int minCount, String... names) {
    Optional<double[]> numbers = findField(names).map(text -> parseDoubles(names[0], text));
    if (numbers.isPresent() && numbers.get().length < minCount) {
      throw new CuspidException(
          "its field '" + names[0] + "' has fewer than " + minCount + " numbers");
    }
    return numbers;
  }

  private static double[] parseDoubles(String name, String text) {
    try {
      return Stream.of(text.split("[\\s(),]+"))
          .filter(token -> !token.isEmpty() && !"none".equals(token))
          .mapToDouble(
              token -> "nan".equalsIgnoreCase(token) ? Double.NaN : Double.parseDouble(token))
          .toArray();
    } catch (NumberFormatException e) {
      throw new CuspidException("its field '" + name + "' contains a non-numeric value", e);
    }
  }

  /** Resolves the data file of a detached header. */
  Path resolveDataFile(String name) {
    if (name.length() > MAX_FILE_NAME_LENGTH) {
      throw new CuspidException("its data file name is invalid");
    }
    if (name.matches("LIST( .*)?|.*%\\d*d.* .*")) {
      throw new CuspidException(
          "multiple data files are not supported; save it with a single data file");
    }
    try {
      Path dataFile = file.resolveSibling(name);
      // Prevent path traversal: an untrusted header must not expose arbitrary local files as voxel
      // data that may be shared.
      if (!dataFile
          .toAbsolutePath()
          .normalize()
          .startsWith(file.toAbsolutePath().resolveSibling("").normalize())) {
        throw new CuspidException(
            "its data file " + name + " is outside its directory; move it next to the header");
      }
      if (!Files.isRegularFile(dataFile)) {
        throw new CuspidException("its data file " + name + " is missing");
      }
      return dataFile;
    } catch (InvalidPathException e) {
      throw new CuspidException("its data file name is invalid", e);
    }
  }
}
