package cuspid.occlusion;

import cuspid.data.Bite;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.arch.ArchFrame;
import cuspid.geometry.MeshOperations;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Jaws of synthetic crowns, whose cusps and widths are known by construction. */
public final class Typodont {
  /** The buccal offset of the upper teeth from the lower ones. */
  static final double BUCCAL_OVERJET_MM = 2.5;

  private static final int RINGS = 24;
  private static final int SPOKES = 48;

  private Typodont() {}

  public static BiteAnalysis analyseBite(Bite bite) {
    return BiteMeasurementNode.analyseBite(
        bite, new BiteMeasurementNode.Settings(2, 2, 0.5, 0.3, false));
  }

  /**
   * A bite of the {@code present} teeth, with the lower jaw translated, and both jaws transformed
   * to {@code filePose}.
   */
  public static Bite createBite(IntPredicate present, Vec3 lowerShift, Pose filePose) {
    ToothLabels upper = createJaw(Jaw.UPPER, present, Vec3.ZERO, filePose);
    ToothLabels lower = createJaw(Jaw.LOWER, present, lowerShift, filePose);
    Scan oriented = ArchFrame.orientScan(lower);
    return new Bite(
        ArchFrame.orientScan(upper), oriented, oriented.requirePose(), List.of(upper, lower));
  }

  static double getWidth(int fdi) {
    return ArchCurve.getMeanToothWidth(Fdi.jaw(fdi), Fdi.position(fdi));
  }

  /** Mesial and buccal offsets from the crown's centre. The mesiobuccal cusp comes first. */
  static List<Vec3> getCusps(int fdi) {
    return switch (Fdi.type(fdi)) {
      case 1, 2 -> List.of();
      case 3 -> List.of(Vec3.ZERO);
      case 4, 5 -> List.of(new Vec3(0.3, 2.2, 0), new Vec3(0.3, -2.2, 0));
      default ->
          List.of(
              new Vec3(2.6, 2.4, 0),
              new Vec3(-1.6, 2.4, 0),
              new Vec3(2, -2.4, 0),
              new Vec3(-2.4, -2.4, 0));
    };
  }

  /** The surface point at a mesial and buccal offset from a crown's centre. */
  static Vec3 getSurfacePoint(int fdi, double mesial, double buccal) {
    double mesiodistal = Math.abs(2 * mesial / getWidth(fdi));
    double buccolingual = Math.abs(buccal / getHalfDepth(fdi));
    double height =
        Fdi.isAnterior(fdi)
            ? 9 * (1 - Math.pow(mesiodistal, 20)) * (1 - Math.pow(buccolingual, 1.7)) - 8
            : -1 - 6 * Math.pow(Math.pow(mesiodistal, 4) + Math.pow(buccolingual, 4), 6);
    for (Vec3 cusp : getCusps(fdi)) {
      height += 1.5 * Math.exp(-Math.pow(cusp.distance(new Vec3(mesial, buccal, 0)), 2) / 3);
    }
    boolean upper = Fdi.jaw(fdi) == Jaw.UPPER;
    double side = fdi / 10 == 1 || fdi / 10 == 4 ? 1 : -1;
    double arcLength =
        side * Math.abs(ArchCurve.getExpectedArcLength(Fdi.jaw(fdi), Fdi.position(fdi)));
    // The outer arch is longer, so its anterior teeth span less arc length of the inner one.
    arcLength -= upper ? side * Math.min(3.2, 0.17 * Math.abs(arcLength)) : 0;
    Vec3 buccalDirection = ArchCurve.getBuccalDirection(arcLength);
    return ArchCurve.getPointAt(arcLength)
        .plus(buccalDirection.times(buccal + (upper ? BUCCAL_OVERJET_MM : 0)))
        .plus(Vec3.Z.cross(buccalDirection).times(side * mesial))
        .plus(Vec3.Z.times(upper ? -height : height));
  }

  private static double getHalfDepth(int fdi) {
    return Fdi.isAnterior(fdi) ? 3 : Fdi.type(fdi) <= 5 ? 4.4 : 5.2;
  }

  private static ToothLabels createJaw(Jaw jaw, IntPredicate present, Vec3 shift, Pose filePose) {
    Mesh mesh = new Mesh(new float[0], new int[0]);
    var labels = new ByteArrayOutputStream();
    for (int position = 1; position < 15; position++) {
      int fdi = Fdi.at(jaw, position);
      if (present.test(fdi)) {
        Mesh crown = createCrown(fdi, shift);
        mesh = MeshOperations.concatenate(mesh, position < 8 ? crown : crown.flipWinding());
        for (int face = 0; face < crown.faceCount(); face++) {
          labels.write(fdi);
        }
      }
    }
    return ToothLabels.of(Scan.of(mesh.transformTo(filePose)), jaw, labels.toByteArray());
  }

  private static Mesh createCrown(int fdi, Vec3 shift) {
    float[] vertices = new float[3 * (RINGS + 1) * SPOKES];
    List<Integer> faces = new ArrayList<>();
    double exponent = Fdi.isAnterior(fdi) ? 12 : 4;
    for (int vertex = 0; vertex < (RINGS + 1) * SPOKES; vertex++) {
      int ring = vertex / SPOKES;
      double cos = Math.cos(2 * Math.PI * vertex / SPOKES);
      double sin = Math.sin(2 * Math.PI * vertex / SPOKES);
      double norm = Math.pow(Math.pow(cos, exponent) + Math.pow(sin, exponent), 1 / exponent);
      double radius = (double) ring / RINGS / norm;
      getSurfacePoint(fdi, radius * cos * getWidth(fdi) / 2, radius * sin * getHalfDepth(fdi))
          .plus(shift)
          .writeTo(vertices, vertex);
      int next = ring * SPOKES + (vertex + 1) % SPOKES;
      if (ring < RINGS) {
        faces.addAll(List.of(vertex, vertex + SPOKES, next + SPOKES, vertex, next + SPOKES, next));
      }
    }
    return new Mesh(vertices, faces.stream().mapToInt(Integer::intValue).toArray());
  }
}
