package cuspid.toothlm;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.ToothLength;
import cuspid.data.ToothLengths;
import cuspid.data.Vec3;
import cuspid.data.WholeTeeth;
import cuspid.data.WholeTooth;
import java.util.Locale;
import java.util.Optional;

/** Measures the length of each whole tooth of a case. */
public final class ToothLengthNode implements CaseNode<ToothLengthNode.Settings> {
  static final Input<WholeTeeth> TEETH = Input.of("teeth", WholeTeeth.class);
  static final Output<ToothLengths> LENGTHS = Output.of("lengths", ToothLengths.class);

  /** In millimetres, well outside the range of human tooth lengths. */
  static final double MIN_PLAUSIBLE_LENGTH = 5;

  static final double MAX_PLAUSIBLE_LENGTH = 45;

  /** A mesh declares no unit, and a whole arch in centimetres measures up to this. */
  private static final double MIN_MESH_LENGTH = 10;

  /** In mm², twice the surface of a large molar. */
  private static final double MAX_SURFACE_AREA = 1800;

  /** The projected area of a surface's holes, relative to its area. It is 0 if it is closed. */
  private static final double MAX_OPENING_FRACTION = 0.15;

  record Settings(ToothLm method) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "toothlm.length",
            Settings.class,
            "Measures the length of whole teeth as their maximum extent")
        .citing(ToothLm.CITATION)
        .in(TEETH)
        .out(LENGTHS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    WholeTeeth teeth = context.get(TEETH);
    context.put(
        LENGTHS,
        new ToothLengths(
            teeth.file(),
            teeth.teeth().stream().map(tooth -> measureTooth(settings.method, tooth)).toList()));
  }

  static ToothLengths.Entry measureTooth(ToothLm method, WholeTooth tooth) {
    if (tooth.flaw() != null) {
      return new ToothLengths.Entry(tooth.fdi(), null, tooth.flaw());
    }
    ToothLength length = method.measureLength(tooth.surface());
    Optional<String> reason = findImplausibility(tooth, length);
    // A mesh is a case of its own, whereas a label map's other teeth are still measured.
    if (reason.isPresent() && tooth.fdi() == null) {
      throw new CuspidException(reason.get());
    }
    return new ToothLengths.Entry(
        tooth.fdi(), reason.isPresent() ? null : length, reason.orElse(null));
  }

  private static Optional<String> findImplausibility(WholeTooth tooth, ToothLength length) {
    double minLength = tooth.fdi() == null ? MIN_MESH_LENGTH : MIN_PLAUSIBLE_LENGTH;
    if (length.getMillimetres() < minLength || length.getMillimetres() > MAX_PLAUSIBLE_LENGTH) {
      return Optional.of(
          String.format(
              Locale.ROOT,
              "its extent is %.3g, but a whole tooth measures %.0f to %.0f mm; give one tooth, and set `units` for a mesh in other units",
              length.getMillimetres(),
              minLength,
              MAX_PLAUSIBLE_LENGTH));
    }
    Mesh surface = tooth.surface();
    double area = 0;
    Vec3 opening = Vec3.ZERO;
    for (int face = 0; face < surface.faceCount(); face++) {
      Vec3 areaVector = surface.areaVector(face).times(0.5);
      area += areaVector.length();
      opening = opening.plus(areaVector);
    }
    if (area > MAX_SURFACE_AREA) {
      return Optional.of(
          String.format(Locale.ROOT, "its surface of %.0f mm² is too large for one tooth", area));
    }
    return opening.length() > MAX_OPENING_FRACTION * area
        ? Optional.of(
            "it is an open surface, such as a scan or a crown, and not a tooth with its root")
        : Optional.empty();
  }
}
