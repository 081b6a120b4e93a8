package cuspid.ui.viewer.mesh;

import cuspid.data.Bite;
import cuspid.data.Block.Swatch;
import cuspid.data.ContactMap;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.geometry.MeshOperations;
import cuspid.render.ColourMap;
import cuspid.render.ColourPalette;
import cuspid.render.DentalView;
import cuspid.render.MeshScene;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Creates the 3D view models of a bite, its contacts and its landmarks. */
final class BiteViewModels {
  private static final List<Jaw> JAWS = List.of(Jaw.UPPER, Jaw.LOWER);

  /** In millimetres: the spacing between the opened arches, and the radius of a landmark marker. */
  private static final double ARCH_SPACING = 4;

  private static final double MARKER_RADIUS = 0.6;

  private static final Swatch BUCCAL = new Swatch(0xd55e00, "edge or buccal cusp");
  private static final Swatch LINGUAL = new Swatch(0x7b3fa0, "lingual cusp");
  private static final Swatch CONTACT = new Swatch(0x0072b2, "contact");
  private static final Swatch BUCCAL_SURFACE = new Swatch(0x009e73, "buccal face");

  private BiteViewModels() {}

  static MeshViewModel createOccludedView(Bite bite) {
    return MeshViewModel.of(
        JAWS.stream().map(bite::getMesh).toList(), getFaceLabels(bite), DentalView.FRONT);
  }

  /** Both arches side by side in occlusal view, the upper arch on the left. */
  static MeshViewModel createOpenView(Bite bite) {
    Mesh upper = bite.getMesh(Jaw.UPPER);
    Mesh lower = bite.getMesh(Jaw.LOWER);
    double offset = computeXRange(lower).getMax() - computeXRange(upper).getMin() + ARCH_SPACING;
    var flippedPose = new Pose(Vec3.X.times(-offset), Vec3.Y.times(-1), Vec3.Z.times(-1), 1);
    return MeshViewModel.of(
        List.of(upper.transformTo(flippedPose), lower), getFaceLabels(bite), DentalView.OCCLUSAL);
  }

  static MeshViewModel of(ContactMap contacts, Bite bite) {
    int upperFaceCount = contacts.upper().length;
    return createOpenView(bite)
        .withColourMap(
            "Distance to the opposing arch, in mm. The upper arch is on the left.",
            ColourMap.createOcclusalClearance(ContactMap.MAX_DISTANCE),
            face ->
                face < upperFaceCount
                    ? contacts.upper()[face]
                    : contacts.lower()[face - upperFaceCount]);
  }

  /** A jaw with an octahedral marker on each landmark. */
  static MeshViewModel of(Landmarks landmarks, ToothLabels labels) {
    MeshViewModel viewModel = MeshViewModel.of(labels);
    double scale = viewModel.archPose().scale();
    Mesh markers = new Mesh(new float[0], new int[0]);
    IntStream.Builder colours = IntStream.builder();
    for (byte label : labels.faces()) {
      colours.add(label == Fdi.GINGIVA ? ColourPalette.GINGIVA : ColourPalette.BACKGROUND);
    }
    for (Landmarks.Crown tooth : landmarks.teeth()) {
      if (Fdi.jaw(tooth.fdi()) == labels.jaw()) {
        for (var point : tooth.points().entrySet()) {
          Mesh marker = createMarker(point.getValue(), scale);
          markers = MeshOperations.concatenate(markers, marker);
          IntStream.range(0, marker.faceCount())
              .forEach(_ -> colours.add(getLandmarkSwatch(point.getKey()).rgb()));
        }
      }
    }
    Mesh combined = MeshOperations.concatenate(labels.scan().mesh(), markers);
    var pane =
        new MeshViewModel.ViewPane(
            "",
            MeshScene.of(combined, colours.build().toArray()),
            Arrays.copyOf(labels.faces(), combined.faceCount()),
            List.of(),
            Map.of());
    return viewModel.withPanes(List.of(pane), List.of(BUCCAL, LINGUAL, CONTACT, BUCCAL_SURFACE));
  }

  private static Swatch getLandmarkSwatch(Landmark landmark) {
    return switch (landmark.getCategory()) {
      case CONTACT_POINT -> CONTACT;
      case BUCCAL_CUSP -> BUCCAL;
      case LINGUAL_CUSP -> LINGUAL;
      case GROOVE, FACIAL_AXIS, OTHER -> BUCCAL_SURFACE;
    };
  }

  /** {@code position} is in millimetres; {@code scale} is the millimetres per mesh unit. */
  private static Mesh createMarker(Vec3 position, double scale) {
    var unit =
        new Mesh(
            new float[] {1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1},
            new int[] {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5});
    return unit.transformTo(
        new Pose(position.times(-1 / MARKER_RADIUS), Vec3.Y, Vec3.Z, MARKER_RADIUS / scale));
  }

  private static DoubleSummaryStatistics computeXRange(Mesh mesh) {
    return IntStream.range(0, mesh.vertexCount())
        .mapToDouble(vertex -> mesh.vertices()[3 * vertex])
        .summaryStatistics();
  }

  private static List<byte[]> getFaceLabels(Bite bite) {
    return bite.labels().isEmpty()
        ? List.of()
        : JAWS.stream()
            .map(jaw ->
                bite.findLabels(jaw)
                    .map(ToothLabels::faces)
                    .orElseGet(() -> new byte[bite.getScan(jaw).mesh().faceCount()]))
            .toList();
  }
}
