package cuspid.engine.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import cuspid.io.InputFiles;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Removes input paths, which often contain patients' names, from text that leaves {@link
 * OutputDirectory#INTERNAL_DIRECTORY}. Immutable.
 *
 * <p>It matches UTF-8 bytes, held as ISO 8859-1 strings, so text in another encoding is unchanged.
 */
public final class PathRedactor {
  /** Replaces a path, in messages and in settings. */
  public static final String PLACEHOLDER = "[path]";

  /** Redacts nothing. */
  public static final PathRedactor NONE = new PathRedactor();

  private static final Set<String> TEXT_EXTENSIONS =
      Set.of("csv", "html", "json", "log", "md", "svg", "tsv", "txt", "xml", "yaml");

  /** No escaping, and that of CSV, JSON, Gson's HTML-safe JSON, and HTML. */
  private static final List<UnaryOperator<String>> ESCAPERS =
      List.of(
          text -> text,
          text -> text.replace("\"", "\"\""),
          PathRedactor::escapeJson,
          text ->
              Pattern.compile("[<>&=']")
                  .matcher(escapeJson(text))
                  .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0))),
          PathRedactor::escapeHtml,
          text -> escapeHtml(text).replace("\"", "&quot;"),
          text -> escapeHtml(text).replace("\"", "&quot;").replace("'", "&#39;"));

  /** The parts of a file name that say nothing of the patient, such as a jaw or an extension. */
  private static final Pattern GENERIC_NAME_PARTS =
      Pattern.compile(
          "(?i)(\\.(labels|labelled|corrected|draft|seg|nii|ply|stl|obj|vt[kp]))*\\.[a-z0-9]{2,4}$"
              + "|upper|lower|(?<![a-z0-9])(t\\d|[ul]|0000)(?![a-z0-9])|[_ .-]");

  /** A name that an output file can have too, so it is redacted only as part of a path. */
  private static final Pattern AMBIGUOUS_NAME =
      Pattern.compile("[a-z_-]+\\.(csv|json|txt)|[^.]*|.*\\.\\d+");

  private static final Pattern UNKNOWN_SUFFIX = Pattern.compile("[^\\s:;,\"'<>)&]*");
  private static final int PREFIX_LENGTH = 3;

  /** {@code directory} is set if a longer path can follow the match. */
  private record Replacement(String text, @Nullable Path directory) {}

  private final TreeMap<String, Replacement> replacements = new TreeMap<>();
  private final BitSet prefixHashes = new BitSet();
  private int maxKeyLength;

  private PathRedactor() {}

  /**
   * Redacts the given absolute paths, their ancestors and their descendants. Paths below {@code
   * outputRoot} stay as relative paths if no input lies in it.
   *
   * @param caseIdsByFile a case's file keeps its name if that reveals no more than the case id
   */
  public static PathRedactor of(
      Path outputRoot, Collection<Path> settingPaths, Map<Path, String> caseIdsByFile) {
    var redactor = new PathRedactor();
    Map<Path, String> texts = new HashMap<>();
    List<Path> inputs =
        Stream.concat(settingPaths.stream(), caseIdsByFile.keySet().stream()).toList();
    for (Path path : Stream.concat(Stream.of(outputRoot), inputs.stream()).toList()) {
      texts.put(path, PLACEHOLDER);
      // A top-level directory, such as /home, identifies nobody.
      Stream.iterate(path, p -> p != null && p.getNameCount() > 1, Path::getParent)
          .forEach(ancestor -> texts.put(ancestor, PLACEHOLDER));
    }
    caseIdsByFile.forEach(
        (file, caseId) -> findShareableName(file, caseId).ifPresent(name -> texts.put(file, name)));
    texts.forEach((path, text) -> redactor.addReplacement(path.toString(), text, path));
    for (Path input : inputs) {
      String name = InputFiles.getFileName(input);
      if (PLACEHOLDER.equals(texts.get(input)) && !AMBIGUOUS_NAME.matcher(name).matches()) {
        redactor.addReplacement(name, PLACEHOLDER, null);
      }
    }
    if (inputs.stream().noneMatch(input -> input.startsWith(outputRoot))) {
      redactor.addReplacement(outputRoot + File.separator, "", null);
    }
    return redactor;
  }

  /** Returns the name of {@code file} if it has only {@code caseId} and generic parts. */
  public static Optional<String> findShareableName(Path file, String caseId) {
    String name = InputFiles.getFileName(file);
    return Optional.of(name)
        .filter(_ ->
            !name.isEmpty()
                && removeGenericParts(caseId + ".id").contains(removeGenericParts(name)));
  }

  public String redactText(String text) {
    return new String(redactBytes(toByteString(text)).getBytes(ISO_8859_1), UTF_8);
  }

  /** Returns a stream that redacts each line if {@code file} is a text file, else {@code out}. */
  OutputStream wrapStream(Path file, OutputStream out) {
    return replacements.isEmpty() || !TEXT_EXTENSIONS.contains(InputFiles.getExtension(file))
        ? out
        : new RedactingOutputStream(out);
  }

  private void addReplacement(String original, String text, @Nullable Path directory) {
    for (UnaryOperator<String> escaper : ESCAPERS) {
      String key = toByteString(escaper.apply(original));
      if (key.length() >= PREFIX_LENGTH) {
        replacements.putIfAbsent(
            key, new Replacement(toByteString(escaper.apply(text)), directory));
        prefixHashes.set(hashPrefix(key, 0));
        maxKeyLength = Math.max(maxKeyLength, key.length());
      }
    }
  }

  private String redactBytes(String text) {
    var result = new StringBuilder();
    int copiedIndex = 0;
    int index = 0;
    while (index + PREFIX_LENGTH <= text.length()) {
      var match =
          prefixHashes.get(hashPrefix(text, index)) && canStartPath(text, index)
              ? findLongestMatch(text, index)
              : null;
      if (match == null) {
        index++;
      } else {
        result.append(text, copiedIndex, index).append(match.getValue().text());
        index =
            skipDescendants(text, index + match.getKey().length(), match.getValue().directory());
        copiedIndex = index;
      }
    }
    return copiedIndex == 0 ? text : result.append(text, copiedIndex, text.length()).toString();
  }

  private Map.@Nullable Entry<String, Replacement> findLongestMatch(String text, int index) {
    String candidate = text.substring(index, Math.min(text.length(), index + maxKeyLength));
    while (candidate.length() >= PREFIX_LENGTH) {
      var entry = replacements.floorEntry(candidate);
      if (entry == null) {
        break;
      }
      String key = entry.getKey();
      int end = index + key.length();
      if (candidate.startsWith(key)
          && !(isWordCharacter(text, end - 1) && isWordCharacter(text, end))) {
        return entry;
      }
      int commonLength = 0;
      while (commonLength < key.length() - 1
          && key.charAt(commonLength) == candidate.charAt(commonLength)) {
        commonLength++;
      }
      candidate = candidate.substring(0, commonLength);
    }
    return null;
  }

  /**
   * Returns the end of the path that continues at {@code index}. A name can contain spaces and
   * punctuation, so only the entries of {@code directory} tell where it ends.
   */
  private static int skipDescendants(String text, int index, @Nullable Path directory) {
    int nameIndex = index;
    while (text.startsWith(File.separator, nameIndex)) {
      nameIndex++;
    }
    if (directory == null || nameIndex == index) {
      return index;
    }
    int start = nameIndex;
    var unknownSuffix = UNKNOWN_SUFFIX.matcher(text).region(start, text.length());
    int unknownEnd = unknownSuffix.lookingAt() ? unknownSuffix.end() : start;
    return Stream.of(Objects.requireNonNullElse(directory.toFile().list(), new String[0]))
        .flatMap(name ->
            ESCAPERS.stream().map(escaper -> Map.entry(toByteString(escaper.apply(name)), name)))
        .filter(entry -> text.startsWith(entry.getKey(), start))
        .max(Comparator.comparingInt(entry -> entry.getKey().length()))
        .map(entry ->
            skipDescendants(
                text, start + entry.getKey().length(), directory.resolve(entry.getValue())))
        .map(end -> Math.max(end, unknownEnd))
        .orElse(unknownEnd);
  }

  /** Excludes the middle of a word and a closing tag, but not an escaped line break. */
  private static boolean canStartPath(String text, int index) {
    return !text.startsWith("<", index - 1) && !isWordCharacter(text, index - 1)
        || text.startsWith("\\n", index - 2);
  }

  private static boolean isWordCharacter(String text, int index) {
    return index >= 0 && index < text.length() && Character.isLetterOrDigit(text.charAt(index));
  }

  private static int hashPrefix(String text, int index) {
    return (text.charAt(index) * 131 + text.charAt(index + 1)) * 131 + text.charAt(index + 2)
        & 0xFFFF;
  }

  private static String removeGenericParts(String name) {
    return GENERIC_NAME_PARTS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  private static String toByteString(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  private static String escapeJson(String text) {
    return text.replace("\\", "\\\\").replace("\"", "\\\"");
  }

  private static String escapeHtml(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  /** Holds back an incomplete line, so that no path is split. */
  private final class RedactingOutputStream extends OutputStream {
    private final OutputStream out;
    private final ByteArrayOutputStream pendingBytes = new ByteArrayOutputStream();

    RedactingOutputStream(OutputStream out) {
      this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      int completeLength = length;
      while (completeLength > 0 && bytes[offset + completeLength - 1] != '\n') {
        completeLength--;
      }
      if (completeLength > 0) {
        pendingBytes.write(bytes, offset, completeLength);
        writePendingBytes();
      }
      pendingBytes.write(bytes, offset + completeLength, length - completeLength);
    }

    @Override
    public void close() throws IOException {
      if (pendingBytes.size() > 0) {
        writePendingBytes();
      }
      out.close();
    }

    private void writePendingBytes() throws IOException {
      out.write(redactBytes(pendingBytes.toString(ISO_8859_1)).getBytes(ISO_8859_1));
      pendingBytes.reset();
    }
  }
}
