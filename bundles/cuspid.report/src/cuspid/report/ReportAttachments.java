package cuspid.report;

import cuspid.api.Context;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Names and writes the files that accompany a report. */
final class ReportAttachments {
  private final AttachmentSink sink;
  private final Set<String> usedNames = new HashSet<>();

  /** The destination of the files. */
  @FunctionalInterface
  interface AttachmentSink {
    void writeFile(String path, Context.Content content) throws IOException;
  }

  ReportAttachments(AttachmentSink sink) {
    this.sink = sink;
  }

  /**
   * Returns a unique variant of {@code preferredName} that is safe as a file stem or an element id.
   */
  String reserveName(String preferredName) {
    String sanitized = preferredName.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]+", "-");
    String name = sanitized;
    for (int suffix = 2; !usedNames.add(name); suffix++) {
      name = sanitized + "-" + suffix;
    }
    return name;
  }

  void writeFile(String path, Context.Content content) throws IOException {
    sink.writeFile(path, content);
  }
}
