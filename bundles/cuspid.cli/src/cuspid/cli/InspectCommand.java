package cuspid.cli;

import cuspid.data.Table;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.io.TableFiles;
import cuspid.io.ZipArchive;
import cuspid.io.mesh.MeshArchives;
import cuspid.io.mesh.MeshFile;
import cuspid.io.mesh.MeshFiles;
import cuspid.io.photo.PhotoFile;
import cuspid.io.volume.VolumeFile;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cuspid inspect}. */
final class InspectCommand implements Callable<Integer> {
  private static final String ERROR_KEY = "error";

  private final CommandContext context;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Meshes, volumes, DICOM directories, photographs or tables")
  private List<String> files = new ArrayList<>();

  @Option(names = "--json", description = "Print JSON")
  private boolean json;

  InspectCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() {
    List<Map<String, Object>> fileProperties =
        files.parallelStream()
            .flatMap(InspectCommand::expandArchive)
            .map(InspectCommand::readProperties)
            .toList();
    if (json) {
      context.printJson(fileProperties);
    }
    for (Map<String, Object> properties : fileProperties) {
      if (properties.containsKey(ERROR_KEY)) {
        context.err().println(properties.get(ERROR_KEY));
      } else if (!json) {
        context.out().println(properties.remove("file"));
        context.printColumns(
            "  ",
            properties.entrySet().stream()
                .map(entry -> List.of(entry.getKey(), formatValue(entry.getValue())))
                .toList());
      }
    }
    return fileProperties.stream().anyMatch(entry -> entry.containsKey(ERROR_KEY))
        ? CommandContext.EXIT_PARTIAL_FAILURE
        : CommandContext.EXIT_SUCCESS;
  }

  /** A scanner's export stands for its meshes. */
  private static Stream<String> expandArchive(String name) {
    try {
      Path file = Path.of(name);
      return MeshArchives.containsMesh(file) && !VolumeFile.isVolume(file)
          ? MeshArchives.listMeshes(file).stream().map(Path::toString)
          : Stream.of(name);
    } catch (InvalidPathException reportedWhenRead) {
      return Stream.of(name);
    }
  }

  private static Map<String, Object> readProperties(String name) {
    Map<String, Object> properties = new LinkedHashMap<>();
    properties.put("file", name);
    try {
      Path file = Path.of(name);
      if (TableFiles.isTable(file)) {
        Table table = TableFiles.readTable(file);
        properties.put("kind", "table");
        properties.put("rows", table.rows().size());
        properties.put("columns", table.columns());
      } else if (PhotoFile.isPhoto(file)) {
        PhotoFile photo = PhotoFile.readPhoto(file);
        properties.put("kind", "photo");
        properties.put("format", photo.format());
        properties.put("shape", List.of(photo.width(), photo.height()));
        properties.put("orientation", photo.orientation());
        properties.put("mean", photo.computeMeanIntensity());
      } else if (Files.isDirectory(file) || !MeshFiles.isMesh(file) && VolumeFile.isVolume(file)) {
        properties.putAll(readProperties(VolumeFile.open(file)));
      } else if (Files.exists(file) && !MeshFiles.isMesh(file) && !ZipArchive.isArchive(file)) {
        properties.put(
            ERROR_KEY,
            name
                + ": unsupported file extension; docs/formats.md lists the supported mesh, volume, photograph and table formats");
      } else {
        MeshFile meshFile = MeshFiles.readMesh(file);
        properties.put("kind", "mesh");
        properties.put("faces", meshFile.mesh().faceCount());
        properties.put("vertices", meshFile.mesh().vertexCount());
        properties.put("area", meshFile.computeArea());
        properties.put("bounds", meshFile.computeBounds());
        properties.put("face_arrays", List.copyOf(meshFile.faceArrays().keySet()));
        properties.put("vertex_arrays", List.copyOf(meshFile.vertexArrays().keySet()));
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      properties.put(ERROR_KEY, ErrorMessages.formatError(e));
    }
    return properties;
  }

  private static Map<String, Object> readProperties(VolumeFile volume) {
    VoxelGrid grid = volume.getGrid();
    Map<String, Object> properties = new LinkedHashMap<>();
    properties.put("kind", "volume");
    properties.put("format", volume.getFormat());
    properties.put("shape", List.of(grid.sizeI(), grid.sizeJ(), grid.sizeK()));
    properties.put(
        "spacing", Stream.of(grid.stepI(), grid.stepJ(), grid.stepK()).map(Vec3::length).toList());
    properties.put("orientation", volume.getOrientationCode());
    properties.put(
        "origin", new double[] {grid.origin().x(), grid.origin().y(), grid.origin().z()});
    properties.put("mean", volume.computeMeanIntensity());
    return properties;
  }

  private static String formatValue(Object value) {
    return switch (value) {
      case Double number -> String.format(Locale.ROOT, "%.6g", number);
      case double[] point -> "(" + formatValue(Arrays.stream(point).boxed().toList()) + ")";
      case double[][] corners -> formatValue(corners[0]) + " to " + formatValue(corners[1]);
      case List<?> list when list.isEmpty() -> "none";
      case List<?> list ->
          list.stream().map(InspectCommand::formatValue).collect(Collectors.joining(", "));
      default -> value.toString();
    };
  }
}
