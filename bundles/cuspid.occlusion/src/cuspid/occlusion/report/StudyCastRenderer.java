package cuspid.occlusion.report;

import cuspid.data.Bite;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.geometry.MeshOperations;
import cuspid.occlusion.LabelledJaw;
import cuspid.render.ColourPalette;
import cuspid.render.MeshScene;
import cuspid.render.OrthographicCamera;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Renders both jaws in the occlusal frame. */
final class StudyCastRenderer {
  static final int WIDTH = 640;

  /** Adjacent teeth alternate colours, so that the segmentation boundaries are visible. */
  private static final int[][] ENAMEL_COLOURS = {{0xf1f5f8, 0xd3e0ec}, {0xfbf4e4, 0xecdcb8}};

  private final Bite bite;
  private final Mesh upper;
  private final Mesh lower;
  private final MeshScene bothJaws;

  StudyCastRenderer(Bite bite, Pose frame) {
    this.bite = bite;
    upper = LabelledJaw.of(bite, Jaw.UPPER).getMesh(frame);
    lower = LabelledJaw.of(bite, Jaw.LOWER).getMesh(frame);
    bothJaws =
        MeshScene.of(
            MeshOperations.concatenate(upper, lower),
            IntStream.concat(
                    IntStream.of(getFaceColours(Jaw.UPPER)),
                    IntStream.of(getFaceColours(Jaw.LOWER)))
                .toArray());
  }

  Mesh getMesh(Jaw jaw) {
    return jaw == Jaw.UPPER ? upper : lower;
  }

  int[] getFaceColours(Jaw jaw) {
    byte[] labels = LabelledJaw.of(bite, jaw).labels().faces();
    int[] colours = new int[labels.length];
    for (int face = 0; face < colours.length; face++) {
      colours[face] =
          labels[face] == Fdi.GINGIVA
              ? ColourPalette.GINGIVA
              : ENAMEL_COLOURS[jaw.ordinal()][Fdi.position(labels[face]) % 2];
    }
    return colours;
  }

  /** A horizontal view of both jaws from {@code direction}. */
  AnnotationCanvas renderSideView(Vec3 direction, Vec3 centre, double fieldOfViewMm) {
    OrthographicCamera camera = createHorizontalCamera(direction, centre, fieldOfViewMm);
    return new AnnotationCanvas(camera, bothJaws.renderImage(camera));
  }

  static OrthographicCamera createHorizontalCamera(
      Vec3 direction, Vec3 centre, double fieldOfViewMm) {
    return new OrthographicCamera(
        Pose.of(centre, Vec3.Z, direction, 1), WIDTH, WIDTH * 3 / 4, fieldOfViewMm / WIDTH);
  }

  /** The occlusal view in dental chart orientation, fitted to the selected teeth with a margin. */
  OrthographicCamera createOcclusalCamera(Jaw jaw, IntPredicate toothFilter, int height) {
    double sign = jaw == Jaw.UPPER ? -1 : 1;
    Pose view = Pose.of(Vec3.ZERO, Vec3.Y.times(-sign), Vec3.Z.times(sign), 1);
    Mesh crowns =
        MeshOperations.extractSubmesh(
            getMesh(jaw), LabelledJaw.of(bite, jaw).findFaces(toothFilter));
    OrthographicCamera fittedCamera = OrthographicCamera.fitToMesh(crowns, view, WIDTH, height);
    return new OrthographicCamera(
        fittedCamera.pose(), WIDTH, height, 1.14 * fittedCamera.pixelSize());
  }

  AnnotationCanvas renderJaw(Jaw jaw, int[] colours, OrthographicCamera camera) {
    return new AnnotationCanvas(camera, MeshScene.of(getMesh(jaw), colours).renderImage(camera));
  }
}
