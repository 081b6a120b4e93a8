package cuspid.evaluate;

import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchFrame;
import cuspid.dental.labels.LabelTransfer;
import java.util.Arrays;

/**
 * The mesh on which all labels of a case are compared.
 *
 * @param scan the scan, with a pose
 * @param mesh in the file's axes, scaled to millimetres
 * @param faceAreas in square millimetres
 */
record EvaluationMesh(Scan scan, Mesh mesh, double[] faceAreas) {
  /** If the scan has no pose, its unit is estimated from the crown sizes in {@code reference}. */
  static EvaluationMesh of(ToothLabels reference) {
    Scan scan =
        reference.scan().pose() == null ? ArchFrame.orientScan(reference) : reference.scan();
    double scale = scan.requirePose().scale();
    double[] faceAreas = new double[scan.mesh().faceCount()];
    Arrays.setAll(faceAreas, face -> scan.mesh().areaVector(face).length() / 2 * scale * scale);
    return new EvaluationMesh(
        scan, scan.mesh().transformTo(new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z, scale)), faceAreas);
  }

  /** Returns the millimetres per file unit. */
  double getScale() {
    return scan.requirePose().scale();
  }

  /**
   * Transfers {@code labels} to this mesh's faces, even if their file stores the faces differently.
   */
  byte[] transferLabels(ToothLabels labels) {
    Mesh sourceMesh = labels.scan().mesh();
    return LabelTransfer.transferLabels(
            scan.mesh(), sourceMesh, labels.faces(), LabelTransfer.DEFAULT_TOLERANCE_MM)
        .faceLabels();
  }
}
