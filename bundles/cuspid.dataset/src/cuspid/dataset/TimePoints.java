package cuspid.dataset;

import cuspid.io.InputFiles;
import cuspid.io.labels.ScanNameParser;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a time point, {@code T0} to {@code T9}, from a file's name or its directory's. */
public final class TimePoints {
  private static final Pattern TOKEN = Pattern.compile("(?i)(?:^|[_ -])T(\\d)(?:$|[_ .-])");

  private TimePoints() {}

  /** Returns null if neither name has one as a separate word. */
  public static @Nullable String parse(Path file) {
    Matcher token = TOKEN.matcher(InputFiles.getFileName(file));
    return token.find() || token.reset(ScanNameParser.getParentName(file)).find()
        ? "T" + token.group(1)
        : null;
  }
}
