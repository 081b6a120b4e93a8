package cuspid.nn.internal;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.engine.PtNDManager;
import ai.djl.pytorch.engine.PtSymbolBlock;
import ai.djl.pytorch.jni.IValueUtils;
import ai.djl.pytorch.jni.JniUtils;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs libtorch's operators through single-function TorchScript modules. DJL's own operators are
 * incomplete, and those that take a Java number free a buffer that autograd still reads. This class
 * depends on DJL's internals, so DJL's version is pinned.
 */
public final class TorchScriptRunner {
  private static final Map<String, PtSymbolBlock> SCRIPTS = new ConcurrentHashMap<>();

  private static volatile @Nullable PtNDManager sharedManager;

  private TorchScriptRunner() {}

  private static PtNDManager getManager() {
    PtNDManager manager = sharedManager;
    return manager == null ? createManager() : manager;
  }

  private static synchronized PtNDManager createManager() {
    PtNDManager manager = sharedManager;
    if (manager == null) {
      manager = (PtNDManager) DjlEngineLoader.loadEngine("PyTorch").newBaseManager(Device.cpu());
      sharedManager = manager;
    }
    return manager;
  }

  /** Sets libtorch's thread-local state: the gradient mode and the intra-op thread count. */
  public static void configureThread(boolean gradients, int threadCount) {
    getManager();
    JniUtils.setGraphExecutorOptimize(false);
    JniUtils.setGradMode(gradients);
    if (JniUtils.getNumThreads() != threadCount) {
      JniUtils.setNumThreads(threadCount);
    }
  }

  /**
   * The TorchScript name of the input at {@code index}: a to z, then input26, input27 and so on.
   */
  public static String getInputName(int index) {
    return index < 26 ? String.valueOf((char) ('a' + index)) : "input" + index;
  }

  /** As {@link #runForAll}, for code that returns one tensor. */
  public static PtNDArray run(String code, NDArray... inputs) {
    return (PtNDArray) runForAll(code, inputs).head();
  }

  /** Runs statements, of which the last is an expression: a tensor, or a tuple or list of them. */
  public static NDList runForAll(String code, NDArray... inputs) {
    PtSymbolBlock script =
        SCRIPTS.computeIfAbsent(
            inputs.length + ":" + code, _ -> compileScript(code, inputs.length));
    return IValueUtils.forward(script, new NDList(inputs), true);
  }

  /**
   * Runs {@code code} on a buffer of {@code type} elements. The buffer is freed on return, so
   * {@code code} must copy it.
   */
  public static PtNDArray upload(
      String code, DataType type, int[] shape, Consumer<ByteBuffer> filler) {
    Shape arrayShape = new Shape(Arrays.stream(shape).asLongStream().toArray());
    try (Arena arena = Arena.ofConfined()) {
      ByteBuffer bytes =
          arena.allocate(type.getNumOfBytes() * arrayShape.size(), 64).asByteBuffer();
      filler.accept(bytes.order(ByteOrder.nativeOrder()));
      try (NDArray borrowed = getManager().create(bytes, arrayShape, type)) {
        return run(code, borrowed);
      }
    }
  }

  private static PtSymbolBlock compileScript(String code, int inputCount) {
    List<String> lines = new ArrayList<>(code.lines().toList());
    lines.add("return " + lines.removeLast());
    String arguments =
        IntStream.range(0, inputCount)
            .mapToObj(i -> ", " + getInputName(i) + ": Tensor")
            .collect(Collectors.joining());
    String source =
        """
        class Step(Module):
          __parameters__ = []
          __buffers__ = []
          training : bool
          def forward(self: __torch__.Step%s):
            %s
        """
            .formatted(arguments, String.join("\n    ", lines));
    // The two pickles are a Step whose state is {"training": True}, and a tuple of no constants.
    Map<String, String> files =
        Map.of(
            "code/__torch__.py", source,
            "data.pkl", "\200\2c__torch__\nStep\n)\201}(X\10\0\0\0training\210ub.",
            "constants.pkl", "\200\2).",
            "version", "10\n");
    try {
      var archive = new ByteArrayOutputStream();
      try (var zip = new ZipOutputStream(archive)) {
        for (var file : files.entrySet()) {
          zip.putNextEntry(new ZipEntry("step/" + file.getKey()));
          zip.write(file.getValue().getBytes(StandardCharsets.ISO_8859_1));
        }
      }
      return JniUtils.loadModule(
          getManager(), new ByteArrayInputStream(archive.toByteArray()), false, false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
