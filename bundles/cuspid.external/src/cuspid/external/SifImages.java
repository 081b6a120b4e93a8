package cuspid.external;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Reads the metadata of an image in the Singularity Image Format. */
final class SifImages {
  private static final int HEADER_BYTES = 128;
  private static final int MAGIC_OFFSET = 32;
  private static final int DESCRIPTOR_COUNT_OFFSET = 88;
  private static final int DESCRIPTOR_TABLE_OFFSET = 96;

  private static final int DESCRIPTOR_BYTES = 585;
  private static final int USED_OFFSET = 4;
  private static final int DATA_POSITION_OFFSET = 17;
  private static final int DATA_SIZE_OFFSET = 25;
  private static final int NAME_OFFSET = 73;

  private static final int MAX_DESCRIPTOR_COUNT = 1024;
  private static final int MAX_CONFIG_BYTES = 1 << 20;

  private SifImages() {}

  /** Returns the {@code WORKDIR} of the OCI image from which {@code image} was built. */
  static Optional<String> findWorkingDirectory(String image) {
    try (var file = new RandomAccessFile(image, "r")) {
      ByteBuffer header = readBytes(file, 0, HEADER_BYTES);
      long descriptorCount =
          hasText(header, MAGIC_OFFSET, "SIF_MAGIC") ? header.getLong(DESCRIPTOR_COUNT_OFFSET) : 0;
      for (long index = 0; index < Math.min(descriptorCount, MAX_DESCRIPTOR_COUNT); index++) {
        long position = header.getLong(DESCRIPTOR_TABLE_OFFSET) + index * DESCRIPTOR_BYTES;
        ByteBuffer descriptor = readBytes(file, position, DESCRIPTOR_BYTES);
        if (descriptor.get(USED_OFFSET) != 0
            && hasText(descriptor, NAME_OFFSET, "oci-config.json")) {
          int size = Math.clamp(descriptor.getLong(DATA_SIZE_OFFSET), 0, MAX_CONFIG_BYTES);
          byte[] json = readBytes(file, descriptor.getLong(DATA_POSITION_OFFSET), size).array();
          return parseWorkingDirectory(new String(json, StandardCharsets.UTF_8));
        }
      }
      return Optional.empty();
    } catch (IOException | JsonParseException _) {
      // Apptainer reports an invalid image itself.
      return Optional.empty();
    }
  }

  private static Optional<String> parseWorkingDirectory(String json) {
    return JsonParser.parseString(json) instanceof JsonObject config
            && config.get("WorkingDir") instanceof JsonPrimitive directory
        ? Optional.of(directory.getAsString()).filter(path -> path.startsWith("/"))
        : Optional.empty();
  }

  private static boolean hasText(ByteBuffer buffer, int offset, String text) {
    return new String(buffer.array(), StandardCharsets.ISO_8859_1).startsWith(text + '\0', offset);
  }

  private static ByteBuffer readBytes(RandomAccessFile file, long position, int byteCount)
      throws IOException {
    byte[] bytes = new byte[byteCount];
    file.seek(position);
    file.readFully(bytes);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
