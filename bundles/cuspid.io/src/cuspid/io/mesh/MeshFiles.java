package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import cuspid.io.ZipArchive;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a mesh in any supported format. Every failure is a CuspidException that includes the file
 * path.
 */
public final class MeshFiles {
  private static final List<String> BUILT_IN_EXTENSIONS =
      List.of("stl", "obj", "ply", "vtp", "vtk", "glb", "3mf", "off");

  /** Cuspid also writes or exchanges these formats, so a plug-in does not replace their readers. */
  private static final Set<String> RESERVED_EXTENSIONS = Set.of("stl", "obj", "ply", "vtp", "vtk");

  private MeshFiles() {}

  /** Returns the supported extensions, in lower case and without the dot. */
  public static List<String> getSupportedExtensions() {
    return Stream.concat(BUILT_IN_EXTENSIONS.stream(), getPluginExtensions().stream())
        .distinct()
        .toList();
  }

  private static List<String> getPluginExtensions() {
    try {
      return MeshReaderRegistry.getExtensions();
    } catch (NoClassDefFoundError outsideEclipse) {
      return List.of();
    }
  }

  /** Returns whether {@code file} has a supported mesh extension, optionally followed by .gz. */
  public static boolean isMesh(Path file) {
    String extension = InputFiles.getExtension(removeGzipExtension(file));
    return BUILT_IN_EXTENSIONS.contains(extension) || getPluginExtensions().contains(extension);
  }

  /** Returns the file name without its extension and any .gz. */
  public static String getStem(Path file) {
    return InputFiles.getStem(removeGzipExtension(file));
  }

  private static Path removeGzipExtension(Path file) {
    return "gz".equals(InputFiles.getExtension(file)) && !getPluginExtensions().contains("gz")
        ? file.resolveSibling(InputFiles.getStem(file))
        : file;
  }

  /** Reads a mesh file, an entry of a zip archive, or the only mesh in a zip archive. */
  public static MeshFile readMesh(Path file) {
    if (ZipArchive.isArchive(file) && !isMesh(file)) {
      List<Path> meshes = MeshArchives.listMeshes(file);
      if (meshes.size() != 1) {
        throw new CuspidException(
            "%s: the archive contains %d meshes, expected one".formatted(file, meshes.size()));
      }
      return readMesh(meshes.getFirst());
    }
    Optional<Path> archive = ZipArchive.findContainingArchive(file);
    if (archive.isEmpty()) {
      return InputFiles.parseFile(file, InputLimit.MESH_BYTES, _ -> parseMesh(file, null));
    }
    return InputFiles.parseFile(
        archive.get(),
        InputLimit.VOLUME_BYTES,
        zip -> {
          try {
            return parseMesh(file, ZipArchive.readEntry(zip, file));
          } catch (CuspidException e) {
            throw new CuspidException(zip.relativize(file) + ": " + e.getMessage(), e);
          }
        });
  }

  /** {@code entryContent} is null for a file on disk. */
  private static MeshFile parseMesh(Path file, @Nullable ByteBuffer entryContent)
      throws IOException {
    if (!isMesh(file)) {
      throw new CuspidException(
          "unsupported mesh format; export it as one of "
              + String.join(", ", getSupportedExtensions()));
    }
    boolean compressed = !removeGzipExtension(file).equals(file);
    String extension = InputFiles.getExtension(removeGzipExtension(file));
    MeshFile meshFile;
    if ("3mf".equals(extension)
        && entryContent == null
        && !compressed
        && !hasPluginReader(extension)) {
      meshFile = ThreeMfReader.readMesh(file);
    } else {
      ByteBuffer content = entryContent == null ? InputFiles.readBytes(file) : entryContent;
      meshFile =
          getReader(extension).read(compressed ? MeshArchives.decompressGzip(content) : content);
    }
    validateMesh(meshFile.mesh());
    return meshFile;
  }

  private static boolean hasPluginReader(String extension) {
    return !RESERVED_EXTENSIONS.contains(extension) && getPluginExtensions().contains(extension);
  }

  private static MeshReader getReader(String extension) {
    return switch (hasPluginReader(extension) ? "" : extension) {
      case "stl" -> StlReader::readMesh;
      case "obj" -> ObjReader::readMesh;
      case "ply" -> PlyReader::readMesh;
      case "vtp" -> VtpReader::readMesh;
      case "vtk" -> VtkReader::readMesh;
      case "glb" -> GlbReader::readMesh;
      case "3mf" -> ThreeMfReader::readMesh;
      case "off" -> OffReader::readMesh;
      default -> MeshReaderRegistry.createReader(extension);
    };
  }

  private static void validateMesh(Mesh mesh) {
    if (InputLimit.FACES.checkCount(mesh.faceCount()) == 0) {
      throw new CuspidException(
          mesh.vertexCount() == 0
              ? "contains no surface: it has no points and no faces"
              : "contains no surface: it has "
                  + mesh.vertexCount()
                  + " points but no faces (a point cloud or lines)");
    }
    checkIndices(mesh.faces(), mesh.vertexCount());
    for (float coordinate : mesh.vertices()) {
      if (!Float.isFinite(coordinate)) {
        replaceUnreferencedNonFiniteVertices(mesh);
        return;
      }
    }
  }

  static void checkIndices(int[] vertexIndices, int vertexCount) {
    for (int vertex : vertexIndices) {
      if (vertex < 0 || vertex >= vertexCount) {
        throw new CuspidException(
            "a face references vertex "
                + vertex
                + " (zero-based), but there are "
                + vertexCount
                + " vertices");
      }
    }
  }

  /**
   * An unreferenced non-finite vertex keeps its index, for per-vertex labels, and gets the
   * coordinates of a valid vertex.
   */
  private static void replaceUnreferencedNonFiniteVertices(Mesh mesh) {
    float[] vertices = mesh.vertices();
    int[] faces = mesh.faces();
    for (int i = 0; i < faces.length; i++) {
      if (!Double.isFinite(mesh.corner(i / 3, i % 3).length())) {
        throw new CuspidException(
            "face "
                + i / 3
                + " (zero-based) has a coordinate that is NaN, infinite or non-numeric");
      }
    }
    for (int i = 0; i < vertices.length; i++) {
      if (!Float.isFinite(vertices[i])) {
        vertices[i] = vertices[3 * faces[0] + i % 3];
      }
    }
  }
}
