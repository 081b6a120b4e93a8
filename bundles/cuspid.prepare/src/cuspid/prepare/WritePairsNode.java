package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.dataset.VolumeCohort;
import cuspid.io.volume.NiftiWriter;
import java.io.IOException;
import java.util.Optional;

/** Writes a patient's two volumes as NIfTI, with draft segmentations for manual correction. */
public final class WritePairsNode implements CaseNode<NoSettings> {
  static final Input<Volume> T0 = Input.of("t0", Volume.class);
  static final Input<Volume> T1 = Input.of("t1", Volume.class);
  static final Input<LabelMap> T0_LABELS = Input.optional("t0_labels", LabelMap.class);
  static final Input<LabelMap> T1_LABELS = Input.optional("t1_labels", LabelMap.class);

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of(
            "write.pairs",
            NoSettings.class,
            "Writes CBCT pairs as NIfTI without any DICOM tag, with draft segmentations next to them")
        .in(T0, T1, T0_LABELS, T1_LABELS);
  }

  @Override
  public void run(NoSettings settings, CaseContext context) throws IOException {
    writeTimePoint(context, "_T0", T0, T0_LABELS);
    writeTimePoint(context, "_T1", T1, T1_LABELS);
    if (context.subject().isSimulated() || context.subject().isSimulationUnverified()) {
      context.note(
          "this patient is simulated: copy SIMULATED.txt here before training on these files");
    }
  }

  private static void writeTimePoint(
      CaseContext context, String timeSuffix, Input<Volume> volumePort, Input<LabelMap> labelPort)
      throws IOException {
    String stem = context.subject().id() + timeSuffix;
    context.write(
        stem + NiftiWriter.EXTENSION, out -> NiftiWriter.writeImage(context.get(volumePort), out));
    Optional<LabelMap> draft = context.find(labelPort);
    if (draft.isPresent()) {
      context.write(
          stem + VolumeCohort.DRAFT_SUFFIX + NiftiWriter.EXTENSION,
          out -> NiftiWriter.writeImage(draft.get(), out));
    }
  }
}
