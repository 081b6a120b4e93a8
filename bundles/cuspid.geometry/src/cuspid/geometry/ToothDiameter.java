package cuspid.geometry;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.ToothLength;
import cuspid.data.Vec3;
import java.util.List;
import java.util.stream.IntStream;

/** A tooth's length as ToothLM (Yang et al.) defines it: its maximum extent in any direction. */
public final class ToothDiameter {
  private ToothDiameter() {}

  /** Returns the vertices that a face of {@code tooth} uses, as x, y, z triples. */
  public static float[] getSurfacePoints(Mesh tooth) {
    return MeshOperations.extractSubmesh(tooth, IntStream.range(0, tooth.faceCount()).toArray())
        .vertices();
  }

  /** Measures the exact diameter of {@code points}. Either end may be returned as the apex. */
  public static ToothLength measure(float[] points) {
    List<Vec3> endpoints = PointSetDiameter.findFarthestPair(points);
    Vec3 chord = endpoints.getLast().minus(endpoints.getFirst());
    if (chord.length() == 0) {
      throw new CuspidException("the surface has no extent");
    }
    return new ToothLength(chord.unit(), endpoints.getFirst(), endpoints.getLast());
  }
}
