package cuspid.nn;

import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import cuspid.data.CuspidException;
import cuspid.nn.internal.TorchScriptRunner;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An n-dimensional array with autograd, valid until its {@link TensorScope} closes. Operators
 * follow PyTorch, including broadcasting. Each distinct scalar or shape argument is compiled once
 * and cached, so pass a value that keeps changing as a tensor.
 */
public final class Tensor {
  private final PtNDArray array;

  private Tensor(PtNDArray array, TensorScope scope) {
    this.array = array;
    scope.addTensor(this);
  }

  /** A copy of the values, in row-major order, on the scope's device. */
  public static Tensor of(float[] values, int... shape) {
    return upload(DataType.FLOAT32, shape, b -> b.asFloatBuffer().put(values));
  }

  /** Samples of one shape, stacked along a new first dimension. */
  public static Tensor stack(List<float[]> samples, int... shape) {
    int[] stacked = IntStream.concat(IntStream.of(samples.size()), IntStream.of(shape)).toArray();
    return upload(DataType.FLOAT32, stacked, b -> samples.forEach(b.asFloatBuffer()::put));
  }

  /** The concatenation of {@code parts} as a one-dimensional tensor. */
  public static Tensor join(List<float[]> parts) {
    int[] shape = {parts.stream().mapToInt(part -> part.length).sum()};
    return upload(DataType.FLOAT32, shape, b -> parts.forEach(b.asFloatBuffer()::put));
  }

  /** An int64 tensor, for use as class labels or indices. */
  public static Tensor indices(int... values) {
    int[] shape = {values.length};
    return upload(DataType.INT32, shape, b -> b.asIntBuffer().put(values));
  }

  /** A uint8 tensor, such as a label map. */
  public static Tensor ofBytes(byte[] values, int... shape) {
    return upload(DataType.UINT8, shape, b -> b.put(0, values));
  }

  private static Tensor upload(DataType type, int[] shape, Consumer<ByteBuffer> bufferWriter) {
    TensorScope scope = TensorScope.getCurrent();
    String device = scope.getComputeConfig().device();
    ElementType elementType =
        switch (type) {
          case UINT8 -> ElementType.UINT8;
          case INT32 -> ElementType.INT64;
          default -> ElementType.FLOAT32;
        };
    int scalarType = elementType.getScalarType();
    String script =
        "torch.to(a, torch.device(\"" + device + "\"), " + scalarType + ", False, True)";
    try {
      return new Tensor(TorchScriptRunner.upload(script, type, shape, bufferWriter), scope);
    } catch (EngineException e) {
      throw new CuspidException("libtorch cannot use the device " + device, e);
    }
  }

  /**
   * Runs TorchScript statements, of which the last is the result, on {@code inputs} named a, b, c
   * and so on. Use it to fuse several operators; {@link #call} runs one.
   */
  public static Tensor runScript(String script, Tensor... inputs) {
    return new Tensor(TorchScriptRunner.run(script, toArrays(inputs)), TensorScope.getCurrent());
  }

  private static NDArray[] toArrays(Tensor[] tensors) {
    NDArray[] arrays = new NDArray[tensors.length];
    Arrays.setAll(arrays, i -> tensors[i].array);
    return arrays;
  }

  /**
   * Calls any ATen operator that returns one tensor, with autograd: {@code call("cumsum", x, 1)}.
   *
   * @param operator the name in PyTorch's {@code torch.ops.aten}
   * @param arguments tensors, numbers, booleans, strings, {@link ElementType}s, null for None,
   *     lists of these, arrays of int, long or double, and {@code Map.entry(name, value)} for a
   *     keyword argument
   * @throws IllegalArgumentException if the operator is unknown or rejects the arguments
   */
  public static Tensor call(String operator, @Nullable Object... arguments) {
    List<Tensor> results = callForAll(operator, arguments);
    if (results.size() != 1) {
      throw new IllegalArgumentException(
          "operator " + operator + " returned " + results.size() + " tensors: use callForAll");
    }
    return results.getFirst();
  }

  /** As {@link #call}, for operators that return a tuple or list of tensors, such as topk. */
  public static List<Tensor> callForAll(String operator, @Nullable Object... arguments) {
    TensorScope scope = TensorScope.getCurrent();
    var call = new OperatorCall(operator, arguments);
    try {
      return TorchScriptRunner.runForAll(call.getSource(), toArrays(call.getTensors())).stream()
          .map(result -> new Tensor((PtNDArray) result, scope))
          .toList();
    } catch (EngineException | UnsupportedOperationException e) {
      throw new IllegalArgumentException(call.getSource() + " failed: " + e.getMessage(), e);
    }
  }

  /** A tensor on the scope's device in which every element is {@code value}. */
  public static Tensor full(double value, int... shape) {
    return of(new float[] {(float) value}).expand(shape).copy();
  }

  public static Tensor concat(int dimension, List<Tensor> parts) {
    return call("cat", parts, dimension);
  }

  /** Stacks tensors of one shape along a new {@code dimension}. */
  public static Tensor stack(int dimension, List<Tensor> parts) {
    return call("stack", parts, dimension);
  }

  /** Selects each element from {@code ifTrue} or {@code ifFalse} by a boolean {@code condition}. */
  public static Tensor where(Tensor condition, Tensor ifTrue, Tensor ifFalse) {
    return call("where", condition, ifTrue, ifFalse);
  }

  public int[] shape() {
    return Arrays.stream(array.getShape().getShape()).mapToInt(Math::toIntExact).toArray();
  }

  /** The size along {@code dimension}; a negative one counts from the last. */
  public int size(int dimension) {
    int[] shape = shape();
    return shape[dimension < 0 ? dimension + shape.length : dimension];
  }

  /** The values in row-major order. */
  public float[] floats() {
    String script = "torch.contiguous(torch.to(torch.detach(a), torch.device(\"cpu\"), 6))";
    try (PtNDArray contiguous = TorchScriptRunner.run(script, array)) {
      float[] values = new float[Math.toIntExact(contiguous.size())];
      if (values.length > 0) {
        contiguous.toByteBuffer(true).asFloatBuffer().get(values);
      }
      return values;
    }
  }

  /** The values in row-major order, converted to int64. Floats are truncated. */
  public long[] toLongArray() {
    String script = "torch.contiguous(torch.to(torch.detach(a), torch.device(\"cpu\"), 4))";
    try (PtNDArray contiguous = TorchScriptRunner.run(script, array)) {
      long[] values = new long[Math.toIntExact(contiguous.size())];
      if (values.length > 0) {
        contiguous.toByteBuffer(true).asLongBuffer().get(values);
      }
      return values;
    }
  }

  /** Converts the elements. Gradients flow between floating-point types. */
  public Tensor to(ElementType type) {
    return call("to", this, type);
  }

  /** A contiguous copy, through which gradients flow. */
  public Tensor copy() {
    return call("clone", this, Map.entry("memory_format", 0));
  }

  public double scalar() {
    return floats()[0];
  }

  public Tensor plus(Tensor other) {
    return runScript("torch.add(a, b)", this, other);
  }

  public Tensor plus(double constant) {
    return call("add", this, constant);
  }

  public Tensor minus(Tensor other) {
    return runScript("torch.sub(a, b)", this, other);
  }

  public Tensor minus(double constant) {
    return call("sub", this, constant);
  }

  public Tensor times(Tensor other) {
    return runScript("torch.mul(a, b)", this, other);
  }

  public Tensor times(double constant) {
    return call("mul", this, constant);
  }

  public Tensor divide(Tensor other) {
    return runScript("torch.div(a, b)", this, other);
  }

  public Tensor divide(double constant) {
    return call("div", this, constant);
  }

  /** The matrix product, batched over all but the last two dimensions. */
  public Tensor matmul(Tensor other) {
    return call("matmul", this, other);
  }

  public Tensor pow(double exponent) {
    return call("pow", this, exponent);
  }

  public Tensor negate() {
    return call("neg", this);
  }

  public Tensor abs() {
    return call("abs", this);
  }

  /** Limits the elements to a range, whose bounds may be infinite. */
  public Tensor clamp(double minimum, double maximum) {
    return call("clamp", this, minimum, maximum);
  }

  public Tensor min(Tensor other) {
    return runScript("torch.minimum(a, b)", this, other);
  }

  public Tensor max(Tensor other) {
    return runScript("torch.maximum(a, b)", this, other);
  }

  public Tensor squared() {
    return times(this);
  }

  public Tensor sqrt() {
    return runScript("torch.sqrt(a)", this);
  }

  public Tensor atan() {
    return runScript("torch.atan(a)", this);
  }

  public Tensor exp() {
    return runScript("torch.exp(a)", this);
  }

  /** The natural logarithm. */
  public Tensor log() {
    return call("log", this);
  }

  public Tensor sin() {
    return call("sin", this);
  }

  public Tensor cos() {
    return call("cos", this);
  }

  public Tensor tanh() {
    return call("tanh", this);
  }

  public Tensor floor() {
    return call("floor", this);
  }

  /** Rounds half to even. */
  public Tensor round() {
    return call("round", this);
  }

  public Tensor relu() {
    return runScript("torch.relu(a)", this);
  }

  public Tensor sigmoid() {
    return runScript("torch.sigmoid(a)", this);
  }

  public Tensor softmax(int dimension) {
    return runScript("torch.softmax(a, " + dimension + ")", this);
  }

  public Tensor logSoftmax(int dimension) {
    return runScript("torch.log_softmax(a, " + dimension + ")", this);
  }

  /** Like all comparisons, elementwise with a {@link ElementType#BOOL} result. */
  public Tensor eq(Tensor other) {
    return call("eq", this, other);
  }

  public Tensor eq(double constant) {
    return call("eq", this, constant);
  }

  public Tensor ne(Tensor other) {
    return call("ne", this, other);
  }

  public Tensor ne(double constant) {
    return call("ne", this, constant);
  }

  public Tensor lt(Tensor other) {
    return call("lt", this, other);
  }

  public Tensor lt(double constant) {
    return call("lt", this, constant);
  }

  public Tensor le(Tensor other) {
    return call("le", this, other);
  }

  public Tensor le(double constant) {
    return call("le", this, constant);
  }

  public Tensor gt(Tensor other) {
    return call("gt", this, other);
  }

  public Tensor gt(double constant) {
    return call("gt", this, constant);
  }

  public Tensor ge(Tensor other) {
    return call("ge", this, other);
  }

  public Tensor ge(double constant) {
    return call("ge", this, constant);
  }

  public Tensor isFinite() {
    return call("isfinite", this);
  }

  public Tensor and(Tensor other) {
    return call("logical_and", this, other);
  }

  public Tensor or(Tensor other) {
    return call("logical_or", this, other);
  }

  public Tensor not() {
    return call("logical_not", this);
  }

  public Tensor sum() {
    return runScript("torch.sum(a)", this);
  }

  public Tensor sum(int dimension) {
    return runScript("torch.sum(a, [" + dimension + "])", this);
  }

  public Tensor mean() {
    return runScript("torch.mean(a)", this);
  }

  public Tensor mean(int dimension) {
    return call("mean", this, List.of(dimension));
  }

  /** The sample variance, with Bessel's correction. */
  public Tensor variance(int dimension) {
    return call("var", this, List.of(dimension), true);
  }

  public Tensor min() {
    return call("min", this);
  }

  public Tensor max() {
    return call("max", this);
  }

  /** The minimum along {@code dimension}, which is removed. */
  public Tensor min(int dimension) {
    return call("amin", this, List.of(dimension));
  }

  /** The maximum along {@code dimension}, which is removed. */
  public Tensor max(int dimension) {
    return call("amax", this, List.of(dimension));
  }

  public Tensor argmin(int dimension) {
    return call("argmin", this, dimension);
  }

  public Tensor argmax(int dimension) {
    return call("argmax", this, dimension);
  }

  public Tensor any() {
    return call("any", this);
  }

  public Tensor all() {
    return call("all", this);
  }

  public Tensor cumsum(int dimension) {
    return call("cumsum", this, dimension);
  }

  public Tensor reshape(int... shape) {
    return runScript("torch.reshape(a, " + Arrays.toString(shape) + ")", this);
  }

  /** Merges dimension {@code first} with all later ones. */
  public Tensor flatten(int first) {
    return runScript("torch.flatten(a, " + first + ")", this);
  }

  public Tensor transpose(int first, int second) {
    return call("transpose", this, first, second);
  }

  public Tensor squeeze(int dimension) {
    return call("squeeze", this, dimension);
  }

  public Tensor unsqueeze(int dimension) {
    return call("unsqueeze", this, dimension);
  }

  /** A view that is broadcast to {@code shape}. */
  public Tensor expand(int... shape) {
    return call("expand", this, shape);
  }

  public Tensor flip(int... dimensions) {
    return call("flip", this, dimensions);
  }

  public Tensor permute(int... order) {
    return runScript("torch.permute(a, " + Arrays.toString(order) + ")", this);
  }

  /**
   * The indices from {@code start} (inclusive) to {@code end} (exclusive) along {@code dimension}.
   */
  public Tensor slice(int dimension, int start, int end) {
    return runScript("torch.slice(a, " + dimension + ", " + start + ", " + end + ")", this);
  }

  /** The slice at {@code index} along {@code dimension}, which is removed. */
  public Tensor select(int dimension, int index) {
    return runScript("torch.select(a, " + dimension + ", " + index + ")", this);
  }

  /** The slices at the given {@link #indices} along the first dimension. */
  public Tensor rows(Tensor indices) {
    return runScript("torch.index_select(a, 0, b)", this, indices);
  }

  /** The slices at the one-dimensional {@code indices} along {@code dimension}. */
  public Tensor indexSelect(int dimension, Tensor indices) {
    return call("index_select", this, dimension, indices);
  }

  /** For each element of {@code indices}, the element at that index along {@code dimension}. */
  public Tensor gather(int dimension, Tensor indices) {
    return call("gather", this, dimension, indices);
  }

  /** The elements at which the boolean {@code mask} is true, in one dimension. */
  public Tensor maskedSelect(Tensor mask) {
    return call("masked_select", this, mask);
  }

  /** Replaces the elements at which the boolean {@code mask} is true. */
  public Tensor maskedFill(Tensor mask, double value) {
    return call("masked_fill", this, mask, value);
  }

  /** The same values, through which no gradient flows. */
  public Tensor detached() {
    return runScript("torch.detach(a)", this);
  }

  /**
   * Backpropagates from this scalar, accumulating the gradient of every parameter that it depends
   * on.
   */
  public void backward() {
    JniUtils.backward(array, runScript("torch.ones_like(a)", this).array, false, false);
  }

  /** Makes this leaf tensor accumulate a gradient. */
  public void requireGradient() {
    array.setRequiresGradient(true);
  }

  /** The accumulated gradient itself, not a copy; empty before the first backward pass. */
  public Optional<Tensor> getGradient() {
    return Optional.ofNullable(JniUtils.getGradient(array))
        .map(gradient -> new Tensor(gradient, TensorScope.getCurrent()));
  }

  void free() {
    array.close();
  }
}
