package cuspid.toothlm;

import cuspid.data.Block;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Resorption;
import cuspid.data.Vec3;
import cuspid.geometry.PrincipalAxes;
import cuspid.render.ColourMap;
import cuspid.render.MeshScene;
import cuspid.render.OrthographicCamera;
import cuspid.render.RgbImage;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Renders a tooth at T0, coloured by the signed distance to its surface at T1. */
final class DeviationMap {
  private static final double MAX_DEVIATION = 2;

  /** Loss is a negative deviation and is shown in red. */
  private static final ColourMap COLOUR_MAP =
      ColourMap.createDiverging(-MAX_DEVIATION, MAX_DEVIATION);

  private static final int WIDTH = 130;
  private static final int HEIGHT = 280;

  private DeviationMap() {}

  static List<Block.Swatch> createLegend() {
    return List.of(
        new Block.Swatch(COLOUR_MAP.mapValue(MAX_DEVIATION), "2 mm or more lost"),
        new Block.Swatch(COLOUR_MAP.mapValue(1), "1 mm lost"),
        new Block.Swatch(COLOUR_MAP.mapValue(0), "unchanged"),
        new Block.Swatch(COLOUR_MAP.mapValue(-1), "1 mm gained"));
  }

  /** Renders front and back views, with the root in its anatomical direction. */
  static byte[] renderPng(Resorption.Change change) {
    Mesh surface = Objects.requireNonNull(change.surface());
    float[] deviation = Objects.requireNonNull(change.deviation());
    float[] faceLoss = new float[surface.faceCount()];
    for (int corner = 0; corner < surface.faces().length; corner++) {
      faceLoss[corner / 3] -= deviation[surface.faces()[corner]] / 3;
    }
    MeshScene scene = MeshScene.of(surface, COLOUR_MAP.mapValues(faceLoss));
    Vec3 axis = PrincipalAxes.of(surface.faceCentres(), surface.faceAreas()).axes().getFirst();
    Vec3 up = axis.times(axis.z() < 0 ? -1 : 1);
    Vec3 front = (Math.abs(up.y()) < 0.9 ? Vec3.Y : Vec3.Z).projectOntoPlane(up);
    List<RgbImage> views =
        Stream.of(front, front.times(-1))
            .map(toViewer ->
                scene.renderImage(
                    OrthographicCamera.fitToMesh(
                        surface, Pose.of(Vec3.ZERO, up, toViewer, 1), WIDTH, HEIGHT)))
            .toList();
    return RgbImage.createMontage(views, 2).toPng();
  }
}
