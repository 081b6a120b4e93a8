package cuspid.nnunet.importer;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import cuspid.nn.TensorData;
import cuspid.nnunet.importer.PickleReader.Call;
import cuspid.nnunet.importer.PickleReader.Global;
import cuspid.nnunet.importer.PickleReader.PersistentId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Reads the network's weights from a file of {@code torch.save}, and skips the optimiser's state.
 */
final class TorchCheckpointReader {
  private static final String PICKLE_NAME = "data.pkl";
  private static final int MAX_TENSOR_COUNT = 20_000;
  private static final int MAX_DIMENSIONS = 5;

  /** Bounds the work for tensors that are views of one large storage. */
  private static final long MAX_READ_BYTES = 4L << 30;

  private final ZipFile archive;
  private final String prefix;
  private long readByteCount;
  private long decodedByteCount;

  private TorchCheckpointReader(ZipFile archive) {
    this.archive = archive;
    prefix =
        archive.stream()
            .map(ZipEntry::getName)
            .filter(name -> name.matches("[^/]*/" + PICKLE_NAME))
            .findFirst()
            .orElseThrow(
                () -> new CuspidException("not a PyTorch checkpoint: it has no " + PICKLE_NAME))
            .replaceFirst("[^/]*$", "");
  }

  static Checkpoint readCheckpoint(Path file) throws IOException {
    try (var archive = new ZipFile(file.toFile())) {
      return new TorchCheckpointReader(archive).parseCheckpoint();
    } catch (ZipException e) {
      throw new CuspidException(
          "truncated, corrupt, or not in the zip format of PyTorch 1.6 and later", e);
    }
  }

  private Checkpoint parseCheckpoint() throws IOException {
    if (archive.getEntry(prefix + "byteorder") != null
        && !"little".equals(new String(readEntry("byteorder", 8), StandardCharsets.UTF_8))) {
      throw new CuspidException("its byte order is not little-endian");
    }
    if (!(PickleReader.parse(readEntry(PICKLE_NAME, PickleReader.MAX_BYTES))
            instanceof Map<?, ?> root
        && root.get("network_weights") instanceof Map<?, ?> stateDict)) {
      throw new CuspidException("not an nnU-Net v2 checkpoint: it has no network_weights");
    }
    if (stateDict.size() > MAX_TENSOR_COUNT) {
      throw new CuspidException(
          "%s tensors exceed the limit of %s".formatted(stateDict.size(), MAX_TENSOR_COUNT));
    }
    Map<String, TensorData> weights = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : stateDict.entrySet()) {
      String name = WeightNames.toCanonicalName((String) entry.getKey());
      if (!weights.containsKey(name)) {
        weights.put(name, readTensor(name, entry.getValue()));
      }
    }
    String configuration =
        root.get("init_args") instanceof Map<?, ?> arguments
                && arguments.get("configuration") instanceof String name
            ? name
            : null;
    String mirrorAxes =
        root.get(Checkpoint.MIRROR_AXES_KEY) instanceof List<?> axes
            ? Arrays.stream(toIntArray(Checkpoint.MIRROR_AXES_KEY, axes))
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(" "))
            : "";
    return new Checkpoint(weights, configuration, mirrorAxes);
  }

  private TensorData readTensor(String name, Object value) throws IOException {
    Object tensor =
        value instanceof Call(Global(String wrapper), List<?> wrapped)
                && wrapper.equals("torch._utils._rebuild_parameter")
                && !wrapped.isEmpty()
            ? wrapped.getFirst()
            : value;
    if (!(tensor instanceof Call(Global(String function), List<?> arguments)
        && function.equals("torch._utils._rebuild_tensor_v2")
        && arguments.size() >= 4
        && arguments.get(0) instanceof PersistentId(List<?> storage)
        && storage.size() >= 3
        && storage.get(1) instanceof Global(String storageType)
        && storage.get(2) instanceof String key
        && arguments.get(1) instanceof Integer offset
        && arguments.get(2) instanceof List<?> sizeList
        && arguments.get(3) instanceof List<?> strideList
        && sizeList.size() == strideList.size())) {
      throw new CuspidException(name + " is not a dense tensor");
    }
    int[] shape = toIntArray(name, sizeList);
    int[] strides = toIntArray(name, strideList);
    double valueCount = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
    decodedByteCount += InputLimit.WEIGHT_BYTES.checkCount((long) (Float.BYTES * valueCount));
    InputLimit.WEIGHT_BYTES.checkCount(decodedByteCount);
    IntToDoubleFunction elements = readStorage(name, storageType, key);
    float[] values = new float[(int) valueCount];
    try {
      for (int index = 0; index < values.length; index++) {
        long position = offset;
        for (int axis = shape.length - 1, rest = index; axis >= 0; rest /= shape[axis--]) {
          position += (long) (rest % shape[axis]) * strides[axis];
        }
        values[index] = (float) elements.applyAsDouble(Math.toIntExact(position));
      }
    } catch (IndexOutOfBoundsException | ArithmeticException e) {
      throw new CuspidException(name + " extends beyond its storage", e);
    }
    return new TensorData(shape, values);
  }

  private IntToDoubleFunction readStorage(String name, String type, String key) throws IOException {
    ByteBuffer bytes =
        ByteBuffer.wrap(readEntry("data/" + key, InputLimit.WEIGHT_BYTES.getMaximum()))
            .order(ByteOrder.LITTLE_ENDIAN);
    var shorts = bytes.asShortBuffer();
    return switch (type) {
      case "torch.FloatStorage" -> bytes.asFloatBuffer()::get;
      case "torch.DoubleStorage" -> bytes.asDoubleBuffer()::get;
      case "torch.HalfStorage" -> index -> Float.float16ToFloat(shorts.get(index));
      case "torch.BFloat16Storage" -> index -> Float.intBitsToFloat(shorts.get(index) << 16);
      case "torch.LongStorage" -> bytes.asLongBuffer()::get;
      default -> throw new CuspidException(name + " has the unsupported type " + type);
    };
  }

  private byte[] readEntry(String name, int maxBytes) throws IOException {
    ZipEntry entry = archive.getEntry(prefix + name);
    if (entry == null) {
      throw new CuspidException("its entry " + name + " is missing");
    }
    readByteCount += entry.getSize();
    if (entry.getSize() < 0 || entry.getSize() > maxBytes || readByteCount > MAX_READ_BYTES) {
      throw new CuspidException(
          "its entry %s has %s bytes; the limits are %s for it and %s in total"
              .formatted(name, entry.getSize(), maxBytes, MAX_READ_BYTES));
    }
    try (InputStream in = archive.getInputStream(entry)) {
      byte[] bytes = in.readNBytes((int) entry.getSize());
      var checksum = new CRC32();
      checksum.update(bytes);
      // PyTorch writes 0 if its option compute_crc32 is off.
      if (entry.getCrc() != 0 && entry.getCrc() != checksum.getValue()) {
        throw new CuspidException("its entry " + name + " is corrupt: the CRC does not match");
      }
      return bytes;
    }
  }

  private static int[] toIntArray(String name, List<?> values) {
    if (values.size() > MAX_DIMENSIONS
        || !values.stream().allMatch(value -> value instanceof Integer number && number >= 0)) {
      throw new CuspidException(
          "%s must have at most %s non-negative integer dimensions"
              .formatted(name, MAX_DIMENSIONS));
    }
    return values.stream().mapToInt(Integer.class::cast).toArray();
  }
}
