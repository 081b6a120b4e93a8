package cuspid.dental.arch;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import java.util.stream.IntStream;

/** A synthetic arch of domes on a flat grid, with every tooth at its expected location. */
public final class DomeArch {
  private static final int GRID_SIZE = 150;

  private DomeArch() {}

  static LabelledArch of(Jaw jaw, int... positions) {
    float[] vertices = new float[3 * GRID_SIZE * GRID_SIZE];
    byte[] vertexLabels = new byte[GRID_SIZE * GRID_SIZE];
    for (int i = 0; i < vertexLabels.length; i++) {
      int row = i / GRID_SIZE;
      Vec3 point = new Vec3(i % GRID_SIZE - GRID_SIZE / 2.0, row - GRID_SIZE / 2.0, 0).times(0.5);
      double height = 0;
      for (int position : positions) {
        double relativeDistance =
            2
                * point.distance(getToothCentre(jaw, position))
                / ArchCurve.getMeanToothWidth(jaw, position);
        if (relativeDistance < 0.95) {
          height = 7 * Math.sqrt(1 - relativeDistance * relativeDistance);
          vertexLabels[i] = (byte) Fdi.at(jaw, position);
        }
      }
      new Vec3(point.x(), point.y(), height - 4).writeTo(vertices, i);
    }
    int[] faces =
        IntStream.range(0, GRID_SIZE * (GRID_SIZE - 1))
            .filter(i -> i % GRID_SIZE < GRID_SIZE - 1)
            .flatMap(
                i -> IntStream.of(i, i + 1, i + GRID_SIZE, i + GRID_SIZE + 1, i + GRID_SIZE, i + 1))
            .toArray();
    byte[] labels = new byte[faces.length / 3];
    for (int corner = 0; corner < faces.length; corner++) {
      labels[corner / 3] = (byte) Math.max(labels[corner / 3], vertexLabels[faces[corner]]);
    }
    return new LabelledArch(new Mesh(vertices, faces), labels, jaw);
  }

  public static LabelledArch createComplete(Jaw jaw) {
    return of(jaw, IntStream.range(1, 15).toArray());
  }

  static Vec3 getToothCentre(Jaw jaw, int position) {
    return ArchCurve.getPointAt(ArchCurve.getExpectedArcLength(jaw, position));
  }
}
