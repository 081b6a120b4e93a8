package cuspid.nnunet;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Volume;
import cuspid.geometry.VoxelBox;
import cuspid.inference.VolumeSegmenter;
import cuspid.io.InputLimit;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Safetensors;
import cuspid.nn.Tensor;
import cuspid.nn.TensorData;
import cuspid.nn.TensorScope;
import cuspid.nnunet.network.NnUnetNetwork;
import cuspid.nnunet.plan.InferencePlan;
import cuspid.nnunet.plan.ResamplingPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Computes what {@code nnUNetv2_predict} does, for a whole volume or a region of it. */
final class NnUnetSegmenter implements VolumeSegmenter {
  static final double DEFAULT_STEP_SIZE = 0.5;

  private final ModelDefinition definition;
  private final InferencePlan plan;
  private final ComputeConfig compute;
  private final List<NnUnetNetwork> folds = new ArrayList<>();
  private final EnsemblePredictor predictor;

  NnUnetSegmenter(Model model, ComputeConfig compute, boolean mirroring, double stepSize) {
    model.requireTask(TASK).requireInput(ModelDefinition.INPUT);
    this.compute = compute;
    try {
      Safetensors weights = Safetensors.read(model.weights());
      definition = ModelDefinition.parse(model.card().parameters(), weights.metadata());
      plan = definition.plan();
      definition.folds().forEach(fold -> loadFold(fold + ".", weights));
    } catch (CuspidException e) {
      folds.forEach(NnUnetNetwork::close);
      throw new CuspidException("model " + model.name() + ": " + e.getMessage(), e);
    }
    predictor =
        new EnsemblePredictor(
            model.name(), plan, folds, mirroring ? definition.mirrorAxes() : List.of(), stepSize);
  }

  private void loadFold(String prefix, Safetensors weights) {
    Map<String, TensorData> foldWeights = new HashMap<>();
    weights
        .tensors()
        .forEach((name, tensor) -> {
          if (name.startsWith(prefix)) {
            foldWeights.put(name.substring(prefix.length()), tensor);
          }
        });
    folds.add(new NnUnetNetwork(plan));
    folds.getLast().load(compute, foldWeights);
  }

  @Override
  public LabelMap segmentVolume(Volume volume, VoxelBox region, Progress progress) {
    var normalizer = new VolumeNormalizer(volume, plan.normalization());
    AxisMapping mapping = AxisMapping.of(volume.grid(), region.clipTo(volume.grid()), definition);
    double[] spacing = mapping.getSpacing();
    double[] targetSpacing = plan.getTargetSpacing(spacing);
    // A region smaller than a patch gets real context instead of padding.
    int[] patchShape =
        IntStream.range(0, 3)
            .map(axis ->
                (int) (plan.patchSize().get(axis) * targetSpacing[axis] / spacing[axis] + 0.001))
            .toArray();
    mapping = mapping.expandTo(patchShape, normalizer.getNonzeroBox());
    byte[] regionLabels =
        predictLabels(normalizer.normalizeRegion(mapping), spacing, targetSpacing, progress);
    byte[] labels = new byte[volume.grid().getVoxelCount()];
    mapping.visitVoxels((gridIndex, boxIndex) -> labels[gridIndex] = regionLabels[boxIndex]);
    LabelMap labelMap = LabelMap.of(volume.grid(), new LabelLayer(plan.labels().schema(), labels));
    if (definition.checkSides()) {
      LateralityCheck.requireCorrectSides(
          labelMap, predictor.modelName(), definition.getOrientationCode(volume.grid()));
    }
    return labelMap;
  }

  private byte[] predictLabels(
      TensorData image, double[] spacing, double[] targetSpacing, Progress progress) {
    int[] shape = image.shape();
    int[] targetShape =
        IntStream.range(0, 3)
            .map(axis ->
                Math.max(1, (int) Math.rint(spacing[axis] / targetSpacing[axis] * shape[axis])))
            .toArray();
    try {
      InputLimit.VOXELS.checkCount(
          (long) Arrays.stream(targetShape).asDoubleStream().reduce(1, (a, b) -> a * b));
    } catch (CuspidException e) {
      throw new CuspidException(
          "at the model's spacing of %s mm, %s".formatted(plan.spacing(), e.getMessage()), e);
    }
    ResamplingPlan resampling = plan.imageResampling();
    try (TensorScope _ = compute.openInferenceScope()) {
      Tensor resampled =
          TensorScope.evaluateScoped(() ->
              SplineResampler.resizeImage(
                  Tensor.of(image.values(), shape),
                  targetShape,
                  resampling.getOrders(spacing, targetSpacing),
                  resampling.findSeparateAxis(spacing, targetSpacing)));
      var exporter =
          new LabelExporter(
              plan, targetShape, shape, plan.logitResampling().getOrders(targetSpacing, spacing));
      predictor.predictSlices(resampled, exporter::addSlice, progress);
      return exporter.getLabels();
    }
  }

  @Override
  public void close() {
    folds.forEach(NnUnetNetwork::close);
  }
}
