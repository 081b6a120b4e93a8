package cuspid.external;

import static cuspid.external.ResultImportNode.LABELS;
import static cuspid.external.ResultImportNode.SCAN;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.geometry.SurfaceSampler;
import cuspid.geometry.TriangleBvh;
import cuspid.inference.Predictor;
import cuspid.nn.TensorData;
import java.util.stream.IntStream;

/** {@code onnx.segment}: runs a point cloud segmentation network on the surface. */
public final class OnnxSegmentationNode implements CaseNode<OnnxSegmentationNode.Settings> {
  /** A point's coordinates, then its normal. */
  private static final int CHANNEL_COUNT = 6;

  /** Gingiva, then the arch positions. */
  private static final int CLASS_COUNT = 1 + Fdi.POSITIONS;

  /** The node's settings. */
  public record Settings(
      @Setting(help = "A directory with model.onnx and its model card") Model model) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "onnx.segment", Settings.class, "Segments teeth with an ONNX point cloud network")
        .in(SCAN)
        .out(LABELS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    Model model = settings.model;
    Predictor predictor = OnnxScanModels.getPredictor(model, "scan-segmenter", context);
    Scan scan = context.get(SCAN);
    SurfaceSampler surface = SurfaceSampler.of(scan.upright());
    SurfacePoints points =
        model.card().parameters().containsKey("points")
            ? SurfacePoints.sampleByArea(surface, (int) model.getNumber("points", 16, 1_000_000))
            : new SurfacePoints(surface.centres(), surface.normals());
    int pointCount = points.positions.length / 3;
    var input = new TensorData(new int[] {1, CHANNEL_COUNT, pointCount}, points.toChannels());
    float[] logits = predictor.predict(input, 1, CLASS_COUNT, pointCount).values();
    context.put(LABELS, createLabels(scan, surface, logits, points.findNearest(surface.centres())));
  }

  private static ToothLabels createLabels(
      Scan scan, SurfaceSampler surface, float[] logits, int[] pointOfFace) {
    Jaw jaw = scan.requireJaw();
    int pointCount = logits.length / CLASS_COUNT;
    byte[] faces = new byte[pointOfFace.length];
    byte[] certainty = new byte[faces.length];
    double[] confidenceWeightedArea = new double[Fdi.LIMIT];
    double[] area = new double[Fdi.LIMIT];
    for (int face = 0; face < faces.length; face++) {
      int point = pointOfFace[face];
      int bestIndex = point;
      for (int index = point; index < logits.length; index += pointCount) {
        bestIndex = logits[index] > logits[bestIndex] ? index : bestIndex;
      }
      double softmaxDenominator = 0;
      for (int index = point; index < logits.length; index += pointCount) {
        softmaxDenominator += Math.exp(logits[index] - logits[bestIndex]);
      }
      double gingivaProbability = Math.exp(logits[point] - logits[bestIndex]) / softmaxDenominator;
      certainty[face] = (byte) Math.round(Byte.MAX_VALUE * (1 - gingivaProbability));
      faces[face] =
          (byte) (bestIndex == point ? Fdi.GINGIVA : Fdi.at(jaw, bestIndex / pointCount - 1));
      confidenceWeightedArea[faces[face]] += surface.areas()[face] / softmaxDenominator;
      area[faces[face]] += surface.areas()[face];
    }
    return ToothLabels.of(
        scan, jaw, faces, fdi -> confidenceWeightedArea[fdi] / area[fdi], certainty);
  }

  private record SurfacePoints(float[] positions, float[] normals) {
    /** Samples deterministically, with the same area for each point. */
    static SurfacePoints sampleByArea(SurfaceSampler surface, int pointCount) {
      SurfacePoints points =
          new SurfacePoints(new float[3 * pointCount], new float[3 * pointCount]);
      float[] areas = surface.areas();
      double totalArea = 0;
      for (float area : areas) {
        totalArea += area;
      }
      double cumulativeArea = 0;
      int[] sampledCount = {0};
      for (int face = 0; face < areas.length; face++) {
        cumulativeArea += areas[face];
        long faceSampleCount =
            Math.round(pointCount * cumulativeArea / totalArea) - sampledCount[0];
        if (faceSampleCount > 0) {
          surface.sampleFace(
              face,
              areas[face] / (faceSampleCount - 0.5),
              (sampledFace, x, y, z, _) -> {
                new Vec3(x, y, z).writeTo(points.positions, sampledCount[0]);
                Vec3.at(surface.normals(), sampledFace).writeTo(points.normals, sampledCount[0]++);
              });
        }
      }
      return points;
    }

    float[] toChannels() {
      int pointCount = positions.length / 3;
      float[] channels = new float[CHANNEL_COUNT * pointCount];
      for (int i = 0; i < positions.length; i++) {
        channels[i % 3 * pointCount + i / 3] = positions[i];
        channels[(3 + i % 3) * pointCount + i / 3] = normals[i];
      }
      return channels;
    }

    int[] findNearest(float[] queryPoints) {
      // Each point is indexed as a degenerate triangle.
      int[] degenerateFaces =
          IntStream.range(0, positions.length).map(corner -> corner / 3).toArray();
      return TriangleBvh.of(new Mesh(positions, degenerateFaces))
          .findNearestFaces(queryPoints)
          .faces();
    }
  }
}
