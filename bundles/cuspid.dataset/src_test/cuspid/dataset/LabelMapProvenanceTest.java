package cuspid.dataset;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.Case;
import cuspid.data.LabelMap;
import cuspid.data.LabelProvenance;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.io.volume.NiftiWriter;
import cuspid.io.volume.VolumeFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LabelMapProvenanceTest {
  private static final VoxelGrid GRID = new VoxelGrid(1, 1, 2, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);
  private static final LabelProvenance MODEL = LabelProvenance.ofModel("before (net)");
  private static final LabelMap DRAFT =
      new LabelMap(GRID, new byte[] {11, 0}).withProvenance(MODEL);
  private static final LabelMap EDITED = new LabelMap(GRID, new byte[] {11, 11});

  @TempDir Path directory;

  @Test
  void renamedPredictionIsACorrectionOnlyIfItWasEditedAndNamedAsReviewed() throws IOException {
    Path reviewed = writeLabels("a.labels.nii.gz", DRAFT);
    assertEquals(MODEL, inferProvenance(reviewed, DRAFT));
    assertEquals(MODEL.withCorrectionBy(null), inferProvenance(reviewed, EDITED));
    assertEquals(MODEL, inferProvenance(writeLabels("a.nii.gz", DRAFT), EDITED));
  }

  @Test
  void labelMapWithoutAProvenanceIsComparedWithItsDraft() throws IOException {
    Path reviewed = writeLabels("a.labels.nii.gz", EDITED);
    assertEquals(LabelProvenance.ofPerson(null), inferProvenance(reviewed, EDITED));
    writeLabels("a.draft.nii.gz", DRAFT);
    assertEquals(MODEL.withCorrectionBy(null), inferProvenance(reviewed, EDITED));
    assertEquals(MODEL, inferProvenance(reviewed, DRAFT));
  }

  @Test
  void longModelNameIsShortenedToFitTheHeader() throws IOException {
    Path file =
        writeLabels("a.nii.gz", DRAFT.withProvenance(LabelProvenance.ofModel("é".repeat(99))));
    assertEquals(LabelProvenance.ofModel("é".repeat(6)), inferProvenance(file, DRAFT));
    assertEquals(GRID, VolumeFile.open(file).getGrid());
  }

  private static LabelProvenance inferProvenance(Path file, LabelMap labels) {
    return LabelMapProvenance.infer(file, labels, Case.of("a"));
  }

  private Path writeLabels(String name, LabelMap labels) throws IOException {
    Path file = directory.resolve(name);
    try (OutputStream out = Files.newOutputStream(file)) {
      NiftiWriter.writeImage(labels, out);
    }
    return file;
  }
}
