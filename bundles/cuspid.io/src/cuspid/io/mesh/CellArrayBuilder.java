package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.io.InputLimit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Accumulates polygons and triangle strips, and triangulates them in file order. */
final class CellArrayBuilder {
  private final IntArrayList vertexIndices = new IntArrayList();

  /** The vertex count of each cell; negative for a triangle strip. */
  private final IntArrayList cellSizes = new IntArrayList();

  private int currentCellSize;
  private long triangleCount;

  void addVertexIndex(int vertex) {
    vertexIndices.add(vertex);
    InputLimit.FACES.checkCount(triangleCount + Math.max(0, ++currentCellSize - 2));
  }

  /**
   * Ends a cell. A cell with fewer than three vertices yields no triangles, but still has a tuple
   * in the cell arrays.
   */
  void endPolygon() {
    endCell(currentCellSize);
  }

  void endStrip() {
    endCell(-currentCellSize);
  }

  private void endCell(int size) {
    cellSizes.add(size);
    InputLimit.VERTICES.checkCount(cellSizes.size());
    triangleCount += Math.max(0, currentCellSize - 2);
    currentCellSize = 0;
  }

  /** Adds {@code connectivity[from]} up to, but excluding, {@code connectivity[to]}. */
  void addVertexIndices(int[] connectivity, int from, int to) {
    checkOffsets(connectivity, from, to);
    for (int i = from; i < to; i++) {
      addVertexIndex(connectivity[i]);
    }
  }

  /**
   * Adds cells of one type in bulk: cell i has the vertex indices from {@code offsets[i]} up to
   * {@code offsets[i + 1]}.
   */
  void addCells(int[] connectivity, int[] offsets, int firstVertex, boolean strips) {
    int[] newSizes = new int[Math.max(0, offsets.length - 1)];
    for (int cell = 0; cell < newSizes.length; cell++) {
      checkOffsets(connectivity, offsets[cell], offsets[cell + 1]);
      int size = offsets[cell + 1] - offsets[cell];
      triangleCount += Math.max(0, size - 2);
      newSizes[cell] = strips ? -size : size;
    }
    InputLimit.FACES.checkCount(triangleCount);
    InputLimit.VERTICES.checkCount((long) cellSizes.size() + newSizes.length);
    if (newSizes.length > 0) {
      int[] indices = Arrays.copyOfRange(connectivity, offsets[0], offsets[newSizes.length]);
      for (int i = 0; firstVertex > 0 && i < indices.length; i++) {
        indices[i] += firstVertex;
      }
      vertexIndices.addAll(indices);
      cellSizes.addAll(newSizes);
    }
  }

  private static void checkOffsets(int[] connectivity, int from, int to) {
    if (from < 0 || to < from || to > connectivity.length) {
      throw new CuspidException("the cell offsets are inconsistent with the connectivity array");
    }
  }

  /** Builds the result, dropping arrays whose length does not match the cell or vertex count. */
  MeshFile buildMeshFile(
      String format,
      float[] vertices,
      Map<String, MeshArray> cellArrays,
      Map<String, MeshArray> vertexArrays) {
    int[] connectivity = vertexIndices.toArray();
    Map<String, MeshArray> faceArrays = filterCompleteArrays(cellArrays, cellSizes.size());
    int[] faces = connectivity;
    if (!hasOnlyTriangles()) {
      MeshFiles.checkIndices(connectivity, vertices.length / 3);
      faces = new int[3 * (int) triangleCount];
      int[] cellOfFace = triangulate(vertices, connectivity, faces);
      faceArrays.replaceAll((_, array) -> array.gatherTuples(cellOfFace));
    }
    return new MeshFile(
        new Mesh(vertices, faces),
        format,
        faceArrays,
        filterCompleteArrays(vertexArrays, vertices.length / 3));
  }

  private boolean hasOnlyTriangles() {
    for (int cell = 0; cell < cellSizes.size(); cell++) {
      if (cellSizes.get(cell) != 3) {
        return false;
      }
    }
    return true;
  }

  /** Fills {@code faces}, and returns the source cell of each face. */
  private int[] triangulate(float[] vertices, int[] connectivity, int[] faces) {
    int[] cellOfFace = new int[faces.length / 3];
    int face = 0;
    int from = 0;
    for (int cell = 0; cell < cellSizes.size(); cell++) {
      int size = Math.abs(cellSizes.get(cell));
      int count = Math.max(0, size - 2);
      if (cellSizes.get(cell) >= 3) {
        PolygonTriangulator.triangulate(
            vertices, Arrays.copyOfRange(connectivity, from, from + size), faces, 3 * face);
      } else {
        for (int i = 0; i < count; i++) {
          faces[3 * (face + i)] = connectivity[from + i + i % 2];
          faces[3 * (face + i) + 1] = connectivity[from + i + 1 - i % 2];
          faces[3 * (face + i) + 2] = connectivity[from + i + 2];
        }
      }
      Arrays.fill(cellOfFace, face, face + count, cell);
      face += count;
      from += size;
    }
    return cellOfFace;
  }

  private static Map<String, MeshArray> filterCompleteArrays(
      Map<String, MeshArray> arrays, long tupleCount) {
    Map<String, MeshArray> completeArrays = new LinkedHashMap<>(arrays);
    completeArrays
        .values()
        .removeIf(a -> a.components() < 1 || a.values().length != tupleCount * a.components());
    return completeArrays;
  }
}
