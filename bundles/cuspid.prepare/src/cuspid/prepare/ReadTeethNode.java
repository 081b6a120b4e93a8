package cuspid.prepare;

import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.data.WholeTeeth;
import cuspid.data.WholeTooth;
import cuspid.dataset.CaseIdGenerator;
import cuspid.dataset.ScanCohort;
import cuspid.dental.arch.LengthUnit;
import cuspid.geometry.ToothSurfaceExtractor;
import cuspid.io.ZipArchive;
import cuspid.io.mesh.MeshArchives;
import cuspid.io.mesh.MeshFiles;
import cuspid.io.volume.VolumeFile;
import cuspid.io.volume.VoxelNumbering;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads whole teeth: one from each mesh, and all from each label map. */
public final class ReadTeethNode implements SourceNode<ReadTeethNode.Settings> {
  static final Output<WholeTeeth> TEETH = Output.of("teeth", WholeTeeth.class);

  record Settings(
      @Setting(help = "Meshes of one tooth each, label maps, or directories of meshes")
          List<Path> files,
      @Setting(help = "The length unit of the meshes", value = "mm") LengthUnit units,
      NumberingSettings labels) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "read.teeth", Settings.class, "Reads teeth with their roots from meshes or label maps")
        .out(TEETH);
  }

  @Override
  public List<Problem> check(Settings settings) {
    return settings.files.isEmpty()
        ? List.of(new Problem("files", "no tooth files are specified", "Set `files`."))
        : List.of();
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    VoxelNumbering numbering = settings.labels.createNumbering();
    List<Path> files =
        settings.files.stream().flatMap(ReadTeethNode::expandDirectory).distinct().toList();
    Map<Path, String> ids = CaseIdGenerator.assignIds(files);
    List<Item> items = new ArrayList<>();
    for (Path file : files) {
      Case subject =
          new Case(
              Objects.requireNonNull(ids.get(file)), null, "", Map.of("file", file.toString()));
      items.add(
          new Item(
              subject,
              VolumeFile.getSourceFiles(ZipArchive.getPhysicalFile(file)),
              caseContext ->
                  caseContext.put(
                      TEETH,
                      new WholeTeeth(
                          file.toString(), readTeeth(file, numbering, settings.units)))));
    }
    return items;
  }

  private static Stream<Path> expandDirectory(Path path) {
    List<ScanCohort.ScanEntry> entries =
        Files.isDirectory(path) || MeshArchives.containsMesh(path)
            ? ScanCohort.discover(List.of(path)).entries()
            : List.of();
    return entries.isEmpty()
        ? Stream.of(path)
        : entries.stream().map(ScanCohort.ScanEntry::meshFile);
  }

  private static List<WholeTooth> readTeeth(Path file, VoxelNumbering numbering, LengthUnit units) {
    if (Files.isDirectory(file)) {
      throw new CuspidException(file + ": the directory contains no meshes");
    }
    if (VolumeFile.isVolume(file)) {
      return ToothSurfaceExtractor.extractTeeth(
          VolumeFile.open(file).readLabelMap(numbering), _ -> true);
    }
    var toMillimetres = new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z, units.getMillimetres());
    return List.of(
        new WholeTooth(null, MeshFiles.readMesh(file).mesh().transformTo(toMillimetres), null));
  }
}
