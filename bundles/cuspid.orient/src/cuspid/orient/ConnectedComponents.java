package cuspid.orient;

import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.geometry.FaceAdjacency;
import cuspid.geometry.MeshOperations;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The connected components of a mesh.
 *
 * @param componentIds for each face, the lowest face index of its component
 * @param areas each component's area, indexed by component id, in the file's unit
 */
record ConnectedComponents(Mesh mesh, int[] componentIds, double[] areas, double totalArea) {
  /** The minimum fraction of the surface for a component to be a possible jaw. */
  private static final double MIN_JAW_FRACTION = 0.15;

  /** In square millimetres; a complete crown has 90 or more. */
  private static final double MIN_COMPONENT_AREA = 60;

  /** Every crown extends below this height in the arch frame, in millimetres. */
  private static final double MIN_FLOATING_Z = 2;

  /** If a larger fraction is classified as debris, the mesh itself is fragmented. */
  private static final double MAX_DEBRIS_FRACTION = 0.2;

  static ConnectedComponents of(Mesh mesh) {
    int[] componentIds = FaceAdjacency.of(mesh).findConnectedComponents(new byte[mesh.faceCount()]);
    float[] faceAreas = mesh.faceAreas();
    double[] areas = new double[componentIds.length];
    double totalArea = 0;
    for (int face = 0; face < componentIds.length; face++) {
      areas[componentIds[face]] += faceAreas[face];
      totalArea += faceAreas[face];
    }
    return new ConnectedComponents(mesh, componentIds, areas, totalArea);
  }

  /** The large components if there are at least two; otherwise empty. */
  List<Mesh> getLargeComponents() {
    List<Integer> largeComponents =
        filterFaceIndices(component -> areas[component] > MIN_JAW_FRACTION * totalArea)
            .boxed()
            .toList();
    return largeComponents.size() < 2
        ? List.of()
        : largeComponents.stream()
            .map(component ->
                MeshOperations.extractSubmesh(
                    mesh, filterFaceIndices(face -> componentIds[face] == component).toArray()))
            .toList();
  }

  /** The faces of components that are too small for a crown, or lie entirely above the teeth. */
  int[] findDebrisFaces(Pose archPose) {
    if (areas[0] == totalArea) {
      return new int[0];
    }
    boolean[] reachesCrownLevel = new boolean[componentIds.length];
    float[] orientedVertices = archPose.apply(mesh.vertices());
    for (int face = 0; face < componentIds.length; face++) {
      reachesCrownLevel[componentIds[face]] |=
          orientedVertices[3 * mesh.faces()[3 * face] + 2] < MIN_FLOATING_Z;
    }
    IntPredicate isDebris =
        component ->
            !reachesCrownLevel[component]
                || areas[component] * archPose.scale() * archPose.scale() < MIN_COMPONENT_AREA;
    return filterFaceIndices(isDebris).mapToDouble(component -> areas[component]).sum()
            > MAX_DEBRIS_FRACTION * totalArea
        ? new int[0]
        : filterFaceIndices(face -> isDebris.test(componentIds[face])).toArray();
  }

  private IntStream filterFaceIndices(IntPredicate predicate) {
    return IntStream.range(0, componentIds.length).filter(predicate);
  }
}
