package cuspid.io.mesh;

import cuspid.data.LabelProvenance;
import cuspid.data.Mesh;
import cuspid.io.ProvenanceTag;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;

/** The mesh output formats. All preserve vertex and face order. */
public enum MeshFormat {
  PLY,
  VTP,
  STL,
  OBJ;

  public String getExtension() {
    return name().toLowerCase(Locale.ROOT);
  }

  public void writeMesh(Mesh mesh, OutputStream out) throws IOException {
    writeMesh(mesh, new byte[0], new int[0], out);
  }

  /** As below, for labels of unknown provenance. */
  public void writeMesh(Mesh mesh, byte[] labels, int[] colours, OutputStream out)
      throws IOException {
    writeMesh(mesh, labels, colours, LabelProvenance.UNKNOWN, out);
  }

  /**
   * Writes a mesh with a {@code label} and a colour per face; STL and OBJ support neither.
   *
   * @param labels one per face, or empty
   * @param colours one 0xRRGGBB value per face, or empty
   * @param provenance of the labels, for the header
   */
  public void writeMesh(
      Mesh mesh, byte[] labels, int[] colours, LabelProvenance provenance, OutputStream out)
      throws IOException {
    String tag = ProvenanceTag.format(provenance);
    switch (this) {
      case PLY -> writePly(mesh, labels, colours, tag, out);
      case VTP -> writeVtp(mesh, labels, colours, tag, out);
      case STL -> writeStl(mesh, out);
      case OBJ -> writeObj(mesh, out);
    }
  }

  private static void writeObj(Mesh mesh, OutputStream out) throws IOException {
    float[] vertices = mesh.vertices();
    int[] faces = mesh.faces();
    Writer text = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.US_ASCII));
    for (int i = 0; i < vertices.length; i += 3) {
      text.write("v " + vertices[i] + " " + vertices[i + 1] + " " + vertices[i + 2] + "\n");
    }
    for (int i = 0; i < faces.length; i += 3) {
      text.write(
          "f " + (faces[i] + 1) + " " + (faces[i + 1] + 1) + " " + (faces[i + 2] + 1) + "\n");
    }
    text.flush();
  }

  private static void writeStl(Mesh mesh, OutputStream out) throws IOException {
    ByteBuffer bytes =
        allocateBuffer(StlReader.HEADER_BYTES + StlReader.FACET_BYTES * mesh.faceCount());
    bytes
        .put(toAscii(String.format(Locale.ROOT, "%-80s", "Written by Cuspid")))
        .putInt(mesh.faceCount());
    float[] normals = mesh.faceNormals();
    for (int i = 0; i < normals.length; i += 3) {
      putTriple(bytes, normals, i);
      for (int corner = 0; corner < 3; corner++) {
        putTriple(bytes, mesh.vertices(), 3 * mesh.faces()[i + corner]);
      }
      bytes.putShort((short) 0);
    }
    out.write(bytes.array());
  }

  private static void writePly(
      Mesh mesh, byte[] labels, int[] colours, String tag, OutputStream out) throws IOException {
    out.write(
        toAscii(
            "ply\nformat binary_little_endian 1.0\ncomment Written by Cuspid\n"
                + (labels.length > 0 ? "comment " + tag + "\n" : "")
                + "element vertex "
                + mesh.vertexCount()
                + "\nproperty float x\nproperty float y\nproperty float z\nelement face "
                + mesh.faceCount()
                + "\nproperty list uchar int vertex_indices\n"
                + (colours.length > 0
                    ? "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                    : "")
                + (labels.length > 0 ? "property uchar label\n" : "")
                + "end_header\n"));
    out.write(toBytes(mesh.vertices()));
    int[] faces = mesh.faces();
    ByteBuffer bytes = allocateBuffer(13 * mesh.faceCount() + 3 * colours.length + labels.length);
    for (int face = 0; face < mesh.faceCount(); face++) {
      bytes
          .put((byte) 3)
          .putInt(faces[3 * face])
          .putInt(faces[3 * face + 1])
          .putInt(faces[3 * face + 2]);
      if (colours.length > 0) {
        putColour(bytes, colours[face]);
      }
      if (labels.length > 0) {
        bytes.put(labels[face]);
      }
    }
    out.write(bytes.array());
  }

  private static void writeVtp(
      Mesh mesh, byte[] labels, int[] colours, String tag, OutputStream out) throws IOException {
    out.write(
        toAscii(
            "<?xml version=\"1.0\"?>\n"
                + (labels.length > 0 ? "<!-- " + tag + " -->\n" : "")
                + "<VTKFile type=\"PolyData\" version=\"0.1\""
                + " byte_order=\"LittleEndian\" header_type=\"UInt32\">\n<PolyData>\n<Piece"
                + " NumberOfPoints=\""
                + mesh.vertexCount()
                + "\" NumberOfPolys=\""
                + mesh.faceCount()
                + "\">\n"
                + (labels.length > 0 ? "<CellData Scalars=\"label\">\n" : "<CellData>\n")));
    ByteBuffer rgb = allocateBuffer(3 * colours.length);
    for (int colour : colours) {
      putColour(rgb, colour);
    }
    writeDataArray("UInt8", "label", 1, labels, out);
    writeDataArray("UInt8", MeshFile.COLOUR, 3, rgb.array(), out);
    out.write(toAscii("</CellData>\n<Points>\n"));
    writeDataArray("Float32", "Points", 3, toBytes(mesh.vertices()), out);
    out.write(toAscii("</Points>\n<Polys>\n"));
    ByteBuffer connectivity = allocateBuffer(4 * mesh.faces().length);
    connectivity.asIntBuffer().put(mesh.faces());
    writeDataArray("Int32", "connectivity", 1, connectivity.array(), out);
    ByteBuffer offsets = allocateBuffer(4 * mesh.faceCount());
    for (int face = 1; face <= mesh.faceCount(); face++) {
      offsets.putInt(3 * face);
    }
    writeDataArray("Int32", "offsets", 1, offsets.array(), out);
    out.write(toAscii("</Polys>\n</Piece>\n</PolyData>\n</VTKFile>\n"));
  }

  private static void writeDataArray(
      String type, String name, int components, byte[] values, OutputStream out)
      throws IOException {
    if (values.length > 0) {
      out.write(
          toAscii(
              "<DataArray type=\""
                  + type
                  + "\" Name=\""
                  + name
                  + "\" NumberOfComponents=\""
                  + components
                  + "\" format=\"binary\">"));
      out.write(
          Base64.getEncoder()
              .encode(allocateBuffer(4 + values.length).putInt(values.length).put(values).array()));
      out.write(toAscii("</DataArray>\n"));
    }
  }

  private static void putTriple(ByteBuffer bytes, float[] values, int offset) {
    bytes.putFloat(values[offset]).putFloat(values[offset + 1]).putFloat(values[offset + 2]);
  }

  private static void putColour(ByteBuffer bytes, int rgb) {
    bytes.put((byte) (rgb >> 16)).put((byte) (rgb >> 8)).put((byte) rgb);
  }

  private static byte[] toBytes(float[] values) {
    ByteBuffer bytes = allocateBuffer(4 * values.length);
    bytes.asFloatBuffer().put(values);
    return bytes.array();
  }

  private static ByteBuffer allocateBuffer(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static byte[] toAscii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }
}
