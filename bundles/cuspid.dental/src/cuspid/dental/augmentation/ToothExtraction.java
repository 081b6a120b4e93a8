package cuspid.dental.augmentation;

import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Tooth;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.arch.LabelledArch;
import cuspid.geometry.MeshOperations;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Simulates the extraction or partial eruption of a tooth, and reconstructs the gingiva over it.
 */
public final class ToothExtraction {
  private static final int ON_TOOTH = 1;
  private static final int ON_GINGIVA = 2;
  private static final int ON_NEIGHBOUR = 4;

  private ToothExtraction() {}

  /**
   * Removes a tooth from the arch.
   *
   * @param ridgeHeight the height of the healed gingiva above the former gingival margin, in
   *     millimetres
   * @param closureFraction the fraction of the space by which the distal teeth move mesially
   */
  public static LabelledArch extractTooth(
      LabelledArch arch, Tooth tooth, double ridgeHeight, double closureFraction) {
    return closeSpace(
        submergeCrown(arch, tooth, ridgeHeight, _ -> Double.POSITIVE_INFINITY),
        tooth,
        closureFraction);
  }

  /**
   * Makes a tooth partially erupted.
   *
   * @param exposedFraction the fraction of the crown height that remains above the gingiva
   * @param tilt the additional depth per millimetre along x and y
   */
  public static LabelledArch simulatePartialEruption(
      LabelledArch arch, Tooth tooth, double exposedFraction, Vec3 tilt) {
    var heights =
        IntStream.of(arch.getFaceIndices(tooth.fdi()))
            .mapToDouble(face -> arch.mesh().corner(face, 0).z())
            .summaryStatistics();
    double depth = (1 - exposedFraction) * 0.7 * (heights.getMax() - heights.getMin());
    return submergeCrown(arch, tooth, 0.5, point -> depth + point.minus(tooth.centre()).dot(tilt));
  }

  /** Lowers a crown by a position-dependent depth, and covers the submerged part with gingiva. */
  private static LabelledArch submergeCrown(
      LabelledArch arch, Tooth tooth, double ridgeHeight, ToDoubleFunction<Vec3> depth) {
    Mesh mesh = arch.mesh();
    int[] adjacencyFlags = new int[mesh.vertexCount()];
    byte[] neighbourLabels = new byte[adjacencyFlags.length];
    for (int corner = 0; corner < mesh.faces().length; corner++) {
      int vertex = mesh.faces()[corner];
      byte label = arch.labels()[corner / 3];
      if (label == tooth.fdi()) {
        adjacencyFlags[vertex] |= ON_TOOTH;
      } else if (label == Fdi.GINGIVA) {
        adjacencyFlags[vertex] |= ON_GINGIVA;
      } else {
        adjacencyFlags[vertex] |= ON_NEIGHBOUR;
        neighbourLabels[vertex] = label;
      }
    }
    List<Vec3> margin =
        IntStream.range(0, adjacencyFlags.length)
            .filter(vertex -> adjacencyFlags[vertex] == (ON_TOOTH | ON_GINGIVA))
            .mapToObj(vertex -> Vec3.at(mesh.vertices(), vertex))
            .toList();
    if (margin.isEmpty()) {
      return arch;
    }
    float[] vertices = mesh.vertices().clone();
    boolean[] isExposed = new boolean[adjacencyFlags.length];
    for (int vertex = 0; vertex < adjacencyFlags.length; vertex++) {
      if (adjacencyFlags[vertex] == ON_TOOTH) {
        Vec3 point = Vec3.at(vertices, vertex);
        Vec3 gingiva = interpolateGingiva(point, tooth.centre(), margin, ridgeHeight);
        Vec3 lowered = new Vec3(point.x(), point.y(), point.z() - depth.applyAsDouble(point));
        isExposed[vertex] = lowered.z() > gingiva.z();
        (isExposed[vertex] ? lowered : gingiva).writeTo(vertices, vertex);
      }
    }
    Mesh smoothed = new Mesh(vertices, mesh.faces());
    for (int pass = 0; pass < 4; pass++) {
      smoothed =
          MeshOperations.applyLaplacianSmoothing(
              smoothed,
              v -> !isExposed[v] && adjacencyFlags[v] % 2 == 1 && adjacencyFlags[v] < ON_NEIGHBOUR,
              0.9);
    }
    // Faces at a contact now extend from it to the gingiva: they form the neighbour's proximal
    // surface.
    byte[] labels = arch.labels().clone();
    for (int face : arch.getFaceIndices(tooth.fdi())) {
      int exposedCornerCount = 0;
      int adjacentLabel = Fdi.GINGIVA;
      for (int corner = 3 * face; corner < 3 * face + 3; corner++) {
        exposedCornerCount += isExposed[mesh.faces()[corner]] ? 1 : 0;
        adjacentLabel = Math.max(adjacentLabel, neighbourLabels[mesh.faces()[corner]]);
      }
      labels[face] =
          (byte)
              (adjacentLabel == Fdi.GINGIVA && exposedCornerCount >= 2
                  ? tooth.fdi()
                  : adjacentLabel);
    }
    return new LabelledArch(smoothed, labels, arch.jaw());
  }

  private static Vec3 interpolateGingiva(
      Vec3 point, Vec3 centre, List<Vec3> margin, double ridgeHeight) {
    Vec3 offset = point.minus(centre).projectOntoPlane(Vec3.Z);
    Vec3 contracted = centre.plus(offset.times(0.85));
    double height = 0;
    double totalWeight = 0;
    for (Vec3 marginPoint : margin) {
      Vec3 difference = marginPoint.minus(contracted).projectOntoPlane(Vec3.Z);
      double weight = 1 / (difference.dot(difference) + 0.05);
      height += weight * marginPoint.z();
      totalWeight += weight;
    }
    double bulge = ridgeHeight * Math.exp(-offset.dot(offset) / 10);
    return new Vec3(contracted.x(), contracted.y(), height / totalWeight + bulge);
  }

  private static LabelledArch closeSpace(LabelledArch arch, Tooth tooth, double closureFraction) {
    int position = Fdi.position(tooth.fdi());
    int side = position < 8 ? -1 : 1;
    Vec3 centre = tooth.centre();
    Vec3 distal =
        ArchCurve.getBuccalDirection(ArchCurve.projectToArcLength(centre.x(), centre.y()))
            .cross(Vec3.Z)
            .times(side);
    double width = ArchCurve.getMeanToothWidth(arch.jaw(), position);
    double gap = width;
    Vec3 mesialCentre = null;
    Vec3 distalCentre = null;
    for (Tooth other : arch.getTeeth()) {
      int steps = (Fdi.position(other.fdi()) - position) * side;
      mesialCentre = steps == -1 ? other.centre() : mesialCentre;
      distalCentre = steps == 1 ? other.centre() : distalCentre;
    }
    if (mesialCentre != null && distalCentre != null) {
      Vec3 centreOffset = distalCentre.minus(mesialCentre).projectOntoPlane(Vec3.Z);
      double neighbourWidths =
          ArchCurve.getMeanToothWidth(arch.jaw(), position - 1)
              + ArchCurve.getMeanToothWidth(arch.jaw(), position + 1);
      distal = centreOffset.unit();
      gap =
          Math.clamp(centreOffset.length() * width / (width + neighbourWidths / 2), 1, 1.2 * width);
    }
    Vec3 axis = distal;
    double gapWidth = gap;
    return arch.warpVertices(point -> {
      // The compression widens away from the teeth; a crease would otherwise reveal the
      // extraction site.
      Vec3 offset = point.minus(centre);
      double transitionWidth =
          gapWidth + 2.5 * Math.max(0, offset.projectOntoPlane(axis).length() - 5);
      double distalWeight = Math.clamp(offset.dot(axis) / transitionWidth + 0.5, 0, 1);
      double sideWeight = Math.clamp(side * point.x() / 10 + 1, 0, 1);
      return point.minus(axis.times(closureFraction * gapWidth * distalWeight * sideWeight));
    });
  }
}
