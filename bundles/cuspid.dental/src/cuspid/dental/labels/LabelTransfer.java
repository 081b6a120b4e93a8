package cuspid.dental.labels;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.dental.arch.LengthUnit;
import cuspid.geometry.FaceAdjacency;
import cuspid.geometry.MeshOperations;
import cuspid.geometry.SurfaceSampler;
import cuspid.geometry.TriangleBvh;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Labels transferred to a scan from another mesh of the same surface: reordered, remeshed, split
 * into teeth, or with synthetic proximal surfaces and roots. No registration is performed.
 *
 * @param faceLabels a label for each of the scan's faces
 * @param medianDistance the median distance between the two surfaces where they overlap, in
 *     millimetres
 * @param unmatchedTeeth teeth of the source mesh that do not lie on the scan, and are excluded
 */
public record LabelTransfer(
    byte[] faceLabels, double medianDistance, List<Integer> unmatchedTeeth) {
  /** The maximum surface displacement caused by remeshing. */
  public static final double DEFAULT_TOLERANCE_MM = 0.5;

  /** The square root of a typical scan's area. */
  private static final double TYPICAL_SCAN_SIZE_MM = 60;

  /** A crown exceeds this fraction of its tooth's area, even with three roots. */
  private static final double MIN_MATCHED_FRACTION = 0.08;

  /**
   * Throws a CuspidException if the surfaces do not coincide.
   *
   * @param tolerance in millimetres, regardless of the two meshes' common unit
   */
  public static LabelTransfer transferLabels(
      Mesh scan, Mesh source, byte[] labels, double tolerance) {
    if (Arrays.equals(scan.faces(), source.faces())
        && Arrays.equals(scan.vertices(), source.vertices())) {
      return new LabelTransfer(labels, 0, List.of());
    }
    SurfaceSampler surface = SurfaceSampler.of(scan);
    double area = Arrays.stream(sumAreasByLabel(surface.areas(), new byte[scan.faceCount()])).sum();
    double millimetresPerUnit =
        LengthUnit.rankByPlausibility(Math.sqrt(area), TYPICAL_SCAN_SIZE_MM)
            .getFirst()
            .getMillimetres();
    float[] sourceAreas = source.faceAreas();
    int[] nonDegenerateFaces =
        IntStream.range(0, labels.length).filter(f -> sourceAreas[f] > 0).toArray();
    SurfaceCorrespondence correspondence =
        SurfaceCorrespondence.of(
            surface, source, nonDegenerateFaces, labels, tolerance / millimetresPerUnit);
    double medianDistanceMm = correspondence.medianDistance * millimetresPerUnit;
    if (Double.isNaN(medianDistanceMm)) {
      throw createMismatchException("no part of it is within " + tolerance + " mm of the scan");
    }
    // Surfaces that merely intersect have uniform distances, so their median is half the tolerance.
    if (medianDistanceMm > tolerance / 4) {
      throw createMismatchException(
          String.format(Locale.ROOT, "the median surface distance is %.2f mm", medianDistanceMm));
    }
    byte[] transferredLabels = correspondence.getFilteredLabels(surface);
    double[] sourceLabelAreas = sumAreasByLabel(sourceAreas, labels);
    double[] matchedAreas = sumAreasByLabel(surface.areas(), transferredLabels);
    List<Integer> teeth =
        IntStream.range(1, Fdi.LIMIT).filter(t -> sourceLabelAreas[t] > 0).boxed().toList();
    double meanToothArea = teeth.stream().mapToDouble(t -> sourceLabelAreas[t]).average().orElse(0);
    // Tiny mislabelled regions may fall between the scan's faces, and do not indicate a frame
    // mismatch.
    List<Integer> unmatched =
        teeth.stream()
            .filter(t ->
                sourceLabelAreas[t] > 0.05 * meanToothArea
                    && matchedAreas[t] < MIN_MATCHED_FRACTION * sourceLabelAreas[t])
            .toList();
    if (unmatched.isEmpty()) {
      return new LabelTransfer(transferredLabels, medianDistanceMm, unmatched);
    }
    // Vendors export both jaws into one directory, so only this scan's jaw has to match.
    int largestTooth =
        teeth.stream()
            .max((a, b) -> Double.compare(matchedAreas[a], matchedAreas[b]))
            .orElseThrow();
    List<Integer> sameJawTeeth =
        teeth.stream().filter(t -> Fdi.jaw(t) == Fdi.jaw(largestTooth)).toList();
    long unmatchedCount = sameJawTeeth.stream().filter(unmatched::contains).count();
    if (3 * unmatchedCount > sameJawTeeth.size()) {
      throw createMismatchException(
          unmatchedCount + " of its " + sameJawTeeth.size() + " teeth are not on the scan");
    }
    int[] retainedFaces =
        Arrays.stream(nonDegenerateFaces)
            .filter(f -> !unmatched.contains((int) labels[f]))
            .toArray();
    SurfaceCorrespondence retainedCorrespondence =
        SurfaceCorrespondence.of(
            surface, source, retainedFaces, labels, tolerance / millimetresPerUnit);
    return new LabelTransfer(
        retainedCorrespondence.getFilteredLabels(surface), medianDistanceMm, unmatched);
  }

  private static CuspidException createMismatchException(String reason) {
    return new CuspidException(
        "the result is in another coordinate frame or unit, or belongs to another scan: " + reason);
  }

  private static double[] sumAreasByLabel(float[] areas, byte[] labels) {
    double[] sums = new double[Fdi.LIMIT];
    for (int face = 0; face < labels.length; face++) {
      sums[labels[face]] += areas[face];
    }
    return sums;
  }

  /**
   * For each face of the scan, the label of the nearest source face and its distance, which is
   * infinite if unmatched.
   */
  private record SurfaceCorrespondence(
      byte[] labels, float[] distances, double medianDistance, double tolerance) {
    static SurfaceCorrespondence of(
        SurfaceSampler scan, Mesh sourceMesh, int[] faceIndices, byte[] labels, double tolerance) {
      Mesh source = MeshOperations.extractSubmesh(sourceMesh, faceIndices);
      TriangleBvh.NearestFaces nearest =
          TriangleBvh.of(source).findNearestFaces(scan.centres(), tolerance);
      boolean[] isBoundaryFace = findBoundaryFaces(source);
      float[] distances = nearest.distances();
      byte[] matchedLabels = new byte[distances.length];
      float[] matchedDistances = new float[distances.length];
      int count = 0;
      for (int face = 0; face < matchedLabels.length; face++) {
        int sourceFace = nearest.faces()[face];
        if (sourceFace == TriangleBvh.NONE) {
          continue;
        }
        if (isBoundaryFace[sourceFace]) {
          // Gingiva next to a crown's open boundary is near the crown, but does not project onto
          // it.
          Vec3 displacement = Vec3.at(scan.centres(), face).minus(source.corner(sourceFace, 0));
          double height = Math.abs(displacement.dot(source.areaVector(sourceFace).unit()));
          if (distances[face] > 1.05 * height + 1e-4 * tolerance) {
            distances[face] = Float.POSITIVE_INFINITY;
            continue;
          }
        }
        matchedLabels[face] = labels[faceIndices[sourceFace]];
        matchedDistances[count++] = distances[face];
      }
      Arrays.sort(matchedDistances, 0, count);
      return new SurfaceCorrespondence(
          matchedLabels,
          distances,
          count == 0 ? Double.NaN : matchedDistances[count / 2],
          tolerance);
    }

    private static boolean[] findBoundaryFaces(Mesh mesh) {
      int[] neighbours = FaceAdjacency.of(mesh).neighbours();
      int[] corners = mesh.faces();
      boolean[] isBoundaryVertex = new boolean[mesh.vertexCount()];
      for (int edge = 0; edge < corners.length; edge++) {
        if (neighbours[edge] == FaceAdjacency.NONE) {
          isBoundaryVertex[corners[edge]] = true;
          isBoundaryVertex[corners[FaceAdjacency.getEdgeEnd(edge)]] = true;
        }
      }
      boolean[] isBoundaryFace = new boolean[mesh.faceCount()];
      for (int corner = 0; corner < corners.length; corner++) {
        isBoundaryFace[corner / 3] |= isBoundaryVertex[corners[corner]];
      }
      return isBoundaryFace;
    }

    /**
     * The labels, excluding gingiva that covers a synthetic root. Such a region is more distant
     * than remeshing explains and is connected to unmatched surface, whereas a smoothed fissure is
     * enclosed.
     */
    byte[] getFilteredLabels(SurfaceSampler scan) {
      double maxRemeshingDistance = 4 * medianDistance + 0.01 * tolerance;
      byte[] isDistant = new byte[labels.length];
      for (int face = 0; face < isDistant.length; face++) {
        isDistant[face] = (byte) (distances[face] > maxRemeshingDistance ? 1 : 0);
      }
      int[] components = FaceAdjacency.of(scan.mesh()).findConnectedComponents(isDistant);
      boolean[] hasUnmatchedFace = new boolean[isDistant.length];
      for (int face = 0; face < isDistant.length; face++) {
        hasUnmatchedFace[components[face]] |=
            isDistant[face] == 1 && Float.isInfinite(distances[face]);
      }
      byte[] filteredLabels = new byte[isDistant.length];
      for (int face = 0; face < isDistant.length; face++) {
        filteredLabels[face] = hasUnmatchedFace[components[face]] ? Fdi.GINGIVA : labels[face];
      }
      return filteredLabels;
    }
  }
}
