package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.data.Mesh;
import cuspid.data.Tooth;
import cuspid.data.ToothLabels;
import cuspid.dataset.ScanCohort;
import cuspid.dental.arch.ArchFrame;
import cuspid.geometry.MeshOperations;
import cuspid.io.labels.LabelJson;
import cuspid.io.labels.ScanNameParser;
import cuspid.io.mesh.MeshFormat;
import cuspid.render.ColourPalette;
import cuspid.render.OrthographicCamera;
import cuspid.render.PreviewRenderer;
import java.io.IOException;
import java.util.stream.IntStream;

/** Writes a scan's labels to files, in the scan's original coordinates and face order. */
public final class WriteLabelsNode implements CaseNode<WriteLabelsNode.Settings> {
  static final Input<ToothLabels> LABELS = Input.of("labels", ToothLabels.class);

  /** The formats that support per-face labels. */
  enum LabelledMeshFormat {
    PLY,
    VTP,
    NONE
  }

  record Settings(
      @Setting(help = "The format of the labelled mesh", value = "ply") LabelledMeshFormat mesh,
      @Setting(help = "Whether to render the occlusal view", value = "true") boolean picture,
      @Setting(help = "Whether to write one STL for each tooth", value = "false") boolean teeth) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "write.labels",
            Settings.class,
            "Writes tooth labels as JSON, a labelled mesh and an image")
        .in(LABELS);
  }

  @Override
  public void run(Settings settings, CaseContext context) throws IOException {
    ToothLabels labels = context.get(LABELS);
    Mesh mesh = labels.scan().mesh();
    byte[] faceLabels = labels.faces();
    int[] colours = ColourPalette.getToothColours(faceLabels);
    String id = context.subject().id();
    context.write(
        id + ".json",
        out -> LabelJson.writeLabels(labels, context.subject().getPatientOrId(), out));
    if (settings.mesh() != LabelledMeshFormat.NONE) {
      MeshFormat format =
          settings.mesh() == LabelledMeshFormat.PLY ? MeshFormat.PLY : MeshFormat.VTP;
      context.write(
          id + ScanNameParser.LABELLED_SUFFIX + "." + format.getExtension(),
          out -> format.writeMesh(mesh, faceLabels, colours, labels.provenance(), out));
    }
    if (settings.picture()) {
      OrthographicCamera camera =
          PreviewRenderer.createCamera(labels, PreviewRenderer.DEFAULT_WIDTH, ArchFrame::of);
      context.write(
          id + ".png",
          out ->
              out.write(PreviewRenderer.renderWithToothNumbers(labels, colours, camera).toPng()));
    }
    if (settings.teeth()) {
      for (Tooth tooth : labels.teeth()) {
        int[] crownFaces =
            IntStream.range(0, faceLabels.length)
                .filter(face -> faceLabels[face] == tooth.fdi())
                .toArray();
        context.write(
            id + ScanCohort.TEETH_DIRECTORY_SUFFIX + "/" + tooth.fdi() + ".stl",
            out -> MeshFormat.STL.writeMesh(MeshOperations.extractSubmesh(mesh, crownFaces), out));
      }
    }
  }
}
