package cuspid.cbct.training;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.data.LabelSchema;
import cuspid.data.Volume;
import cuspid.dataset.VolumeCohort;
import cuspid.io.SimulationEvidence;
import cuspid.io.volume.NiftiWriter;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import cuspid.synthesis.Tissue;
import cuspid.synthesis.VolumeSynthesizer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** Renders a label map as a random CBCT volume. */
public final class VolumeSynthesisNode implements CaseNode<VolumeSynthesisNode.Settings> {
  static final Input<LabelMap> LABELS = Input.of("labels", LabelMap.class);
  static final Output<Volume> VOLUME = Output.of("volume", Volume.class);

  record Settings(
      @Setting(value = "0", help = "With the case's id, determines the volume") long seed,
      @Setting(
              value = "false",
              help =
                  "An ordinary scanner and patient, instead of the full range that training uses")
          boolean typical,
      @Setting(value = "false", help = "Write each volume and its tooth labels to a directory")
          boolean write,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "cbct.synthesize",
            Settings.class,
            "Synthesises random CBCT grey values for a label map")
        .in(LABELS)
        .out(VOLUME);
  }

  @Override
  public void run(Settings settings, CaseContext context) throws IOException {
    LabelMap labels = context.get(LABELS);
    describeUnknownStructures(labels).ifPresent(context::note);
    String id = context.subject().id();
    var random =
        new SplittableRandom(new SplittableRandom(settings.seed).nextLong() + id.hashCode());
    // With one thread, rounding does not depend on the machine's core count.
    Volume volume =
        new VolumeSynthesizer(random.nextLong(), random.nextLong(), settings.typical)
            .synthesizeVolume(labels, new ComputeConfig(settings.on.device(), 1))
            .volume();
    if (settings.write) {
      // A model that is trained on files below this marker does not count as trained on real ones.
      byte[] marker =
          "The grey values in this directory are synthetic.\n".getBytes(StandardCharsets.UTF_8);
      context.write(id + "/" + SimulationEvidence.MARKER_FILE, out -> out.write(marker));
      String stem = id + "/" + id;
      context.write(stem + NiftiWriter.EXTENSION, out -> NiftiWriter.writeImage(volume, out));
      context.write(
          stem + VolumeCohort.LABELS_SUFFIX + NiftiWriter.EXTENSION,
          out -> NiftiWriter.writeImage(labels, out));
    }
    context.put(VOLUME, volume);
  }

  /** Returns a note if a structure of {@code labels} has a name that implies no tissue. */
  static Optional<String> describeUnknownStructures(LabelMap labels) {
    LabelLayer structures = labels.structures();
    List<String> names =
        structures == null
            ? List.of()
            : structures.countElements().keySet().stream()
                .filter(label -> Tissue.classifyLabel(label) == Tissue.SOFT)
                .map(LabelSchema.Label::name)
                .toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of("these structures are rendered as soft tissue: " + String.join(", ", names));
  }
}
