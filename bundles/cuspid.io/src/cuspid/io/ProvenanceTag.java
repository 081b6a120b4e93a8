package cuspid.io;

import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.LabelProvenance;
import cuspid.data.Sha256;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The provenance of labels as one line of ASCII in a file's header, such as {@code cuspid-labels
 * kind=model model=unet}.
 *
 * @param checksum identifies the labels as they were written; empty if the tag has none
 */
public record ProvenanceTag(LabelProvenance provenance, String checksum) {
  private static final String PREFIX = "cuspid-labels kind=";
  private static final Pattern TAG =
      Pattern.compile(
          PREFIX + "(person|model|correction|simulated|unknown)((?: [a-z]+=[\\w%+.*-]*)*)");
  private static final int HEADER_BYTES = 1 << 13;
  private static final int MAX_MESH_TAG_LENGTH = 1000;

  /** Returns the tag for a mesh header. */
  public static String format(LabelProvenance provenance) {
    return new ProvenanceTag(provenance, "").format(MAX_MESH_TAG_LENGTH);
  }

  /** Returns the tag, with the names shortened to fit {@code maxLength} characters. */
  public String format(int maxLength) {
    var text = new StringBuilder(PREFIX + provenance.kind().name().toLowerCase(Locale.ROOT));
    appendField(text, "sum", checksum, maxLength);
    appendField(text, "model", provenance.model(), maxLength);
    appendField(text, "rater", provenance.rater(), maxLength);
    return text.toString();
  }

  /** Returns the first tag in {@code header}, the result of {@link #readHeader}. */
  public static Optional<ProvenanceTag> parse(String header) {
    Matcher matcher = TAG.matcher(header);
    if (!matcher.find()) {
      return Optional.empty();
    }
    Map<String, String> fields = new HashMap<>();
    for (String field : matcher.group(2).strip().split(" ", -1)) {
      String[] parts = field.split("=", 2);
      try {
        fields.put(parts[0], URLDecoder.decode(parts[parts.length - 1], StandardCharsets.UTF_8));
      } catch (IllegalArgumentException _) {
        // A name that another program truncated is dropped; the kind still holds.
      }
    }
    var kind = LabelProvenance.Kind.valueOf(matcher.group(1).toUpperCase(Locale.ROOT));
    return Optional.of(
        new ProvenanceTag(
            new LabelProvenance(kind, fields.get("rater"), fields.get("model")),
            fields.getOrDefault("sum", "")));
  }

  /** Returns the start of {@code file} as Latin-1, decompressed; empty if it is unreadable. */
  public static String readHeader(Path file) {
    try (InputStream in = openFileOrEntry(file)) {
      in.mark(2);
      boolean isCompressed = in.read() == 0x1f && in.read() == 0x8b;
      in.reset();
      try (InputStream content = isCompressed ? new GZIPInputStream(in) : in) {
        return new String(content.readNBytes(HEADER_BYTES), StandardCharsets.ISO_8859_1);
      }
    } catch (IOException | CuspidException reportedWhenRead) {
      return "";
    }
  }

  private static InputStream openFileOrEntry(Path file) throws IOException {
    Optional<Path> archive = ZipArchive.findContainingArchive(file);
    return archive.isPresent()
        ? new ByteArrayInputStream(ZipArchive.readEntry(archive.get(), file).array())
        : new BufferedInputStream(Files.newInputStream(file));
  }

  /** Hashes the voxel count of each label, which a change of format or axis order preserves. */
  public static String computeChecksum(LabelMap labels) {
    int[] voxelCounts = new int[1 << Byte.SIZE];
    for (byte label : labels.labels()) {
      if (label != 0) {
        voxelCounts[Byte.toUnsignedInt(label)]++;
      }
    }
    return Sha256.of(Arrays.toString(voxelCounts).getBytes(StandardCharsets.US_ASCII))
        .substring(0, 6);
  }

  private static void appendField(
      StringBuilder text, String name, @Nullable String value, int maxLength) {
    String key = " " + name + "=";
    for (int length = value == null ? 0 : Math.min(value.length(), maxLength);
        length > 0;
        length--) {
      // An XML comment must not contain two consecutive hyphens.
      String encoded =
          URLEncoder.encode(String.valueOf(value).substring(0, length), StandardCharsets.UTF_8)
              .replace("--", "%2D%2D");
      if (text.length() + key.length() + encoded.length() <= maxLength) {
        text.append(key).append(encoded);
        return;
      }
    }
  }
}
