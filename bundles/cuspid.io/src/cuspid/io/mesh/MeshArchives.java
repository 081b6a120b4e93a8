package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import cuspid.io.ZipArchive;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/** Meshes in zip archives and gzip streams. */
public final class MeshArchives {
  private MeshArchives() {}

  /**
   * Returns the path of each mesh in a zip archive, which {@link MeshFiles#readMesh} accepts. A
   * scan that was exported in several formats is listed once.
   */
  public static List<Path> listMeshes(Path archive) {
    return InputFiles.parseFile(archive, InputLimit.VOLUME_BYTES, MeshArchives::readMeshPaths);
  }

  /**
   * Returns whether {@code file} is a readable zip archive with a mesh in it, which no plug-in
   * reads whole.
   */
  public static boolean containsMesh(Path file) {
    try {
      return ZipArchive.isArchive(file) && !MeshFiles.isMesh(file) && !listMeshes(file).isEmpty();
    } catch (CuspidException reportedWhenRead) {
      return false;
    }
  }

  private static List<Path> readMeshPaths(Path archive) throws IOException {
    Set<Path> stems = new HashSet<>();
    try (ZipArchive zip = ZipArchive.open(archive)) {
      return zip.getEntryNames().stream()
          .map(archive::resolve)
          .filter(path ->
              MeshFiles.isMesh(path) && stems.add(path.resolveSibling(MeshFiles.getStem(path))))
          .toList();
    }
  }

  /** Measures the size first, so that a decompression bomb is rejected before any allocation. */
  static ByteBuffer decompressGzip(ByteBuffer compressed) throws IOException {
    byte[] bytes = new byte[compressed.remaining()];
    compressed.get(bytes);
    int size = 0;
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      byte[] scratch = new byte[1 << 16];
      for (int count = in.read(scratch); count >= 0; count = in.read(scratch)) {
        size = InputLimit.DECOMPRESSED_BYTES.checkCount((long) size + count);
        InputLimit.checkCompressionRatio(size, bytes.length);
      }
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      byte[] content = new byte[size];
      in.readNBytes(content, 0, size);
      return ByteBuffer.wrap(content);
    }
  }
}
