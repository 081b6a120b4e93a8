package cuspid.io.labels;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Converts the tooth numbers of a file to FDI. */
final class NumberingConverter {
  private static final int SEQUENTIAL_TOOTH_COUNT = 14;

  private NumberingConverter() {}

  static byte[] toLabelBytes(float[] values) {
    byte[] labels = new byte[values.length];
    for (int i = 0; i < labels.length; i++) {
      labels[i] = toLabelByte(values[i]);
    }
    return labels;
  }

  /** Validates a stored label, which may be a floating-point value. */
  static byte toLabelByte(double value) {
    if (!(value >= 0 && value <= Byte.MAX_VALUE && value == Math.rint(value))) {
      throw new CuspidException("label " + value + " is not a valid tooth number");
    }
    return (byte) value;
  }

  /**
   * Returns the FDI number of each face.
   *
   * @param fdiByConvention whether the file type conventionally contains FDI numbers
   */
  static byte[] toFdi(
      byte[] faceLabels,
      Mesh mesh,
      LabelScheme scheme,
      boolean fdiByConvention,
      @Nullable Jaw namedJaw) {
    BitSet presentLabels = new BitSet();
    for (byte label : faceLabels) {
      presentLabels.set(label);
    }
    int[] distinctLabels = presentLabels.stream().filter(number -> number > 0).toArray();
    if (scheme == LabelScheme.AUTO && !isUnambiguousFdi(distinctLabels, fdiByConvention)) {
      throw new CuspidException(
          "its labels, from "
              + distinctLabels[0]
              + " to "
              + distinctLabels[distinctLabels.length - 1]
              + ", are not unambiguous FDI numbers; set scheme to fdi, universal or counted");
    }
    IntUnaryOperator mapping =
        switch (scheme) {
          case AUTO, FDI -> number -> number;
          case UNIVERSAL -> NumberingConverter::fromUniversal;
          case COUNTED -> createSequentialMapping(faceLabels, mesh, distinctLabels, namedJaw);
        };
    byte[] lookupTable = new byte[Byte.MAX_VALUE + 1];
    for (int number : distinctLabels) {
      lookupTable[number] = (byte) mapping.applyAsInt(number);
      if (!Fdi.isTooth(lookupTable[number])) {
        throw new CuspidException(
            "label "
                + number
                + " is not a tooth number in the scheme "
                + scheme.name().toLowerCase(Locale.ROOT));
      }
    }
    byte[] fdi = new byte[faceLabels.length];
    for (int face = 0; face < fdi.length; face++) {
      fdi[face] = lookupTable[faceLabels[face]];
    }
    return fdi;
  }

  /**
   * Returns the jaw of the majority of tooth faces, or {@code namedJaw} if no tooth is labelled.
   */
  static Jaw inferJaw(byte[] fdi, @Nullable Jaw namedJaw) {
    int upperFaceCount = 0;
    int toothFaceCount = 0;
    for (byte label : fdi) {
      if (label != Fdi.GINGIVA) {
        toothFaceCount++;
        upperFaceCount += Fdi.jaw(label) == Jaw.UPPER ? 1 : 0;
      }
    }
    if (toothFaceCount > 0) {
      return 2 * upperFaceCount >= toothFaceCount ? Jaw.UPPER : Jaw.LOWER;
    }
    if (namedJaw == null) {
      throw new CuspidException(
          "cannot determine the jaw: no tooth is labelled and no jaw is specified");
    }
    return namedJaw;
  }

  /** Labels such as 21 to 28 are valid for a single jaw in both FDI and Universal numbering. */
  private static boolean isUnambiguousFdi(int[] distinctLabels, boolean byConvention) {
    if (distinctLabels.length == 0) {
      return true;
    }
    int maxLabel = distinctLabels[distinctLabels.length - 1];
    boolean alsoUniversal = maxLabel <= 16 || distinctLabels[0] > 16 && maxLabel <= 32;
    return Arrays.stream(distinctLabels).allMatch(Fdi::isTooth) && (byConvention || !alsoUniversal);
  }

  /** Universal numbers follow the arch positions in both jaws. */
  private static int fromUniversal(int number) {
    return number > 32
        ? 0
        : Fdi.at(number <= 16 ? Jaw.UPPER : Jaw.LOWER, (number - 1) % Fdi.POSITIONS);
  }

  private static IntUnaryOperator createSequentialMapping(
      byte[] faceLabels, Mesh mesh, int[] distinctLabels, @Nullable Jaw jaw) {
    if (jaw == null) {
      throw new CuspidException(
          "labels 1 to 14 do not identify the jaw; include upper or lower in the file or directory name");
    }
    boolean reversed = isSequenceReversed(faceLabels, mesh, distinctLabels);
    return n ->
        n > SEQUENTIAL_TOOTH_COUNT ? 0 : Fdi.at(jaw, reversed ? SEQUENTIAL_TOOTH_COUNT + 1 - n : n);
  }

  /**
   * Research groups start numbering on either side, so the direction is inferred from the winding
   * of the arch: in the occlusal view, ascending positions run clockwise. The occlusal direction
   * points from the gingival margins to the crown centroids, which is independent of the face
   * winding.
   */
  private static boolean isSequenceReversed(byte[] faceLabels, Mesh mesh, int[] distinctLabels) {
    if (distinctLabels.length < 5) {
      throw new CuspidException(
          "cannot infer the numbering direction: fewer than 5 teeth are labelled");
    }
    boolean[] onGingiva = new boolean[mesh.vertexCount()];
    for (int i = 0; i < mesh.faces().length; i++) {
      onGingiva[mesh.faces()[i]] |= faceLabels[i / 3] == Fdi.GINGIVA;
    }
    Vec3[] crownCentroids = computeCentroids(faceLabels, mesh, distinctLabels, _ -> 1);
    Vec3[] marginCentroids =
        computeCentroids(faceLabels, mesh, distinctLabels, vertex -> onGingiva[vertex] ? 1 : 0);
    Vec3 occlusalDirection = Vec3.ZERO;
    Vec3 windingNormal = Vec3.ZERO;
    for (int i = 0; i < distinctLabels.length; i++) {
      if (Double.isFinite(marginCentroids[i].x())) {
        occlusalDirection = occlusalDirection.plus(crownCentroids[i].minus(marginCentroids[i]));
      }
      windingNormal =
          windingNormal.plus(
              crownCentroids[i].cross(crownCentroids[(i + 1) % distinctLabels.length]));
    }
    if (occlusalDirection.length() == 0) {
      throw new CuspidException("cannot infer the numbering direction: no gingiva is labelled");
    }
    return windingNormal.dot(occlusalDirection) > 0;
  }

  /** Returns the weighted centroid of the face corners of each label. */
  private static Vec3[] computeCentroids(
      byte[] faceLabels, Mesh mesh, int[] distinctLabels, IntUnaryOperator weight) {
    double[][] sums = new double[Byte.MAX_VALUE + 1][4];
    for (int i = 0; i < mesh.faces().length; i++) {
      int vertex = mesh.faces()[i];
      int vertexWeight = weight.applyAsInt(vertex);
      for (int axis = 0; axis < 3; axis++) {
        sums[faceLabels[i / 3]][axis] += vertexWeight * mesh.vertices()[3 * vertex + axis];
      }
      sums[faceLabels[i / 3]][3] += vertexWeight;
    }
    return Arrays.stream(distinctLabels)
        .mapToObj(n -> new Vec3(sums[n][0], sums[n][1], sums[n][2]).times(1 / sums[n][3]))
        .toArray(Vec3[]::new);
  }
}
