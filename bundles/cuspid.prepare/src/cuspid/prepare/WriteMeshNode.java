package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.io.mesh.MeshFormat;
import java.io.IOException;

/** Writes a scan in another format, optionally transformed to its arch frame. */
public final class WriteMeshNode implements CaseNode<WriteMeshNode.Settings> {
  static final Input<Scan> SCAN = Input.of("scan", Scan.class);

  record Settings(
      @Setting(help = "The file format", value = "ply") MeshFormat format,
      @Setting(
              help = "Whether to write an oriented scan in its arch frame, in millimetres",
              value = "false")
          boolean upright) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of("write.mesh", Settings.class, "Writes a scan's mesh").in(SCAN);
  }

  @Override
  public void run(Settings settings, CaseContext context) throws IOException {
    Scan scan = context.get(SCAN);
    Mesh mesh = settings.upright() ? scan.upright() : scan.mesh();
    MeshFormat format = settings.format();
    context.write(
        context.subject().id() + "." + format.getExtension(), out -> format.writeMesh(mesh, out));
  }
}
