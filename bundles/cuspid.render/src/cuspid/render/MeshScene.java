package cuspid.render;

import cuspid.data.Mesh;
import java.util.Arrays;

/** A mesh with per-face colours, which can be rendered from any view and on any thread. */
public final class MeshScene {
  final Mesh mesh;
  final int[] colours;

  /** The unit normal at each vertex. */
  final float[] normals;

  private MeshScene(Mesh mesh, int[] colours, float[] normals) {
    if (colours.length != mesh.faceCount()) {
      throw new IllegalArgumentException(
          colours.length + " colours for " + mesh.faceCount() + " faces");
    }
    this.mesh = mesh;
    this.colours = colours;
    this.normals = normals;
  }

  /** Creates a scene with one 0xRRGGBB colour per face. */
  public static MeshScene of(Mesh mesh, int[] colours) {
    return new MeshScene(mesh, colours, mesh.vertexNormals());
  }

  /** Creates a scene with a uniform colour. */
  public static MeshScene of(Mesh mesh, int rgb) {
    int[] colours = new int[mesh.faceCount()];
    Arrays.fill(colours, rgb);
    return of(mesh, colours);
  }

  /** Returns a scene with other colours that shares the mesh and the normals. */
  public MeshScene withColours(int[] faceColours) {
    return new MeshScene(mesh, faceColours, normals);
  }

  public Mesh getMesh() {
    return mesh;
  }

  public int[] getColours() {
    return colours;
  }

  public float[] getNormals() {
    return normals;
  }

  /** Renders with smooth shading on a white background, with four samples per pixel. */
  public RgbImage renderImage(OrthographicCamera camera) {
    return renderImage(camera, ColourPalette.BACKGROUND);
  }

  public RgbImage renderImage(OrthographicCamera camera, int background) {
    return new DeferredShader(this, rasterizeSupersampled(camera), background).renderImage();
  }

  FaceIdBuffer rasterizeSupersampled(OrthographicCamera camera) {
    return FaceIdBuffer.rasterize(mesh, camera.withDoubleResolution());
  }
}
