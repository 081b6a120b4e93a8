package cuspid.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Labels on the faces of a scan.
 *
 * @param faces an FDI number for each face, or {@link Fdi#GINGIVA}
 * @param teeth the teeth that occur, sorted by FDI number
 * @param certainty for each face, the predicted tooth probability, scaled to 0 to 127; null if the
 *     algorithm gives none
 * @param replaced the scan's own labels, if these are a correction that was read in their place
 */
public record ToothLabels(
    Scan scan,
    Jaw jaw,
    byte[] faces,
    List<Tooth> teeth,
    byte @Nullable [] certainty,
    @Nullable LabelLayer structures,
    LabelProvenance provenance,
    @Nullable ToothLabels replaced)
    implements Segmentation {
  public ToothLabels {
    requireFaceCount(faces, scan);
    if (structures != null) {
      requireFaceCount(structures.values(), scan);
    }
    teeth = List.copyOf(teeth);
    certainty = MissingValues.emptyArrayToNull(certainty);
  }

  /** Labels that replace no others. */
  public ToothLabels(
      Scan scan,
      Jaw jaw,
      byte[] faces,
      List<Tooth> teeth,
      byte @Nullable [] certainty,
      @Nullable LabelLayer structures,
      LabelProvenance provenance) {
    this(scan, jaw, faces, teeth, certainty, structures, provenance, null);
  }

  /** Teeth only, of unknown provenance. */
  public ToothLabels(
      Scan scan, Jaw jaw, byte[] faces, List<Tooth> teeth, byte @Nullable [] certainty) {
    this(scan, jaw, faces, teeth, certainty, null, LabelProvenance.UNKNOWN);
  }

  /** Derives the tooth numbers from labels in any schema. */
  public static ToothLabels from(Scan scan, Jaw jaw, LabelLayer structures) {
    return of(scan, jaw, structures.toFdi()).withStructures(structures);
  }

  /** Creates labels with confidence 1, such as ground truth. */
  public static ToothLabels of(Scan scan, Jaw jaw, byte[] faces) {
    return of(scan, jaw, faces, _ -> 1, null);
  }

  /** Creates labels with a confidence for each FDI number. */
  public static ToothLabels of(
      Scan scan,
      Jaw jaw,
      byte[] faces,
      IntToDoubleFunction confidence,
      byte @Nullable [] certainty) {
    Mesh mesh = scan.mesh();
    float[] centres = mesh.faceCentres();
    double[][] sums = new double[Fdi.LIMIT][5];
    for (int face = 0; face < Math.min(faces.length, mesh.faceCount()); face++) {
      int fdi = faces[face];
      if (fdi == Fdi.GINGIVA) {
        continue;
      }
      if (!Fdi.isTooth(fdi)) {
        throw new CuspidException("label " + fdi + " is not an FDI tooth number");
      }
      double area = mesh.areaVector(face).length() / 2;
      for (int axis = 0; axis < 3; axis++) {
        sums[fdi][axis] += area * centres[3 * face + axis];
      }
      sums[fdi][3] += area;
    }
    List<Tooth> teeth = new ArrayList<>();
    for (int fdi = 0; fdi < Fdi.LIMIT; fdi++) {
      double[] sum = sums[fdi];
      if (sum[3] > 0) {
        Vec3 centre = new Vec3(sum[0], sum[1], sum[2]).times(1 / sum[3]);
        teeth.add(new Tooth(fdi, confidence.applyAsDouble(fdi), centre, sum[3]));
      }
    }
    return new ToothLabels(scan, jaw, faces, teeth, certainty);
  }

  public Optional<Tooth> tooth(int fdi) {
    return teeth.stream().filter(tooth -> tooth.fdi() == fdi).findFirst();
  }

  /** Returns these labels on another scan with the same faces, such as the oriented one. */
  public ToothLabels withScan(Scan newScan) {
    return new ToothLabels(
        newScan,
        jaw,
        faces,
        teeth,
        certainty,
        structures,
        provenance,
        replaced == null ? null : replaced.withScan(newScan));
  }

  public ToothLabels withStructures(@Nullable LabelLayer newStructures) {
    return new ToothLabels(scan, jaw, faces, teeth, certainty, newStructures, provenance, replaced);
  }

  @Override
  public ToothLabels withProvenance(LabelProvenance newProvenance) {
    return new ToothLabels(scan, jaw, faces, teeth, certainty, structures, newProvenance, replaced);
  }

  public ToothLabels withReplaced(@Nullable ToothLabels newReplaced) {
    return new ToothLabels(scan, jaw, faces, teeth, certainty, structures, provenance, newReplaced);
  }

  private static void requireFaceCount(byte[] values, Scan scan) {
    if (values.length != scan.mesh().faceCount()) {
      throw new CuspidException(
          values.length + " labels were given for a mesh of " + scan.mesh().faceCount() + " faces");
    }
  }
}
