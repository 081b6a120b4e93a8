package cuspid.occlusion;

import cuspid.data.Bite;
import cuspid.data.ContactMap;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.geometry.MeshOperations;
import cuspid.geometry.TriangleBvh;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Computes the signed distance from each crown face to the opposing jaw. */
final class OcclusalContacts {
  private OcclusalContacts() {}

  static ContactMap computeContactMap(Bite bite, double contactThreshold) {
    LabelledJaw upper = LabelledJaw.of(bite, Jaw.UPPER);
    LabelledJaw lower = LabelledJaw.of(bite, Jaw.LOWER);
    Mesh upperMesh = bite.getMesh(Jaw.UPPER);
    Mesh lowerMesh = bite.getMesh(Jaw.LOWER);
    SortedMap<Integer, Double> areas = new TreeMap<>();
    float[] upperGaps = computeFaceGaps(upper, upperMesh, lowerMesh);
    float[] lowerGaps = computeFaceGaps(lower, lowerMesh, upperMesh);
    addContactAreas(upper, upperMesh, upperGaps, contactThreshold, areas);
    addContactAreas(lower, lowerMesh, lowerGaps, contactThreshold, areas);
    return new ContactMap(upperGaps, lowerGaps, contactThreshold, areas);
  }

  private static float[] computeFaceGaps(LabelledJaw arch, Mesh jawMesh, Mesh opposingMesh) {
    int[] crownFaces = arch.findFaces(label -> label != Fdi.GINGIVA);
    Mesh crowns = MeshOperations.extractSubmesh(jawMesh, crownFaces);
    float[] vertexDistances = computeSignedDistances(crowns.vertices(), opposingMesh);
    float[] gaps = new float[jawMesh.faceCount()];
    Arrays.fill(gaps, Float.NaN);
    int[] corners = crowns.faces();
    for (int i = 0; i < crownFaces.length; i++) {
      gaps[crownFaces[i]] =
          (vertexDistances[corners[3 * i]]
                  + vertexDistances[corners[3 * i + 1]]
                  + vertexDistances[corners[3 * i + 2]])
              / 3;
    }
    return gaps;
  }

  private static float[] computeSignedDistances(float[] points, Mesh opposingMesh) {
    TriangleBvh.NearestFaces nearest =
        TriangleBvh.of(opposingMesh, findFacesInHeightRange(points, opposingMesh))
            .findNearestFaces(points, ContactMap.MAX_DISTANCE);
    float[] distances = nearest.distances();
    for (int i = 0; i < distances.length; i++) {
      int face = nearest.faces()[i];
      if (face == TriangleBvh.NONE) {
        distances[i] = Float.NaN;
      } else {
        double height =
            Vec3.at(points, i)
                .minus(opposingMesh.corner(face, 0))
                .dot(opposingMesh.areaVector(face).unit());
        // A point next to the boundary of a hole may lie behind the nearest face without being
        // inside.
        distances[i] *= height < -distances[i] / 2 ? -1 : 1;
      }
    }
    return distances;
  }

  /**
   * The faces within the search distance of the points' height range, which excludes most of a jaw.
   */
  private static int[] findFacesInHeightRange(float[] points, Mesh mesh) {
    var heights =
        IntStream.range(0, points.length / 3)
            .mapToDouble(i -> points[3 * i + 2])
            .summaryStatistics();
    float[] centres = mesh.faceCentres();
    // A face's centre may be further away than its nearest vertex.
    double searchDistance = ContactMap.MAX_DISTANCE + 1;
    return IntStream.range(0, mesh.faceCount())
        .filter(face -> centres[3 * face + 2] > heights.getMin() - searchDistance)
        .filter(face -> centres[3 * face + 2] < heights.getMax() + searchDistance)
        .toArray();
  }

  private static void addContactAreas(
      LabelledJaw arch,
      Mesh mesh,
      float[] gaps,
      double contactThreshold,
      Map<Integer, Double> areas) {
    arch.labels().teeth().forEach(tooth -> areas.put(tooth.fdi(), 0.0));
    byte[] labels = arch.labels().faces();
    IntStream.range(0, gaps.length)
        .filter(face -> gaps[face] <= contactThreshold)
        .forEach(face ->
            areas.merge((int) labels[face], mesh.areaVector(face).length() / 2, Double::sum));
  }
}
