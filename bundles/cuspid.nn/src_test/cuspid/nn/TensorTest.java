package cuspid.nn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected values follow from the operators' definitions on a 2 by 3 matrix. */
class TensorTest {
  private TensorScope scope;
  private Tensor matrix;

  @BeforeEach
  void openScope() {
    scope = ComputeConfig.SINGLE_THREAD_CPU.openTrainingScope();
    matrix = Tensor.of(new float[] {1, 2, 3, 6, 5, 4}, 2, 3);
  }

  @AfterEach
  void closeScope() {
    scope.close();
  }

  private static Tensor createVector(float... values) {
    return Tensor.of(values, values.length);
  }

  private static void assertValues(Tensor actual, float... expected) {
    assertArrayEquals(expected, actual.floats(), 1e-5f);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 26, 27, 300})
  void concatAndStackAcceptAnyTensorCount(int count) {
    List<Tensor> parts = IntStream.range(0, count).mapToObj(TensorTest::createVector).toList();
    long[] expected = LongStream.range(0, count).toArray();
    assertArrayEquals(expected, Tensor.concat(0, parts).toLongArray());
    assertArrayEquals(expected, Tensor.stack(1, parts).toLongArray());
    assertArrayEquals(new int[] {1, count}, Tensor.stack(1, parts).shape());
  }

  @ParameterizedTest
  @ValueSource(floats = {Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY, Float.NaN, -1e-20f})
  void scalarOperandsMayBeNonFinite(float value) {
    Tensor two = createVector(2);
    assertValues(two.plus(value), 2 + value);
    assertValues(two.minus(value), 2 - value);
    assertValues(two.times(value), 2 * value);
    assertValues(two.divide(value).isFinite(), Float.isFinite(2 / value) ? 1 : 0);
    assertValues(two.lt(value), 2 < value ? 1 : 0);
    assertValues(two.maskedFill(two.gt(0), value), value);
    assertValues(Tensor.full(value, 2), value, value);
  }

  @Test
  void arithmeticOperatorsMatchTheirDefinitions() {
    assertValues(matrix.matmul(matrix.transpose(0, 1)), 14, 28, 28, 77);
    Tensor vector = createVector(-1.5f, 2.5f);
    assertValues(vector.pow(2), 2.25f, 6.25f);
    assertValues(vector.negate(), 1.5f, -2.5f);
    assertValues(vector.divide(2), -0.75f, 1.25f);
    assertValues(vector.abs().log(), 0.405465f, 0.916291f);
    assertValues(vector.sin(), -0.997495f, 0.598472f);
    assertValues(vector.cos(), 0.070737f, -0.801144f);
    assertValues(vector.tanh(), -0.905148f, 0.986614f);
    assertValues(vector.floor(), -2, 2);
    assertValues(createVector(1.5f, 2.5f, 2.6f).round(), 2, 2, 3);
    assertValues(vector.clamp(0, Double.POSITIVE_INFINITY), 0, 2.5f);
    assertValues(vector.to(ElementType.INT32), -1, 2);
  }

  @Test
  void comparisonsProduceMasks() {
    Tensor row = matrix.select(0, 0);
    Tensor two = Tensor.full(2, 3);
    assertValues(Tensor.concat(0, List.of(row.eq(2), row.ne(2))), 0, 1, 0, 1, 0, 1);
    assertValues(Tensor.concat(0, List.of(row.lt(2), row.le(2))), 1, 0, 0, 1, 1, 0);
    assertValues(Tensor.concat(0, List.of(row.gt(2), row.ge(2))), 0, 0, 1, 0, 1, 1);
    assertValues(Tensor.concat(0, List.of(row.eq(two), row.ne(two))), 0, 1, 0, 1, 0, 1);
    assertValues(Tensor.concat(0, List.of(row.lt(two), row.le(two))), 1, 0, 0, 1, 1, 0);
    assertValues(Tensor.concat(0, List.of(row.gt(two), row.ge(two))), 0, 0, 1, 0, 1, 1);
    assertValues(row.gt(1).and(row.lt(3)).not(), 1, 0, 1);
    assertValues(row.lt(2).or(row.gt(2)), 1, 0, 1);
    assertValues(Tensor.where(row.gt(1), row, two), 2, 2, 3);
    assertValues(row.gt(1).any(), 1);
    assertValues(row.gt(1).all(), 0);
  }

  @Test
  void reductionsRemoveTheirDimension() {
    assertValues(matrix.mean(1), 2, 5);
    assertValues(matrix.variance(0), 12.5f, 4.5f, 0.5f);
    assertValues(matrix.min(), 1);
    assertValues(matrix.max(), 6);
    assertValues(matrix.min(1), 1, 4);
    assertValues(matrix.max(0), 6, 5, 4);
    assertArrayEquals(new long[] {2, 0}, matrix.argmax(1).toLongArray());
    assertArrayEquals(new long[] {0, 2}, matrix.argmin(-1).toLongArray());
    assertValues(matrix.cumsum(1), 1, 3, 6, 6, 11, 15);
  }

  @Test
  void indexingSelectsElements() {
    assertValues(matrix.indexSelect(1, Tensor.indices(2, 0)), 3, 1, 4, 6);
    assertValues(matrix.gather(1, Tensor.indices(2, 0).unsqueeze(1)), 3, 6);
    assertValues(matrix.maskedSelect(matrix.gt(4)), 6, 5);
    assertValues(matrix.flip(0, 1), 4, 5, 6, 3, 2, 1);
    assertValues(createVector(1, 2).expand(2, 2), 1, 2, 1, 2);
    assertArrayEquals(new int[] {2}, matrix.slice(1, 0, 1).squeeze(1).shape());
    assertEquals(3, matrix.size(-1));
  }

  @Test
  void callReachesOtherOperators() {
    assertValues(Tensor.call("roll", matrix, new int[] {1}, List.of(1)), 3, 1, 2, 4, 6, 5);
    assertValues(
        Tensor.call("div", matrix, 2, Map.entry("rounding_mode", "floor")), 0, 1, 1, 3, 2, 2);
    assertValues(Tensor.call("clamp", matrix, null, 2.5), 1, 2, 2.5f, 2.5f, 2.5f, 2.5f);
    assertValues(Tensor.call("einsum", "ij,ij->i", List.of(matrix, matrix)), 14, 77);
    List<Tensor> largest = Tensor.callForAll("topk", matrix, 1);
    assertValues(largest.getFirst(), 3, 6);
    assertValues(largest.getLast(), 2, 0);
    assertValues(Tensor.callForAll("unbind", matrix, 1).get(2), 3, 4);
  }

  @Test
  void invalidCallsAreRejected() {
    var error =
        assertThrows(IllegalArgumentException.class, () -> Tensor.call("no_such_op", matrix));
    assertTrue(error.getMessage().contains("no_such_op"), error.getMessage());
    assertThrows(IllegalArgumentException.class, () -> Tensor.call("torch.abs", matrix));
    assertThrows(IllegalArgumentException.class, () -> Tensor.call("add", matrix, new Object()));
    assertThrows(IllegalArgumentException.class, () -> Tensor.call("topk", matrix, 1));
    assertThrows(IllegalArgumentException.class, () -> Tensor.call("numel", matrix));
    assertThrows(IllegalArgumentException.class, () -> matrix.matmul(matrix));
    assertThrows(IllegalArgumentException.class, () -> Tensor.concat(0, List.of()));
  }

  @Test
  void gradientsFlowThroughScalarsAndTypeConversions() {
    matrix.requireGradient();
    Tensor loss = matrix.to(ElementType.FLOAT64).pow(3).divide(3).clamp(0, 30).sum();
    System.gc();
    loss.backward();
    assertValues(matrix.getGradient().orElseThrow(), 1, 4, 9, 0, 0, 16);
  }
}
