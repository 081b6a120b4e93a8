package cuspid.io.labels;

import cuspid.data.Jaw;
import cuspid.io.InputFiles;
import cuspid.io.ZipArchive;
import cuspid.io.mesh.MeshFiles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Infers the jaw and the patient from a scan's file and directory names. */
public final class ScanNameParser {
  /**
   * Stem suffix of a labelled mesh written by Cuspid, which prevents overwriting the input scan.
   */
  public static final String LABELLED_SUFFIX = ".labelled";

  private static final Set<String> UPPER_JAW_TOKENS =
      Set.of("upper", "upperjaw", "maxilla", "maxillary", "oberkiefer");
  private static final Set<String> LOWER_JAW_TOKENS =
      Set.of("lower", "lowerjaw", "mandible", "mandibular", "mandibula", "unterkiefer");

  /** Tokens that apply to any scan and so do not identify a patient. */
  private static final Set<String> GENERIC_TOKENS =
      Set.of("scan", "model", "cast", "arch", "jaw", "mesh", "ios");

  private static final Pattern TOKEN_BOUNDARY = Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern TOKEN = Pattern.compile("\\p{Lu}*\\p{Ll}+|\\p{L}+");
  private static final Pattern JAW_LETTER_SUFFIX = Pattern.compile("(?i).*_([ul])");
  private static final Pattern TRAILING_TOKEN = Pattern.compile("(.+)[_ .-](\\p{L}+)");

  private ScanNameParser() {}

  /** Returns the file stem without {@link #LABELLED_SUFFIX}. */
  public static String getScanStem(Path file) {
    String stem = MeshFiles.getStem(file);
    return isLabelledOutput(file)
        ? stem.substring(0, stem.length() - LABELLED_SUFFIX.length())
        : stem;
  }

  public static boolean isLabelledOutput(Path file) {
    return MeshFiles.getStem(file).endsWith(LABELLED_SUFFIX);
  }

  /**
   * Returns the jaw in the file name, or else in the parent directory name; null if neither has
   * one.
   */
  public static @Nullable Jaw inferJaw(Path file) {
    String stem = getScanStem(file);
    if (tokenize(stem).stream().anyMatch(token -> parseJawToken(token) != null)) {
      return parseJaw(stem);
    }
    Matcher letterMatcher = JAW_LETTER_SUFFIX.matcher(stem);
    if (letterMatcher.matches()) {
      boolean upper = "u".equalsIgnoreCase(letterMatcher.group(1));
      return upper ? Jaw.UPPER : Jaw.LOWER;
    }
    return parseJawToken(getParentName(file).toLowerCase(Locale.ROOT));
  }

  /** Returns the jaw in {@code text}; null if it mentions both or neither. */
  public static @Nullable Jaw parseJaw(String text) {
    List<String> tokens = tokenize(text);
    boolean upper = tokens.stream().anyMatch(UPPER_JAW_TOKENS::contains);
    if (upper == tokens.stream().anyMatch(LOWER_JAW_TOKENS::contains)) {
      return null;
    }
    return upper ? Jaw.UPPER : Jaw.LOWER;
  }

  /** Returns the patient id in {@code <patient>_<jaw>.stl} or {@code <patient>/<jaw>.stl}. */
  public static @Nullable String inferPatient(Path file) {
    String stem = getScanStem(file);
    boolean onlyJaw =
        parseJaw(stem) != null
            && stem.chars().noneMatch(Character::isDigit)
            && tokenize(stem).stream()
                .allMatch(token -> parseJawToken(token) != null || GENERIC_TOKENS.contains(token));
    if (onlyJaw) {
      return getParentName(file).isEmpty() ? null : getParentName(file);
    }
    Matcher trailingMatcher = TRAILING_TOKEN.matcher(stem);
    boolean endsInJaw =
        trailingMatcher.matches()
            && (parseJaw(trailingMatcher.group(2)) != null
                || JAW_LETTER_SUFFIX.matcher(stem).matches());
    return endsInJaw ? trailingMatcher.group(1) : null;
  }

  /**
   * Removes jaw tokens and generic tokens such as "scan" from {@code name}; the result may be
   * empty.
   */
  public static String removeJawTokens(String name) {
    String remainder =
        JAW_LETTER_SUFFIX.matcher(name).matches() && parseJaw(name) == null
            ? name.substring(0, name.length() - 1)
            : TOKEN
                .matcher(name)
                .replaceAll(match -> {
                  String token = match.group().toLowerCase(Locale.ROOT);
                  return parseJawToken(token) != null || GENERIC_TOKENS.contains(token) ? "" : "$0";
                });
    return remainder.replaceAll("^[_ .-]+|[_ .-]+$|(?<=[_ ])[_ ]+", "");
  }

  /** Returns the name of the parent directory, or of the archive that contains {@code file}. */
  public static String getParentName(Path file) {
    Path parent = file.toAbsolutePath().normalize().getParent();
    return parent == null ? "" : ZipArchive.toDirectoryName(InputFiles.getFileName(parent));
  }

  private static @Nullable Jaw parseJawToken(String token) {
    if (UPPER_JAW_TOKENS.contains(token)) {
      return Jaw.UPPER;
    }
    return LOWER_JAW_TOKENS.contains(token) ? Jaw.LOWER : null;
  }

  private static List<String> tokenize(String text) {
    return Arrays.stream(TOKEN_BOUNDARY.split(text))
        .filter(token -> !token.isEmpty())
        .map(token -> token.toLowerCase(Locale.ROOT))
        .toList();
  }
}
