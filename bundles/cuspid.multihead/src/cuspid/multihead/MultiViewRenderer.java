package cuspid.multihead;

import cuspid.api.Setting;
import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Photo;
import cuspid.geometry.MeshOperations;
import cuspid.render.MeshScene;
import cuspid.render.OrthographicCamera;
import cuspid.render.RgbImage;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;

/** Renders a bite at a fixed scale, so that the pixel size is the same for every patient. */
record MultiViewRenderer(
    @Setting(
            value = "224",
            min = 32,
            max = 1024,
            unit = "pixels",
            help = "The views' width, which spans 76 mm")
        int width,
    @Setting(
            value = "224",
            min = 32,
            max = 1024,
            unit = "pixels",
            help = "The views' height; a small value crops the gingiva")
        int height) {

  private static final double FIELD_OF_VIEW_MM = 76;
  private static final int UPPER_COLOUR = 0xffa040;
  private static final int LOWER_COLOUR = 0x40a0ff;

  /** An occlusal view always contains the whole arch. */
  OrthographicCamera createCamera(CameraView cameraView) {
    boolean occlusal = cameraView == CameraView.UPPER || cameraView == CameraView.LOWER;
    return new OrthographicCamera(
        cameraView.getCameraPose(),
        width,
        height,
        FIELD_OF_VIEW_MM / (occlusal ? Math.min(width, height) : width));
  }

  /** Renders the given views of two jaws in the bite's frame, on a black background. */
  Map<CameraView, int[]> renderViews(Mesh upper, Mesh lower, Collection<CameraView> cameraViews) {
    int[] colours = new int[upper.faceCount() + lower.faceCount()];
    Arrays.fill(colours, 0, upper.faceCount(), UPPER_COLOUR);
    Arrays.fill(colours, upper.faceCount(), colours.length, LOWER_COLOUR);
    MeshScene bothJaws = MeshScene.of(MeshOperations.concatenate(upper, lower), colours);
    Map<CameraView, int[]> views = new EnumMap<>(CameraView.class);
    for (CameraView cameraView : cameraViews) {
      MeshScene scene =
          switch (cameraView) {
            case UPPER -> MeshScene.of(upper, UPPER_COLOUR);
            case LOWER -> MeshScene.of(lower, LOWER_COLOUR);
            default -> bothJaws;
          };
      views.put(cameraView, scene.renderImage(createCamera(cameraView), 0).getPixels());
    }
    return views;
  }

  RgbImage getImage(Map<CameraView, int[]> views, CameraView cameraView) {
    int[] pixels = views.get(cameraView);
    if (pixels == null) {
      throw new CuspidException(
          "a head requires the view " + cameraView.getKey() + ": add it to the examples' views");
    }
    return RgbImage.of(new Photo(width, height, pixels));
  }
}
