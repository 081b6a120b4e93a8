package cuspid.multihead;

import cuspid.data.BiteTrait;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.geometry.MeshOperations;
import cuspid.networks.image.GradCam;
import cuspid.networks.image.SaliencyMap;
import cuspid.nn.Tensor;
import cuspid.render.FaceIdBuffer;
import cuspid.render.OrthographicCamera;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Grad-CAM of one head's predicted class, on each of the head's input views. */
record HeadSaliency(MultiViewRenderer renderer, Map<CameraView, SaliencyMap> maps) {
  /** Finer than a scan's faces, so that each visible face gets a pixel. */
  private static final int PROJECTION_WIDTH = 1024;

  /** Must be called inside a tensor scope, with the features of one bite. */
  static HeadSaliency of(BiteNetwork network, Tensor features, BiteTrait trait, int classIndex) {
    int classCount = trait.getClassNames().size();
    // Relative to the mean logit, since a shift of all logits does not change the prediction.
    List<SaliencyMap> viewMaps =
        GradCam.computeSaliencyMaps(
            features,
            maps -> {
              Tensor logits =
                  Objects.requireNonNull(network.forwardHeads(maps).get(trait))
                      .slice(1, 0, classCount);
              return logits.select(1, classIndex).minus(logits.mean());
            });
    Map<CameraView, SaliencyMap> maps = new LinkedHashMap<>();
    for (CameraView cameraView : network.config.heads().getOrDefault(trait, List.of())) {
      maps.put(cameraView, viewMaps.get(network.config.getCameraViews().indexOf(cameraView)));
    }
    return new HeadSaliency(network.config.renderer(), maps);
  }

  /**
   * For each upper face and then each lower face, the maximum saliency over the views in which it
   * is visible.
   */
  float[] projectOntoFaces(Mesh upper, Mesh lower) {
    float[] faceSaliency = new float[upper.faceCount() + lower.faceCount()];
    maps.forEach((cameraView, map) -> {
      Mesh visibleMesh =
          !cameraView.showsJaw(Jaw.LOWER)
              ? upper
              : !cameraView.showsJaw(Jaw.UPPER) ? lower : MeshOperations.concatenate(upper, lower);
      int faceOffset = cameraView.showsJaw(Jaw.UPPER) ? 0 : upper.faceCount();
      float[] viewSaliency = backProjectView(visibleMesh, renderer.createCamera(cameraView), map);
      for (int face = 0; face < viewSaliency.length; face++) {
        if (viewSaliency[face] > faceSaliency[faceOffset + face]) {
          faceSaliency[faceOffset + face] = viewSaliency[face];
        }
      }
    });
    return faceSaliency;
  }

  private static float[] backProjectView(Mesh mesh, OrthographicCamera camera, SaliencyMap map) {
    int upscaleFactor = Math.ceilDiv(PROJECTION_WIDTH, camera.width());
    int width = upscaleFactor * camera.width();
    int height = upscaleFactor * camera.height();
    float[] pixels = new float[width * height];
    for (int row = 0; row < height; row++) {
      for (int column = 0; column < width; column++) {
        pixels[row * width + column] =
            (float) map.interpolate((column + 0.5) / width, (row + 0.5) / height);
      }
    }
    var upscaledCamera =
        new OrthographicCamera(camera.pose(), width, height, camera.pixelSize() / upscaleFactor);
    return FaceIdBuffer.rasterize(mesh, upscaledCamera).backProject(pixels, mesh.faceCount());
  }
}
