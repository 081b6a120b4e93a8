package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Case;
import cuspid.data.Jaw;
import cuspid.data.Sha256;
import cuspid.data.ToothLabels;
import cuspid.io.labels.CorrectionFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Feeds the workbench's label corrections of a virtual patient or a bite to downstream nodes. */
public final class CorrectedLabelsNode implements CaseNode<CorrectedLabelsNode.Settings> {
  static final Input<ToothLabels> INPUT_LABELS = Input.of("labels", ToothLabels.class);
  static final Output<ToothLabels> LABELS = Output.of("labels", ToothLabels.class);

  record Settings(
      @Setting(
              help = "The directory in which the workbench saves corrected labels",
              fingerprinted = true)
          Path folder) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "labels.corrected",
            Settings.class,
            "Outputs the manually corrected labels if they exist, otherwise the input labels")
        .in(INPUT_LABELS)
        .out(LABELS);
  }

  @Override
  public String fingerprint(Settings settings, Case subject) throws IOException {
    var hashes = new StringBuilder();
    for (Jaw jaw : Jaw.values()) {
      Path file = CorrectionFiles.getPathForCase(settings.folder(), subject.id(), jaw);
      hashes.append(Files.exists(file) ? Sha256.of(Files.readAllBytes(file)) : "-");
    }
    return hashes.toString();
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    ToothLabels inputLabels = context.get(INPUT_LABELS);
    Path file =
        CorrectionFiles.getPathForCase(
            settings.folder(), context.subject().id(), inputLabels.jaw());
    if (Files.exists(file)) {
      context.note(CorrectionFiles.formatNote(inputLabels.jaw()));
      ToothLabels corrected = CorrectionFiles.readLabels(file, inputLabels.scan());
      context.put(
          LABELS,
          corrected.provenance().isKnown()
              ? corrected
              : corrected.withProvenance(inputLabels.provenance().withCorrectionBy(null)));
    } else {
      context.put(LABELS, inputLabels);
    }
  }
}
