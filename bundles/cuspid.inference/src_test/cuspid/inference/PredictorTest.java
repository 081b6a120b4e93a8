package cuspid.inference;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.ModelCard;
import cuspid.data.TensorSignature;
import cuspid.data.TensorSpec;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.inference.MirroringPredictor.MirrorAxis;
import cuspid.inference.SlidingWindowInferer.WindowSize;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Layer;
import cuspid.nn.ParityFixture;
import cuspid.nn.Tensor;
import cuspid.nn.TensorData;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the predictors and the sliding window with networks whose output is known. */
class PredictorTest {
  private static Predictor createPredictor(UnaryOperator<Tensor> function) {
    Layer network =
        new Layer() {
          @Override
          public Tensor forward(Tensor input) {
            return function.apply(input);
          }
        };
    return new NativePredictor("test", network, ComputeConfig.SINGLE_THREAD_CPU);
  }

  private static VoxelGrid createGrid(int sizeI, int sizeJ, int sizeK) {
    return new VoxelGrid(sizeI, sizeJ, sizeK, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);
  }

  private static Volume sampleField(VoxelGrid grid, ToDoubleFunction<Vec3> field) {
    float[] values = new float[grid.getVoxelCount()];
    for (int voxel = 0; voxel < values.length; voxel++) {
      values[voxel] = (float) field.applyAsDouble(grid.toWorld(voxel));
    }
    return new Volume(grid, values);
  }

  @ParameterizedTest
  @ValueSource(floats = {Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY})
  void nonFiniteOutputIsRejected(float value) {
    var input = new TensorData(new int[] {1, 2}, new float[] {1, value});
    var error = assertThrows(CuspidException.class, () -> createPredictor(x -> x).predict(input));
    assertEquals("model test returned " + value, error.getMessage());
  }

  @Test
  void unexpectedOutputShapeIsRejected() {
    var input = new TensorData(new int[] {1, 2, 3}, new float[6]);
    var error =
        assertThrows(
            CuspidException.class,
            () -> createPredictor(x -> x).predict(input, 1, 4, Predictor.ANY_SIZE));
    assertEquals("model test returned shape [1, 2, 3], expected [1, 4, N]", error.getMessage());
  }

  private static Predictor withSignature(Predictor predictor, String layout) {
    var spec = new TensorSpec("points", layout, Arrays.asList(1, 2, null));
    var training = new ModelCard.Training("", true, List.of());
    var signature = new TensorSignature(List.of(spec), List.of(spec));
    return SignatureCheckingPredictor.of(
        predictor,
        new ModelCard(1, "", "", Map.of(), "", List.of(), training, "", Map.of(), "", signature));
  }

  @Test
  void tensorsMustMatchTheModelCard() {
    var input = new TensorData(new int[] {4, 2, 3}, ParityFixture.generateValues("input", 24));
    Predictor identity = withSignature(createPredictor(x -> x), "NCP");
    assertArrayEquals(input.values(), identity.predict(input).values());
    String expected =
        "model test: tensor 'points' has shape [1, 3, 2], but the model card specifies [N=1, C=2, P=?]";
    var transposed = new TensorData(new int[] {4, 3, 2}, input.values());
    assertEquals(
        expected,
        assertThrows(CuspidException.class, () -> identity.predict(transposed)).getMessage());
    Predictor transposing = withSignature(createPredictor(x -> x.transpose(1, 2)), "NCP");
    assertEquals(
        expected,
        assertThrows(CuspidException.class, () -> transposing.predict(input)).getMessage());
    Predictor channelsLast = withSignature(createPredictor(x -> x), "NPC");
    assertThrows(CuspidException.class, () -> channelsLast.predict(input));
  }

  @Test
  void mirroringAveragesAllFlipCombinations() {
    // Over the 8 flips, each voxel of a 2x2x2 window is multiplied by each factor once.
    float[] factors = {1, 2, 3, 4, 5, 6, 7, 12};
    Predictor predictor =
        new MirroringPredictor(
            createPredictor(x -> x.times(Tensor.of(factors, 2, 2, 2))),
            List.of(MirrorAxis.of(0), MirrorAxis.of(1), MirrorAxis.of(2)));
    var input =
        new TensorData(new int[] {2, 3, 2, 2, 2}, ParityFixture.generateValues("input", 48));
    float[] expected = input.values().clone();
    for (int i = 0; i < expected.length; i++) {
      expected[i] *= 5;
    }
    assertArrayEquals(expected, predictor.predict(input, 2, 3, 2, 2, 2).values(), 1e-5f);
  }

  /** The identity network makes the input channels the logits, here far beyond exp's range. */
  @ParameterizedTest
  @EnumSource
  void slidingWindowEqualsVoxelwiseSoftmax(WindowWeighting weighting) {
    VoxelGrid grid = createGrid(9, 7, 4);
    float[][] scores =
        new SlidingWindowInferer(new WindowSize(4, 3, 2), 3, weighting)
            .infer(
                createPredictor(x -> x),
                grid,
                window ->
                    List.of(
                        sampleField(window, _ -> 0),
                        sampleField(window, point -> 1000 + point.x()),
                        sampleField(window, point -> 1000 + point.y() - point.z())),
                0.5,
                Progress.NONE);
    for (int voxel = 0; voxel < grid.getVoxelCount(); voxel++) {
      Vec3 point = grid.toWorld(voxel);
      double total = scores[0][voxel] + scores[1][voxel] + scores[2][voxel];
      double expected = 1 / (1 + Math.exp(point.y() - point.z() - point.x()));
      assertEquals(expected, scores[1][voxel] / total, 1e-5);
    }
  }

  @Test
  void overlappingWindowsAreWeightedByDistanceFromTheirCentres() {
    // Windows start at 0 and 4, and each is certain of its own class.
    float[][] scores =
        new SlidingWindowInferer(new WindowSize(8, 1, 1), 2, WindowWeighting.GAUSSIAN)
            .infer(
                createPredictor(x -> x),
                createGrid(12, 1, 1),
                window ->
                    List.of(
                        sampleField(window, _ -> 100),
                        sampleField(window, _ -> 50 * window.toWorld(0).x())),
                0.5,
                Progress.NONE);
    // Sigma is 1 voxel, and voxel 5 is 1 and 3 voxels from the two centres.
    assertEquals(Math.exp(-0.5), scores[0][5], 1e-6);
    assertEquals(Math.exp(-4.5), scores[1][5], 1e-6);
  }

  @Test
  void gridSmallerThanTheWindowIsRejected() {
    var inferer = new SlidingWindowInferer(WindowSize.ofCube(4), 2, WindowWeighting.SINE);
    assertThrows(
        IllegalArgumentException.class, () -> inferer.computeWindows(createGrid(4, 3, 4), 0));
  }
}
