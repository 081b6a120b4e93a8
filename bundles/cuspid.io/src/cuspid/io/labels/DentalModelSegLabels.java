package cuspid.io.labels;

import cuspid.data.Jaw;
import cuspid.data.LabelProvenance;
import cuspid.io.mesh.MeshArray;
import cuspid.io.mesh.MeshFile;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The point arrays of 3D Slicer's DentalModelSeg. They hold Universal numbers with 33 for gingiva,
 * or under the same names FDI numbers with 0 for gingiva.
 */
final class DentalModelSegLabels {
  static final LabelProvenance PROVENANCE = LabelProvenance.ofModel("DentalModelSeg");

  private static final byte GINGIVA = 33;

  private DentalModelSegLabels() {}

  static Optional<MeshArray> findArray(MeshFile content) {
    return Stream.of("UniversalID", "Universal_ID", "PredictedID")
        .map(content.vertexArrays()::get)
        .filter(Objects::nonNull)
        .filter(array -> array.components() == 1)
        .findFirst();
  }

  /** Returns the FDI number of each face. {@code scheme} applies unless the gingiva is 33. */
  static byte[] decodeLabels(
      MeshArray array, MeshFile content, LabelScheme scheme, @Nullable Jaw namedJaw) {
    byte[] labels = NumberingConverter.toLabelBytes(array.values());
    int[] histogram = new int[Byte.MAX_VALUE + 1];
    for (byte label : labels) {
      histogram[label]++;
    }
    boolean universal =
        histogram[GINGIVA] > histogram[0]
            && IntStream.range(GINGIVA + 1, histogram.length).allMatch(n -> histogram[n] == 0);
    for (int i = 0; universal && i < labels.length; i++) {
      labels[i] = labels[i] == GINGIVA ? 0 : labels[i];
    }
    return NumberingConverter.toFdi(
        VertexLabels.toFaces(content.mesh(), labels),
        content.mesh(),
        universal ? LabelScheme.UNIVERSAL : scheme,
        false,
        namedJaw);
  }
}
