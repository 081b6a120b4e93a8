package cuspid.prepare;

import cuspid.api.Setting;
import cuspid.io.volume.VoxelNumbering;
import java.nio.file.Path;
import java.util.Optional;

/** The tooth numbering of the label maps that a source node reads. */
record NumberingSettings(
    @Setting(
            help =
                "The tooth numbering scheme of the label maps; auto accepts only unambiguous FDI",
            value = "auto")
        VoxelNumbering.VoxelLabelScheme scheme,
    @Setting(help = "For any other numbering: a CSV table with the columns label and tooth")
        Optional<Path> mapping) {

  VoxelNumbering createNumbering() {
    return mapping.map(VoxelNumbering::readMapping).orElseGet(() -> VoxelNumbering.of(scheme));
  }
}
