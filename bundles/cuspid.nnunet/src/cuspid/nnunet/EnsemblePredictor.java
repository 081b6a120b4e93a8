package cuspid.nnunet;

import cuspid.api.Progress;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nnunet.network.NnUnetNetwork;
import cuspid.nnunet.network.ParallelScript;
import cuspid.nnunet.network.Workspace;
import cuspid.nnunet.plan.InferencePlan;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * nnU-Net's sliding-window inference with mirroring and fold averaging. It emits each slice of
 * logits as soon as no further window overlaps it, so memory does not grow with the image's depth.
 *
 * @param mirrorAxes every combination of them is flipped for test-time augmentation
 * @param stepSize the maximum distance between windows, as a fraction of the patch size
 */
record EnsemblePredictor(
    String modelName,
    InferencePlan plan,
    List<NnUnetNetwork> folds,
    List<Integer> mirrorAxes,
    double stepSize) {

  /** Adds the feature map b, flipped along the axes c, to a. It allocates one slice at a time. */
  private static final String ADD_FLIPPED =
      """
      axes = annotate(List[int], c.tolist())
      for z in range(worker, a.size(0), workers):
        a.narrow(0, z, 1).add_(b.narrow(0, a.size(0) - 1 - z if 0 in axes else z, 1).flip(axes))
      a\
      """;

  /** Passes each slice's logits, shaped [height, width, class], to {@code sink}, in order. */
  void predictSlices(Tensor image, Consumer<Tensor> sink, Progress progress) {
    int[] shape = image.shape();
    int[] patchSize = plan.patchSize().stream().mapToInt(Integer::intValue).toArray();
    int[] paddedShape = IntStream.range(0, 3).map(a -> Math.max(shape[a], patchSize[a])).toArray();
    int[] padding = IntStream.range(0, 3).map(a -> (paddedShape[a] - shape[a]) / 2).toArray();
    Tensor padded = Tensor.full(0, paddedShape);
    Tensor.call("copy_", cropBox(padded, padding, shape), image);
    int[][] starts =
        IntStream.range(0, 3)
            .mapToObj(axis -> computeStarts(paddedShape[axis], patchSize[axis]))
            .toArray(int[][]::new);
    var accumulator =
        new LogitAccumulator(modelName, plan, folds.size(), paddedShape[1], paddedShape[2]);
    var workspace = new Workspace(plan);
    long totalCount = (long) starts[0].length * starts[1].length * starts[2].length * folds.size();
    long completedCount = 0;
    for (int row = 0; row < starts[0].length; row++) {
      for (int y : starts[1]) {
        for (int x : starts[2]) {
          int[] start = {starts[0][row], y, x};
          for (int fold = 0; fold < folds.size(); fold++) {
            progress.step(completedCount++, totalCount, "nnU-Net windows");
            try (TensorScope _ = openScope()) {
              Tensor patch = cropBox(padded, start, patchSize).unsqueeze(3);
              Tensor features = computeMeanFeatures(folds.get(fold), patch, workspace, progress);
              accumulator.addWindow(start, fold, folds.get(fold), features);
            }
          }
        }
      }
      int end = row + 1 < starts[0].length ? starts[0][row + 1] : padding[0] + shape[0];
      for (int z = Math.max(starts[0][row], padding[0]); z < end; z++) {
        try (TensorScope _ = openScope()) {
          sink.accept(
              accumulator
                  .takeSlice(z)
                  .slice(0, padding[1], padding[1] + shape[1])
                  .slice(1, padding[2], padding[2] + shape[2]));
        }
      }
    }
  }

  private static TensorScope openScope() {
    return TensorScope.getCurrent().getComputeConfig().openInferenceScope();
  }

  private static Tensor cropBox(Tensor image, int[] start, int[] size) {
    return Tensor.runScript(
        "a.narrow(0, int(b[0]), int(c[0])).narrow(1, int(b[1]), int(c[1]))"
            + ".narrow(2, int(b[2]), int(c[2]))",
        image,
        Tensor.indices(start),
        Tensor.indices(size));
  }

  /** Spaces windows evenly. A 2D network has one on every slice. */
  private int[] computeStarts(int imageSize, int patchSize) {
    int range = imageSize - patchSize;
    int stepCount = (int) Math.ceil(range / Math.max(1, patchSize * stepSize));
    double step = (double) range / Math.max(1, stepCount);
    return IntStream.rangeClosed(0, stepCount).map(i -> (int) Math.rint(step * i)).toArray();
  }

  /** The segmentation head is linear, so it runs once, on the mean over the mirror images. */
  private Tensor computeMeanFeatures(
      NnUnetNetwork network, Tensor patch, Workspace workspace, Progress progress) {
    Tensor features = network.computeFeatures(patch, workspace);
    if (mirrorAxes.isEmpty()) {
      return features;
    }
    Tensor sum = features.copy();
    int flipCount = 1 << mirrorAxes.size();
    for (int mask = 1; mask < flipCount; mask++) {
      progress.checkCancelled();
      int selection = mask;
      int[] axes =
          IntStream.range(0, mirrorAxes.size())
              .filter(bit -> (selection >> bit & 1) != 0)
              .map(mirrorAxes::get)
              .toArray();
      try (TensorScope _ = openScope()) {
        ParallelScript.runScript(
            ADD_FLIPPED,
            sum.size(0),
            sum,
            network.computeFeatures(patch.flip(axes), workspace),
            Tensor.indices(axes));
      }
    }
    return Tensor.call("div_", sum, flipCount);
  }
}
