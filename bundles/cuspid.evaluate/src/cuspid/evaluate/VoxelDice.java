package cuspid.evaluate;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Vec3;

/**
 * Dice between the voxelised surfaces of two crowns. A voxel matches if the other crown occupies it
 * or one of its 26 neighbours. Voxels are stored in a sparse hash table, so the cost is independent
 * of the distance between the crowns.
 */
final class VoxelDice {
  /** Limits in mm and mm², far above the size of any jaw, that bound memory use. */
  private static final double MAX_EDGE_LENGTH = 300;

  private static final double MAX_AREA = 50_000;

  /** A slot packs a voxel's three coordinates and one occupancy bit per crown. */
  private static final int COORDINATE_BITS = 20;

  private static final int REFERENCE_FLAG = 1;
  private static final int PREDICTION_FLAG = 2;
  private static final int BOTH_FLAGS = REFERENCE_FLAG | PREDICTION_FLAG;
  private static final long[] AXIS_STRIDES = {
    1L << 2, 1L << 2 + COORDINATE_BITS, 1L << 2 + 2 * COORDINATE_BITS
  };

  private final Mesh mesh;
  private final double voxelSize;
  private long[] slots = new long[1 << 16];
  private int occupiedCount;

  /** A voxel bounding box, used to skip the neighbour search for voxels outside it. */
  private record VoxelBounds(long minKey, long[] extents) {
    boolean containsVoxel(long voxel) {
      long offset = (voxel - minKey) >> 2;
      for (long extent : extents) {
        // A coordinate below the minimum wraps around to a large value.
        if ((offset & (1 << COORDINATE_BITS) - 1) > extent) {
          return false;
        }
        offset >>= COORDINATE_BITS;
      }
      return true;
    }
  }

  private VoxelDice(Mesh mesh, double voxelSize) {
    this.mesh = mesh;
    this.voxelSize = voxelSize;
  }

  /** Voxels are centred on multiples of {@code voxelSize} along the mesh's axes. */
  static double computeBetween(
      Mesh mesh, LabelledCrown tooth, LabelledCrown crown, double voxelSize) {
    if (Math.max(tooth.area(), crown.area()) > MAX_AREA) {
      throw createTooLargeException(crown);
    }
    VoxelDice voxels = new VoxelDice(mesh, voxelSize);
    for (int face : tooth.faces()) {
      voxels.voxeliseFace(tooth, face, crown.containsFace(face) ? BOTH_FLAGS : REFERENCE_FLAG);
    }
    for (int face : crown.faces()) {
      if (!tooth.containsFace(face)) {
        voxels.voxeliseFace(crown, face, PREDICTION_FLAG);
      }
    }
    return voxels.computeDice(voxels.computeBounds(tooth), voxels.computeBounds(crown));
  }

  /**
   * Samples rows parallel to the longest edge, half a voxel apart, so that sliver triangles stay
   * cheap.
   */
  private void voxeliseFace(LabelledCrown owner, int face, int flags) {
    int startCorner = 0;
    double longestEdge = 0;
    for (int corner = 0; corner < 3; corner++) {
      double length = mesh.corner(face, corner).distance(mesh.corner(face, (corner + 1) % 3));
      if (length > longestEdge) {
        longestEdge = length;
        startCorner = corner;
      }
    }
    if (longestEdge > MAX_EDGE_LENGTH) {
      throw createTooLargeException(owner);
    }
    Vec3 origin = mesh.corner(face, startCorner).times(1 / voxelSize);
    Vec3 baseEdge = mesh.corner(face, (startCorner + 1) % 3).times(1 / voxelSize).minus(origin);
    Vec3 sideEdge = mesh.corner(face, (startCorner + 2) % 3).times(1 / voxelSize).minus(origin);
    int rowCount = 1 + (int) (2 * sideEdge.projectOntoPlane(baseEdge.unit()).length());
    for (int row = 0; row <= rowCount; row++) {
      double height = (double) row / rowCount;
      int stepCount = (int) Math.ceil(2 * (1 - height) * longestEdge / voxelSize);
      double stride = (1 - height) / Math.max(1, stepCount);
      for (int step = 0; step <= stepCount; step++) {
        double edgeFraction = step * stride;
        addVoxel(
            encodeCoordinate(origin.x() + height * sideEdge.x() + edgeFraction * baseEdge.x(), 0)
                + encodeCoordinate(
                    origin.y() + height * sideEdge.y() + edgeFraction * baseEdge.y(), 1)
                + encodeCoordinate(
                    origin.z() + height * sideEdge.z() + edgeFraction * baseEdge.z(), 2),
            flags);
      }
    }
  }

  /**
   * Keys are linear in the coordinates, so a neighbour's key is one addition away, even across
   * zero.
   */
  private static long encodeCoordinate(double coordinate, int axis) {
    return (long) Math.floor(coordinate + 0.5) * AXIS_STRIDES[axis];
  }

  private void addVoxel(long key, int flags) {
    int slot = findSlot(key);
    occupiedCount += slots[slot] == 0 ? 1 : 0;
    slots[slot] |= key | flags;
    if (2 * occupiedCount > slots.length) {
      long[] oldSlots = slots;
      slots = new long[2 * oldSlots.length];
      for (long voxel : oldSlots) {
        if (voxel != 0) {
          slots[findSlot(voxel & ~BOTH_FLAGS)] = voxel;
        }
      }
    }
  }

  /**
   * Linear probing: returns the slot that holds {@code key}, or the empty slot in which to insert
   * it.
   */
  private int findSlot(long key) {
    int mask = slots.length - 1;
    int slot = (int) (key * 0x9E3779B97F4A7C15L >>> Long.numberOfLeadingZeros(mask));
    while (slots[slot] != 0 && (slots[slot] & ~BOTH_FLAGS) != key) {
      slot = slot + 1 & mask;
    }
    return slot;
  }

  /** Returns the bounding box of the voxels that may be adjacent to {@code crown}. */
  private VoxelBounds computeBounds(LabelledCrown crown) {
    long minKey = 0;
    long[] extents = new long[3];
    for (int axis = 0; axis < 3; axis++) {
      float minimum = Float.POSITIVE_INFINITY;
      float maximum = Float.NEGATIVE_INFINITY;
      for (int face : crown.faces()) {
        for (int corner = 3 * face; corner < 3 * face + 3; corner++) {
          minimum = Math.min(minimum, mesh.vertices()[3 * mesh.faces()[corner] + axis]);
          maximum = Math.max(maximum, mesh.vertices()[3 * mesh.faces()[corner] + axis]);
        }
      }
      minKey += encodeCoordinate(minimum / voxelSize - 2, axis);
      extents[axis] = (long) ((maximum - minimum) / voxelSize) + 5;
    }
    return new VoxelBounds(minKey, extents);
  }

  private double computeDice(VoxelBounds tooth, VoxelBounds crown) {
    long totalCount = 0;
    long matchedCount = 0;
    for (long voxel : slots) {
      int flags = (int) (voxel & BOTH_FLAGS);
      totalCount += Integer.bitCount(flags);
      if (flags == BOTH_FLAGS) {
        matchedCount += 2;
      } else if (flags != 0
          && (flags == REFERENCE_FLAG ? crown : tooth).containsVoxel(voxel)
          && hasNeighbour(voxel & ~BOTH_FLAGS, flags ^ BOTH_FLAGS)) {
        matchedCount++;
      }
    }
    return (double) matchedCount / totalCount;
  }

  private boolean hasNeighbour(long key, int otherFlag) {
    for (int i = 0; i < 27; i++) {
      long step =
          (i % 3 - 1) * AXIS_STRIDES[0]
              + (i / 3 % 3 - 1) * AXIS_STRIDES[1]
              + (i / 9 - 1) * AXIS_STRIDES[2];
      if ((slots[findSlot(key + step)] & otherFlag) != 0) {
        return true;
      }
    }
    return false;
  }

  private static CuspidException createTooLargeException(LabelledCrown crown) {
    return new CuspidException(
        "the region labelled as tooth " + crown.fdi() + " is larger than a jaw");
  }
}
