package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.Output;
import cuspid.data.Case;
import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.dataset.LabelMapProvenance;
import cuspid.io.NamedColumnTable;
import cuspid.io.volume.VolumeFile;
import cuspid.io.volume.VoxelNumbering;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The paths of one volume and its label map.
 *
 * @param labels the label map, or null
 */
record VolumePaths(Path volume, @Nullable Path labels) {
  /**
   * Replaces the label map with the entry for {@code name} in {@code labelsByName}, if that is
   * present.
   */
  VolumePaths withLabelsFrom(Optional<Map<String, Path>> labelsByName, String name) {
    return labelsByName.isPresent()
        ? new VolumePaths(volume, labelsByName.get().get(NamedColumnTable.normalizeKey(name)))
        : this;
  }

  List<Path> getSourceFiles() {
    return Stream.concat(Stream.of(volume), Stream.ofNullable(labels))
        .distinct()
        .flatMap(path -> VolumeFile.getSourceFiles(path).stream())
        .toList();
  }

  /** Reads only the connected outputs, because a volume takes hundreds of megabytes. */
  void readOutputs(
      CaseContext context,
      Output<Volume> volumePort,
      Output<LabelMap> labelPort,
      VoxelNumbering numbering) {
    boolean volumeRequired = context.isOutputRequired(volumePort);
    if (volumeRequired) {
      context.put(volumePort, VolumeFile.open(volume).readVolume());
    }
    if (labels == null) {
      context.withhold(labelPort, volume + " has no label map");
    } else if (volumeRequired) {
      OptionalOutputs.putOrWithhold(
          labelPort, () -> readLabels(labels, numbering, context.subject()), context);
    } else if (context.isOutputRequired(labelPort)) {
      context.put(labelPort, readLabels(labels, numbering, context.subject()));
    }
  }

  static LabelMap readLabels(Path file, VoxelNumbering numbering, Case subject) {
    LabelMap labels = VolumeFile.open(file).readLabelMap(numbering);
    return labels.withProvenance(LabelMapProvenance.infer(file, labels, subject));
  }
}
