package cuspid.dental.labels;

import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.geometry.FaceAdjacency;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Post-processes labels so that each tooth is one connected component without holes. */
public final class LabelPostprocessor {
  /** A larger gingiva component inside a crown, in square millimetres, is not treated as a hole. */
  private static final double MAX_HOLE_AREA = 15;

  private final byte[] labels;
  private final float[] areas;
  private final FaceAdjacency adjacency;

  private LabelPostprocessor(byte[] labels, float[] areas, FaceAdjacency adjacency) {
    this.labels = labels;
    this.areas = areas;
    this.adjacency = adjacency;
  }

  /**
   * Assigns the surrounding label to each island of a tooth and each hole in a tooth.
   *
   * @param areas the face areas in square millimetres
   */
  public static byte[] enforceConnectivity(Mesh mesh, float[] areas, byte[] labels) {
    var postprocessor = new LabelPostprocessor(labels.clone(), areas, FaceAdjacency.of(mesh));
    boolean changed = true;
    while (changed) {
      changed = postprocessor.mergeIslands();
    }
    return postprocessor.labels;
  }

  private boolean mergeIslands() {
    int[] components = adjacency.findConnectedComponents(labels);
    double[] componentAreas = new double[labels.length];
    double[] labelAreas = new double[Fdi.LIMIT];
    int[] largestComponents = new int[Fdi.LIMIT];
    Arrays.fill(largestComponents, -1);
    for (int face = 0; face < labels.length; face++) {
      componentAreas[components[face]] += areas[face];
      labelAreas[labels[face]] += areas[face];
    }
    for (int face = 0; face < labels.length; face++) {
      int label = labels[face];
      if (components[face] == face
          && (largestComponents[label] < 0
              || componentAreas[face] > componentAreas[largestComponents[label]])) {
        largestComponents[label] = face;
      }
    }
    IntPredicate isIsland =
        component ->
            labels[component] == Fdi.GINGIVA
                ? componentAreas[component] < MAX_HOLE_AREA
                : component != largestComponents[labels[component]];
    // An island merges only into a retained component, so that two islands cannot swap
    // indefinitely.
    Map<Integer, int[]> boundaryCounts = new HashMap<>();
    int[] neighbours = adjacency.neighbours();
    for (int edge = 0; edge < neighbours.length; edge++) {
      int adjacentFace = neighbours[edge];
      int component = components[edge / 3];
      if (adjacentFace >= 0
          && components[adjacentFace] != component
          && isIsland.test(component)
          && !isIsland.test(components[adjacentFace])) {
        boundaryCounts.computeIfAbsent(component, _ -> new int[Fdi.LIMIT])[labels[adjacentFace]]++;
      }
    }
    Map<Integer, Byte> newLabels = new HashMap<>();
    boundaryCounts.forEach((component, edgeCounts) -> {
      int[] adjacentLabels =
          IntStream.range(0, Fdi.LIMIT).filter(label -> edgeCounts[label] > 0).toArray();
      // Gingiva between two teeth is a papilla, not a hole.
      if (labels[component] != Fdi.GINGIVA || adjacentLabels.length == 1) {
        int dominantLabel =
            IntStream.of(adjacentLabels)
                .reduce(adjacentLabels[0], (a, b) -> edgeCounts[b] > edgeCounts[a] ? b : a);
        newLabels.put(component, (byte) dominantLabel);
      }
    });
    for (int face = 0; face < labels.length; face++) {
      int label = labels[face];
      // An isolated island is an artefact, unless the mesh itself splits the crown into many
      // components.
      if (components[face] == face
          && label != Fdi.GINGIVA
          && isIsland.test(face)
          && componentAreas[largestComponents[label]] > labelAreas[label] / 2) {
        newLabels.putIfAbsent(face, (byte) Fdi.GINGIVA);
      }
    }
    for (int face = 0; face < labels.length && !newLabels.isEmpty(); face++) {
      labels[face] = newLabels.getOrDefault(components[face], labels[face]);
    }
    return !newLabels.isEmpty();
  }
}
