package cuspid.dental.arch;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.data.Tooth;
import cuspid.data.ToothBox;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.geometry.MeshOperations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A labelled mesh in the arch frame, the input to training and augmentation. */
public record LabelledArch(Mesh mesh, byte[] labels, Jaw jaw) {
  /** Smaller regions, in square millimetres, are label noise. */
  public static final double MIN_TOOTH_AREA = 5;

  /** Square millimetres in the occlusal view: premolars cover under 70, first molars about 100. */
  static final double MAX_PREMOLAR_AREA = 80;

  /** Transforms a scan to the arch frame estimated from its labels. */
  public static LabelledArch of(ToothLabels labels) {
    return new LabelledArch(ArchFrame.orientScan(labels).upright(), labels.faces(), labels.jaw());
  }

  /** The teeth, in their order along the arch. */
  public List<Tooth> getTeeth() {
    return ToothLabels.of(Scan.of(mesh), jaw, labels).teeth().stream()
        .filter(tooth -> tooth.area() > MIN_TOOTH_AREA)
        .sorted(Comparator.comparingInt(tooth -> Fdi.position(tooth.fdi())))
        .toList();
  }

  /** Each tooth's tight bounding box in the occlusal view, in order along the arch. */
  public List<ToothBox> computeBoundingBoxes() {
    List<ToothBox> boxes = new ArrayList<>();
    for (Tooth tooth : getTeeth()) {
      double[] min = {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};
      double[] max = {Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY};
      for (int face : getFaceIndices(tooth.fdi())) {
        for (int corner = 0; corner < 3; corner++) {
          Vec3 point = mesh.corner(face, corner);
          // Outlier faces with this label on another tooth must not enlarge the box.
          if (point.minus(tooth.centre()).projectOntoPlane(Vec3.Z).length() < 9.5) {
            min[0] = Math.min(min[0], point.x());
            min[1] = Math.min(min[1], point.y());
            max[0] = Math.max(max[0], point.x());
            max[1] = Math.max(max[1], point.y());
          }
        }
      }
      if (min[0] < max[0] && min[1] < max[1]) {
        float[] positions = new float[Fdi.POSITIONS];
        positions[Fdi.position(tooth.fdi())] = 1;
        boxes.add(new ToothBox(tooth.fdi(), 1, min[0], min[1], max[0], max[1], positions));
      }
    }
    return boxes;
  }

  /** A crown's projected area in the occlusal view, in square millimetres. */
  public double computeProjectedArea(int fdi) {
    return IntStream.of(getFaceIndices(fdi))
        .mapToDouble(face -> Math.max(0, mesh.areaVector(face).z() / 2))
        .sum();
  }

  /**
   * Removes the teeth of each quadrant in which a molar-sized crown is numbered as a premolar.
   * There the numbering ignored a missing tooth, or the crown is a primary molar; 3D-IOSSeg has
   * both.
   */
  public LabelledArch removeMisnumberedQuadrants() {
    LabelledArch arch = this;
    for (int position : new int[] {3, 12}) {
      int premolar = Fdi.at(jaw, position);
      if (computeProjectedArea(premolar) > MAX_PREMOLAR_AREA) {
        byte[] previousLabels = arch.labels;
        arch = arch.filterFaces(face -> previousLabels[face] / 10 != premolar / 10);
      }
    }
    return arch;
  }

  /** The indices of the faces labelled {@code fdi}. */
  public int[] getFaceIndices(int fdi) {
    return IntStream.range(0, labels.length).filter(face -> labels[face] == fdi).toArray();
  }

  /** The same faces and labels with other vertices. */
  public LabelledArch withMesh(Mesh transformedMesh) {
    return new LabelledArch(transformedMesh, labels, jaw);
  }

  /** Applies {@code warp} to each vertex. */
  public LabelledArch warpVertices(UnaryOperator<Vec3> warp) {
    return transformVertices((point, _) -> warp.apply(point));
  }

  /** Maps a vertex's position and index to its new position. */
  public interface VertexTransform {
    Vec3 apply(Vec3 point, int vertex);
  }

  public LabelledArch transformVertices(VertexTransform transform) {
    float[] vertices = new float[mesh.vertices().length];
    for (int vertex = 0; vertex < mesh.vertexCount(); vertex++) {
      transform.apply(Vec3.at(mesh.vertices(), vertex), vertex).writeTo(vertices, vertex);
    }
    return withMesh(new Mesh(vertices, mesh.faces()));
  }

  /** Keeps only the faces that satisfy {@code predicate}. */
  public LabelledArch filterFaces(IntPredicate predicate) {
    int[] selectedFaces = IntStream.range(0, labels.length).filter(predicate).toArray();
    byte[] selectedLabels = new byte[selectedFaces.length];
    for (int i = 0; i < selectedFaces.length; i++) {
      selectedLabels[i] = labels[selectedFaces[i]];
    }
    return new LabelledArch(
        MeshOperations.extractSubmesh(mesh, selectedFaces), selectedLabels, jaw);
  }

  /** Appends a mesh whose faces are all labelled {@code fdi}. */
  public LabelledArch appendMesh(Mesh additionalMesh, int fdi) {
    byte[] combinedLabels = Arrays.copyOf(labels, labels.length + additionalMesh.faceCount());
    Arrays.fill(combinedLabels, labels.length, combinedLabels.length, (byte) fdi);
    return new LabelledArch(MeshOperations.concatenate(mesh, additionalMesh), combinedLabels, jaw);
  }

  /** Mirrors the mesh and the FDI numbers left to right. */
  public LabelledArch mirrorArch() {
    byte[] mirroredLabels = new byte[labels.length];
    for (int face = 0; face < mirroredLabels.length; face++) {
      mirroredLabels[face] = (byte) Fdi.getContralateral(labels[face]);
    }
    return new LabelledArch(MeshOperations.mirrorX(mesh), mirroredLabels, jaw);
  }
}
