package cuspid.simulate.imaging;

import cuspid.data.Jaw;
import cuspid.data.LabelProvenance;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.geometry.FaceAdjacency;
import cuspid.geometry.MeshOperations;
import cuspid.simulate.anatomy.SdfMath;
import cuspid.simulate.anatomy.SoftTissueModel;
import cuspid.simulate.anatomy.VirtualDentition;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Generates labelled scans in the mouth's frame, so that the two jaws are in occlusion.
 *
 * @param resolution the approximate triangle edge length, in millimetres
 * @param base whether to close the scan as a cast with a flat base
 */
public record VirtualScanner(double resolution, boolean base) {
  private static final double BRIDGING_RADIUS_MM = 0.6;

  public ToothLabels scanJaw(VirtualDentition dentition, Jaw jaw) {
    JawSurface surface = new JawSurface(dentition, jaw, BRIDGING_RADIUS_MM);
    Mesh mesh =
        keepLargestComponent(
            base ? createCastMesh(surface, jaw) : createIntraoralMesh(surface, dentition, jaw));
    return ToothLabels.of(Scan.ofNamedJaw(mesh, jaw), jaw, surface.labelFaces(mesh))
        .withProvenance(LabelProvenance.SIMULATED);
  }

  private Mesh createCastMesh(JawSurface surface, Jaw jaw) {
    double posteriorY = surface.softTissue.getPosteriorY() - 5;
    double bottom = surface.getZAtDepth(JawSurface.DEPTH_MM);
    double apicalSign = jaw == Jaw.UPPER ? 1 : -1;
    return surface.extractMesh(
        resolution,
        posteriorY - 2 * resolution,
        (column, y, z, tissue) -> {
          double wallDistance =
              column.getLingualWeight() > 0.5
                  ? -2
                  : Math.max(-2, column.getDistanceFromTeeth() - 6);
          double baseDistance = apicalSign * (z - bottom);
          double solid = Math.min(tissue, -baseDistance - 2.5);
          return Math.max(Math.max(solid, wallDistance), Math.max(posteriorY - y, baseDistance));
        });
  }

  /** Keeps the region that an intraoral scanner would capture, with an irregular boundary. */
  private Mesh createIntraoralMesh(JawSurface surface, VirtualDentition dentition, Jaw jaw) {
    Mesh fullMesh =
        surface.extractMesh(
            resolution, surface.softTissue.getPosteriorY() - 7, JawSurface.TissueTrimmer.NONE);
    int seed = dentition.textureSeed() + 10 * jaw.ordinal();
    boolean[] isScanned = new boolean[fullMesh.vertexCount()];
    float[] points = fullMesh.vertices();
    for (int vertex = 0; vertex < isScanned.length; vertex++) {
      double x = points[3 * vertex];
      double y = points[3 * vertex + 1];
      double z = points[3 * vertex + 2];
      SoftTissueModel.SoftTissueColumn column = surface.softTissue.getColumn(x, y);
      double boundaryNoise =
          1.3 * SdfMath.sampleNoise(seed, x / 7, y / 7, 0)
              + 0.5 * SdfMath.sampleNoise(seed, x / 1.5, y / 1.5, z);
      double distanceFromTeeth = column.getDistanceFromTeeth();
      double posteriorY = surface.softTissue.getPosteriorY(x);
      boolean palate = jaw == Jaw.UPPER && column.getLingualWeight() > 0.5;
      double maxDepth =
          SdfMath.lerp(7.5, 10, Math.max(column.getAnteriorWeight(), column.getLingualWeight()));
      isScanned[vertex] =
          palate
              ? y + boundaryNoise
                  > posteriorY - 5 + 10 * SdfMath.smoothstep(1, 12, distanceFromTeeth)
              : column.getSmoothedDepth(z) + boundaryNoise < maxDepth
                  && distanceFromTeeth + boundaryNoise < 7.5
                  && y + boundaryNoise > posteriorY + (jaw == Jaw.UPPER ? -5 : 2);
    }
    int[] corners = fullMesh.faces();
    return MeshOperations.extractSubmesh(
        fullMesh,
        IntStream.range(0, fullMesh.faceCount())
            .filter(f ->
                isScanned[corners[3 * f]]
                    && isScanned[corners[3 * f + 1]]
                    && isScanned[corners[3 * f + 2]])
            .toArray());
  }

  /** Removes enclosed cavities between teeth, which no scanner captures. */
  private static Mesh keepLargestComponent(Mesh mesh) {
    int[] components = FaceAdjacency.of(mesh).findConnectedComponents(new byte[mesh.faceCount()]);
    int[] sizes = new int[components.length];
    Arrays.stream(components).forEach(component -> sizes[component]++);
    int maxSize = Arrays.stream(sizes).max().orElseThrow();
    return MeshOperations.extractSubmesh(
        mesh,
        IntStream.range(0, components.length)
            .filter(f -> sizes[components[f]] == maxSize)
            .toArray());
  }
}
