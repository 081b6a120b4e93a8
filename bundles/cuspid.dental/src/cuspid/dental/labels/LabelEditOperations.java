package cuspid.dental.labels;

import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.geometry.FaceAdjacency;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;

/**
 * Operations for manual label correction. Each returns a new array and does not modify its input.
 */
public final class LabelEditOperations {
  private final FaceAdjacency adjacency;
  private final float[] centres;
  private final double millimetresPerUnit;

  /** Creates the operations for a mesh whose unit is {@code millimetresPerUnit} millimetres. */
  public LabelEditOperations(Mesh mesh, double millimetresPerUnit) {
    adjacency = FaceAdjacency.of(mesh);
    centres = mesh.faceCentres();
    this.millimetresPerUnit = millimetresPerUnit;
  }

  /**
   * Labels the faces within {@code radius} millimetres of each seed face. The region grows along
   * the surface, so it does not cross a gap to the next tooth.
   */
  public byte[] applyBrush(byte[] labels, int[] faces, double radius, int fdi) {
    byte[] painted = labels.clone();
    var visited = new BitSet();
    Deque<Integer> queue = new ArrayDeque<>();
    for (int seedFace : faces) {
      Vec3 seedCentre = Vec3.at(centres, seedFace);
      visited.clear();
      visited.set(seedFace);
      queue.add(seedFace);
      while (!queue.isEmpty()) {
        int face = queue.remove();
        painted[face] = (byte) fdi;
        for (int edge = 3 * face; edge < 3 * face + 3; edge++) {
          int neighbour = adjacency.neighbours()[edge];
          if (neighbour != FaceAdjacency.NONE
              && !visited.get(neighbour)
              && Vec3.at(centres, neighbour).distance(seedCentre) * millimetresPerUnit <= radius) {
            visited.set(neighbour);
            queue.add(neighbour);
          }
        }
      }
    }
    return painted;
  }

  /** Relabels the connected component that contains {@code face}. */
  public byte[] floodFill(byte[] labels, int face, int fdi) {
    int[] components = adjacency.findConnectedComponents(labels);
    byte[] filled = labels.clone();
    for (int i = 0; i < filled.length; i++) {
      if (components[i] == components[face]) {
        filled[i] = (byte) fdi;
      }
    }
    return filled;
  }

  /**
   * Renumbers a whole tooth. A tooth already labelled {@code newFdi} gets {@code oldFdi}, so no
   * boundary is lost.
   */
  public static byte[] renumberTooth(byte[] labels, int oldFdi, int newFdi) {
    byte[] renumbered = labels.clone();
    for (int i = 0; i < labels.length && oldFdi != Fdi.GINGIVA; i++) {
      if (labels[i] == oldFdi) {
        renumbered[i] = (byte) newFdi;
      } else if (labels[i] == newFdi && newFdi != Fdi.GINGIVA) {
        renumbered[i] = (byte) oldFdi;
      }
    }
    return renumbered;
  }
}
