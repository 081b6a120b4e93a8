package cuspid.yolo;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.api.TrainingCases;
import cuspid.data.Case;
import cuspid.data.Mesh;
import cuspid.data.Table;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.dental.arch.LabelledArch;
import cuspid.io.TableFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the boxes of all cases as a table, and evaluates them where there is a reference. */
public final class BoxExportNode implements GatherNode<BoxExportNode.Settings> {
  private static final Input<ToothBoxes> BOXES = Input.of("boxes", ToothBoxes.class);
  private static final Input<ToothLabels> REFERENCE =
      Input.optional("reference", ToothLabels.class);
  private static final Output<Table> TABLE = Output.of("boxes", Table.class);

  /** The node's settings. */
  public record Settings(
      @Setting(value = "false", help = "Allow evaluating a model on cases that it was trained on")
          boolean allowTrainingCases) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "yolo.boxes",
            Settings.class,
            "Writes boxes.csv and, given reference labels, precision, recall and mAP by tooth")
        .citing(ToothDetector.CITATION)
        .in(BOXES, REFERENCE)
        .out(TABLE);
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    List<List<String>> rows = new ArrayList<>();
    var metrics = new DetectionMetrics();
    boolean hasReference = false;
    for (Case subject : context.cases()) {
      context.progress().checkCancelled();
      Result<ToothBoxes> result = context.results(BOXES, subject).getFirst();
      ToothBoxes detections = result.failure().isEmpty() ? result.value() : null;
      for (ToothBox box : detections == null ? List.<ToothBox>of() : detections.boxes()) {
        rows.add(
            Table.formatRow(
                subject.id(),
                box.fdi(),
                box.confidence(),
                box.xMin(),
                box.yMin(),
                box.xMax(),
                box.yMax()));
      }
      for (Result<ToothLabels> reference : context.results(REFERENCE, subject)) {
        if (reference.failure().isEmpty()) {
          ToothLabels labels = reference.value();
          String hash = labels.scan().mesh().contentHash();
          TrainingCases.check(result, subject, hash, settings.allowTrainingCases());
          evaluateCase(metrics, labels, detections);
          hasReference = true;
        }
      }
    }
    List<String> columns =
        List.of("case", "tooth", "confidence", "x_min_mm", "y_min_mm", "x_max_mm", "y_max_mm");
    var table = new Table(columns, rows).withPatients(context.cases());
    context.write(
        "boxes.csv", out -> TableFiles.writeCsv(table.withSimulationCaveat(context.cases()), out));
    context.put(TABLE, table);
    if (hasReference) {
      context.write(
          "detection.csv",
          out -> TableFiles.writeCsv(metrics.toTable().withSimulationCaveat(context.cases()), out));
    }
  }

  /**
   * Reference boxes are computed in the detector's frame; in a failed case every tooth is a false
   * negative.
   */
  private static void evaluateCase(
      DetectionMetrics metrics, ToothLabels labels, @Nullable ToothBoxes detections) {
    if (detections == null) {
      metrics.addScan(LabelledArch.of(labels).computeBoundingBoxes(), List.of());
    } else {
      Mesh orientedMesh = labels.scan().mesh().transformTo(detections.scan().requirePose());
      metrics.addScan(
          new LabelledArch(orientedMesh, labels.faces(), labels.jaw()).computeBoundingBoxes(),
          detections.boxes().stream().map(box -> box.withPadding(-detections.margin())).toList());
    }
  }
}
