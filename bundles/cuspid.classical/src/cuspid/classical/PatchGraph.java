package cuspid.classical;

import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.geometry.FaceAdjacency;
import cuspid.geometry.SurfaceSampler;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A scan as an adjacency graph of small surface patches. Merging faces averages out scanner noise
 * and makes the cost of later steps independent of the face count.
 *
 * @param faceToPatch each face's patch index
 * @param arcOffsets the index of each patch's first arc, followed by the arc count
 * @param heads the target patch of each arc
 * @param reverseArcs the index of each arc's reverse arc
 * @param boundaryLengths the length of the patch boundary that each arc crosses
 * @param meshBoundaryLengths the length of open mesh boundary in each patch
 */
record PatchGraph(
    int[] faceToPatch,
    float[] centres,
    float[] normals,
    float[] areas,
    int[] arcOffsets,
    int[] heads,
    int[] reverseArcs,
    float[] boundaryLengths,
    float[] meshBoundaryLengths) {

  /** The maximum distance of a face from its patch's seed face. */
  private static final double MAX_RADIUS_MM = 0.35;

  /** The cosine of the normal deviation, about 30 degrees, at which a patch stops growing. */
  private static final double MIN_NORMAL_COSINE = 0.85;

  /** Grows each patch from a seed face, within the maximum radius and normal deviation. */
  static PatchGraph of(Mesh orientedMesh) {
    SurfaceSampler surface = SurfaceSampler.of(orientedMesh);
    int[] neighbours = FaceAdjacency.of(orientedMesh).neighbours();
    int[] faceToPatch = new int[orientedMesh.faceCount()];
    Arrays.fill(faceToPatch, -1);
    int[] faceOrder = new int[faceToPatch.length];
    int[] patchOffsets = new int[faceToPatch.length + 1];
    int patchCount = 0;
    int size = 0;
    for (int seed = 0; seed < faceToPatch.length; seed++) {
      if (faceToPatch[seed] >= 0) {
        continue;
      }
      Vec3 centre = Vec3.at(surface.centres(), seed);
      Vec3 normal = Vec3.at(surface.normals(), seed);
      faceToPatch[seed] = patchCount;
      faceOrder[size++] = seed;
      for (int i = patchOffsets[patchCount]; i < size; i++) {
        for (int edge = 3 * faceOrder[i]; edge < 3 * faceOrder[i] + 3; edge++) {
          int face = neighbours[edge];
          if (face != FaceAdjacency.NONE && faceToPatch[face] < 0) {
            double distance = Vec3.at(surface.centres(), face).distance(centre);
            if (distance < MAX_RADIUS_MM / 2
                || (distance < MAX_RADIUS_MM
                    && Vec3.at(surface.normals(), face).dot(normal) > MIN_NORMAL_COSINE)) {
              faceToPatch[face] = patchCount;
              faceOrder[size++] = face;
            }
          }
        }
      }
      patchOffsets[++patchCount] = size;
    }
    PatchGraph patches =
        buildAdjacency(
            orientedMesh,
            neighbours,
            faceToPatch,
            faceOrder,
            Arrays.copyOf(patchOffsets, patchCount + 1));
    patches.accumulateGeometry(surface);
    return patches;
  }

  int getPatchCount() {
    return areas.length;
  }

  /** The total area of the given patches. */
  double computeArea(IntStream patchIndices) {
    return patchIndices.mapToDouble(patch -> areas[patch]).sum();
  }

  private static PatchGraph buildAdjacency(
      Mesh mesh, int[] neighbours, int[] faceToPatch, int[] faceOrder, int[] patchOffsets) {
    int patchCount = patchOffsets.length - 1;
    // Each boundary is the vector sum of its edges in the lower-index patch, which cancels zigzags.
    int[] pairEndpoints = new int[2 * neighbours.length];
    float[] boundaryVectors = new float[3 * neighbours.length];
    int[] lastPairIndices = new int[patchCount];
    int[] arcOffsets = new int[patchCount + 1];
    float[] meshBoundaryLengths = new float[patchCount];
    int pairCount = 0;
    for (int patch = 0; patch < patchCount; patch++) {
      int firstPair = pairCount;
      for (int i = 3 * patchOffsets[patch]; i < 3 * patchOffsets[patch + 1]; i++) {
        int face = faceOrder[i / 3];
        int adjacentFace = neighbours[3 * face + i % 3];
        int adjacentPatch = adjacentFace == FaceAdjacency.NONE ? patch : faceToPatch[adjacentFace];
        if (adjacentFace == FaceAdjacency.NONE) {
          meshBoundaryLengths[patch] +=
              (float) mesh.corner(face, (i + 1) % 3).distance(mesh.corner(face, i % 3));
        }
        if (adjacentPatch <= patch) {
          continue;
        }
        if (lastPairIndices[adjacentPatch] <= firstPair) {
          pairEndpoints[2 * pairCount] = patch;
          pairEndpoints[2 * pairCount + 1] = adjacentPatch;
          arcOffsets[patch]++;
          arcOffsets[adjacentPatch]++;
          lastPairIndices[adjacentPatch] = ++pairCount;
        }
        Vec3 edge = mesh.corner(face, (i + 1) % 3).minus(mesh.corner(face, i % 3));
        Vec3.at(boundaryVectors, lastPairIndices[adjacentPatch] - 1)
            .plus(edge)
            .writeTo(boundaryVectors, lastPairIndices[adjacentPatch] - 1);
      }
    }
    for (int patch = 0; patch < patchCount; patch++) {
      arcOffsets[patch + 1] += arcOffsets[patch];
    }
    int[] heads = new int[2 * pairCount];
    int[] reverseArcs = new int[2 * pairCount];
    float[] boundaryLengths = new float[2 * pairCount];
    for (int pair = 0; pair < pairCount; pair++) {
      int forwardArc = --arcOffsets[pairEndpoints[2 * pair]];
      int backwardArc = --arcOffsets[pairEndpoints[2 * pair + 1]];
      heads[forwardArc] = pairEndpoints[2 * pair + 1];
      heads[backwardArc] = pairEndpoints[2 * pair];
      reverseArcs[forwardArc] = backwardArc;
      reverseArcs[backwardArc] = forwardArc;
      boundaryLengths[forwardArc] = (float) Vec3.at(boundaryVectors, pair).length();
      boundaryLengths[backwardArc] = boundaryLengths[forwardArc];
    }
    return new PatchGraph(
        faceToPatch,
        new float[3 * patchCount],
        new float[3 * patchCount],
        new float[patchCount],
        arcOffsets,
        heads,
        reverseArcs,
        boundaryLengths,
        meshBoundaryLengths);
  }

  private void accumulateGeometry(SurfaceSampler surface) {
    for (int face = 0; face < faceToPatch.length; face++) {
      int patch = faceToPatch[face];
      // A patch of degenerate faces still needs a centroid.
      float area = Math.max(1e-9f, surface.areas()[face]);
      areas[patch] += area;
      for (int axis = 0; axis < 3; axis++) {
        centres[3 * patch + axis] += area * surface.centres()[3 * face + axis];
        normals[3 * patch + axis] += area * surface.normals()[3 * face + axis];
      }
    }
    for (int patch = 0; patch < getPatchCount(); patch++) {
      Vec3.at(centres, patch).times(1.0 / areas[patch]).writeTo(centres, patch);
      Vec3.at(normals, patch).unit().writeTo(normals, patch);
    }
  }
}
