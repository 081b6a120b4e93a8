package cuspid.occlusion;

import cuspid.data.Bite;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** One labelled jaw of a bite; the labels' scan has the bite's orientation. */
public record LabelledJaw(ToothLabels labels) {
  public static LabelledJaw of(Bite bite, Jaw jaw) {
    ToothLabels labels =
        bite.findLabels(jaw)
            .orElseThrow(() ->
                new CuspidException(
                    "the %1$s teeth are not labelled: connect %1$s_labels to bite.align"
                        .formatted(jaw.label())));
    return new LabelledJaw(labels.withScan(bite.getScan(jaw)));
  }

  /** The surface, with outward normals, in a frame that is given in millimetres. */
  public Mesh getMesh(Pose frame) {
    Scan scan = labels.scan();
    var toMillimetres = new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z, scan.requirePose().scale());
    Mesh mesh = scan.mesh().transformTo(toMillimetres.andThen(frame));
    return scan.insideOut() ? mesh.flipWinding() : mesh;
  }

  /** The indices of the faces whose label satisfies {@code labelFilter}. */
  public int[] findFaces(IntPredicate labelFilter) {
    byte[] faceLabels = labels.faces();
    return IntStream.range(0, faceLabels.length)
        .filter(face -> labelFilter.test(faceLabels[face]))
        .toArray();
  }
}
