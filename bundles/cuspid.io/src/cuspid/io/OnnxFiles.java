package cuspid.io;

import static cuspid.io.ProtobufField.LENGTH_DELIMITED;
import static cuspid.io.ProtobufField.VARINT;

import cuspid.data.CuspidException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Rewrites ONNX models so that the bundled runtime loads them. Field numbers are onnx.proto's. */
public final class OnnxFiles {
  /** The latest versions that ONNX Runtime 1.28 accepts. */
  private static final int RUNTIME_IR_VERSION = 13;

  private static final int RUNTIME_OPSET = 26;

  /**
   * Up to these versions, ONNX only added operators, attributes and element types, which the
   * runtime rejects by name. A model without them means the same in the runtime's versions.
   */
  private static final int MAX_IR_VERSION = 14;

  private static final int MAX_OPSET = 29;

  private static final int MODEL_IR_VERSION = 1;
  private static final int MODEL_OPSET_IMPORT = 8;
  private static final int MODEL_FUNCTIONS = 25;
  private static final int FUNCTION_OPSET_IMPORT = 9;
  private static final int OPSET_VERSION = 2;
  private static final int TENSOR_RAW_DATA = 9;
  private static final int TENSOR_EXTERNAL_DATA = 13;
  private static final int TENSOR_DATA_LOCATION = 14;

  private enum MessageType {
    MODEL,
    FUNCTION,
    GRAPH,
    NODE,
    ATTRIBUTE,
    TENSOR;

    /** Returns the types of the fields that can contain tensors, by field number. */
    Map<Integer, MessageType> getChildTypes() {
      return switch (this) {
        case MODEL -> Map.of(7, GRAPH, MODEL_FUNCTIONS, FUNCTION);
        case FUNCTION -> Map.of(7, NODE);
        case GRAPH -> Map.of(1, NODE, 5, TENSOR);
        case NODE -> Map.of(5, ATTRIBUTE);
        case ATTRIBUTE -> Map.of(5, TENSOR, 6, GRAPH, 10, TENSOR, 11, GRAPH);
        case TENSOR -> Map.of();
      };
    }
  }

  private final ModelFiles.ModelFileSource source;
  private long byteCount;
  private int inlinedCount;

  private OnnxFiles(ModelFiles.ModelFileSource source, long byteCount) {
    this.source = source;
    this.byteCount = byteCount;
  }

  /**
   * Copies the tensors of external data files into the model, so that its bytes determine its
   * results. A model without any is returned as it is.
   */
  static byte[] inlineExternalData(byte[] model, ModelFiles.ModelFileSource source)
      throws IOException {
    try {
      ProtobufField.parseMessage(ByteBuffer.wrap(model));
    } catch (CuspidException _) {
      // The card stays readable. Loading the network reports the error.
      return model;
    }
    var inliner = new OnnxFiles(source, model.length);
    var fields = inliner.inlineMessage(ByteBuffer.wrap(model), MessageType.MODEL, 0);
    return inliner.inlinedCount == 0 ? model : ProtobufField.encodeMessage(fields);
  }

  /** Lowers the declared IR version and default opset to those that the runtime accepts. */
  public static byte[] lowerVersions(byte[] model) {
    List<ProtobufField> fields = ProtobufField.parseMessage(ByteBuffer.wrap(model));
    fields.replaceAll(field -> {
      if (field.matches(MODEL_IR_VERSION, VARINT)) {
        return lowerVersion(field, "IR version", RUNTIME_IR_VERSION, MAX_IR_VERSION);
      }
      if (field.matches(MODEL_FUNCTIONS, LENGTH_DELIMITED)) {
        List<ProtobufField> function = ProtobufField.parseMessage(field.payload());
        function.replaceAll(member -> lowerOpset(member, FUNCTION_OPSET_IMPORT));
        return ProtobufField.ofBytes(field.number(), ProtobufField.encodeMessage(function));
      }
      return lowerOpset(field, MODEL_OPSET_IMPORT);
    });
    return ProtobufField.encodeMessage(fields);
  }

  private static ProtobufField lowerOpset(ProtobufField field, int opsetImportNumber) {
    if (!field.matches(opsetImportNumber, LENGTH_DELIMITED)) {
      return field;
    }
    List<ProtobufField> opset = ProtobufField.parseMessage(field.payload());
    if (List.of("", "ai.onnx").contains(getText(opset, 1))) {
      opset.replaceAll(member ->
          member.matches(OPSET_VERSION, VARINT)
              ? lowerVersion(member, "opset", RUNTIME_OPSET, MAX_OPSET)
              : member);
    }
    return ProtobufField.ofBytes(field.number(), ProtobufField.encodeMessage(opset));
  }

  private static ProtobufField lowerVersion(
      ProtobufField field, String name, int runtimeVersion, int maxVersion) {
    long version = field.toInteger();
    if (version > maxVersion) {
      throw new CuspidException(
          "it has %s %d, and Cuspid reads up to %d: export it again with that %s or an earlier one"
              .formatted(name, version, maxVersion, name));
    }
    return ProtobufField.ofInteger(field.number(), Math.min(version, runtimeVersion));
  }

  private List<ProtobufField> inlineMessage(ByteBuffer message, MessageType type, int depth)
      throws IOException {
    InputLimit.NESTING_DEPTH.checkCount(depth);
    List<ProtobufField> fields = ProtobufField.parseMessage(message);
    if (type == MessageType.TENSOR) {
      return inlineTensor(fields);
    }
    for (int index = 0; index < fields.size(); index++) {
      ProtobufField field = fields.get(index);
      MessageType childType = type.getChildTypes().get(field.number());
      if (childType != null && field.wireType() == LENGTH_DELIMITED) {
        int previousCount = inlinedCount;
        var child =
            inlineMessage(
                field.payload(), childType, depth + (childType == MessageType.GRAPH ? 1 : 0));
        if (inlinedCount > previousCount) {
          fields.set(
              index, ProtobufField.ofBytes(field.number(), ProtobufField.encodeMessage(child)));
        }
      }
    }
    return fields;
  }

  private List<ProtobufField> inlineTensor(List<ProtobufField> fields) throws IOException {
    Map<String, String> reference = new HashMap<>();
    List<ProtobufField> inlined = new ArrayList<>();
    boolean external = false;
    for (ProtobufField field : fields) {
      if (field.matches(TENSOR_EXTERNAL_DATA, LENGTH_DELIMITED)) {
        List<ProtobufField> entry = ProtobufField.parseMessage(field.payload());
        reference.put(getText(entry, 1), getText(entry, 2));
      } else if (field.matches(TENSOR_DATA_LOCATION, VARINT)) {
        external = field.toInteger() == 1;
      } else {
        inlined.add(field);
      }
    }
    if (!external) {
      return fields;
    }
    inlinedCount++;
    inlined.add(ProtobufField.ofBytes(TENSOR_RAW_DATA, readExternalData(reference)));
    return inlined;
  }

  private byte[] readExternalData(Map<String, String> reference) throws IOException {
    String location = reference.getOrDefault("location", "");
    String description = "the external data file '" + location + "'";
    if (location.matches("(?s)|[/\\\\].*|.*:.*|.*\\x00.*|(.*[/\\\\])?\\.\\.([/\\\\].*)?")) {
      throw new CuspidException(description + " must lie in the model's directory");
    }
    try (InputStream in = source.open(location)) {
      in.skipNBytes(Long.parseLong(reference.getOrDefault("offset", "0")));
      String lengthText = reference.get("length");
      long length = lengthText == null ? in.available() : Long.parseLong(lengthText);
      byteCount += InputLimit.WEIGHT_BYTES.checkCount(length);
      InputLimit.WEIGHT_BYTES.checkCount(byteCount);
      byte[] bytes = in.readNBytes((int) length);
      if (bytes.length < length) {
        throw new EOFException();
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new CuspidException(description + " is missing: copy it beside model.onnx", e);
    } catch (EOFException | NumberFormatException e) {
      throw new CuspidException(description + " is truncated, or another model's", e);
    }
  }

  private static String getText(List<ProtobufField> fields, int number) {
    return fields.stream()
        .filter(field -> field.matches(number, LENGTH_DELIMITED))
        .map(ProtobufField::toText)
        .findFirst()
        .orElse("");
  }
}
