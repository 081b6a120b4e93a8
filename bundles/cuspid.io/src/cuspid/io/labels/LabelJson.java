package cuspid.io.labels;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import com.google.gson.stream.MalformedJsonException;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelLayer;
import cuspid.data.LabelProvenance;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.data.Tooth;
import cuspid.data.ToothLabels;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the Teeth3DS label format, which Cuspid extends with {@code face_labels} and
 * {@code teeth}.
 */
public final class LabelJson {
  private static final int FORMAT_VERSION = 1;

  private byte @Nullable [] faceLabels;
  private byte @Nullable [] vertexLabels;
  private @Nullable Jaw jaw;
  private boolean writtenByCuspid;
  private @Nullable LabelProvenance provenance;
  private @Nullable LabelLayer structures;
  private final Map<Integer, Double> confidences = new HashMap<>();

  private LabelJson() {}

  /**
   * Reads the FDI labels of {@code scan} from a file with {@code face_labels}, {@code labels} or
   * both.
   */
  public static ToothLabels readLabels(Path file, Scan scan) {
    return readLabelsIfPresent(file, scan, LabelScheme.AUTO)
        .orElseThrow(() ->
            new CuspidException(file + ": the file contains neither 'face_labels' nor 'labels'"));
  }

  /**
   * Same as {@link #readLabels}, but returns empty for unrelated JSON, such as scanner metadata.
   */
  public static Optional<ToothLabels> readLabelsIfPresent(
      Path file, Scan scan, LabelScheme scheme) {
    return readLabelsIfPresent(file, scan, scheme, LabelProvenance.UNKNOWN);
  }

  /** Gives {@code defaultProvenance} to another program's file that declares no provenance. */
  static Optional<ToothLabels> readLabelsIfPresent(
      Path file, Scan scan, LabelScheme scheme, LabelProvenance defaultProvenance) {
    return InputFiles.parseFile(
        file,
        InputLimit.LABEL_BYTES,
        _ -> {
          LabelJson parsed = parseJson(file);
          return parsed
              .toToothLabels(scan, scheme)
              .map(parsed::attachStructures)
              .map(
                  labels -> labels.withProvenance(parsed.inferProvenance(file, defaultProvenance)));
        });
  }

  /** Writes the label file that {@code cuspid segment} outputs for each scan. */
  public static void writeLabels(ToothLabels labels, String patient, OutputStream out)
      throws IOException {
    byte[] vertexLabels = VertexLabels.fromFaces(labels.scan().mesh(), labels.faces());
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.beginObject().name("format").value(FORMAT_VERSION).name("id_patient").value(patient);
      ProvenanceJson.write(labels.provenance(), json.name("provenance"));
      json.name("jaw").value(labels.jaw().label()).name("teeth").beginArray();
      for (Tooth tooth : labels.teeth()) {
        json.beginObject().name("fdi").value(tooth.fdi());
        json.name("confidence").value(Math.round(tooth.confidence() * 1e4) / 1e4);
        json.name("centre").beginArray().value((float) tooth.centre().x());
        json.value((float) tooth.centre().y())
            .value((float) tooth.centre().z())
            .endArray()
            .endObject();
      }
      json.endArray().name("labels").jsonValue(toJsonArray(vertexLabels));
      json.name("instances").jsonValue(toJsonArray(computeInstanceIds(labels, vertexLabels)));
      json.name("face_labels").jsonValue(toJsonArray(labels.faces()));
      LabelLayer layer = labels.structures();
      if (layer != null) {
        StructuresJson.write(layer, json.name("face_structures"));
      }
      json.endObject();
    }
    out.write(text.append('\n').toString().getBytes(StandardCharsets.UTF_8));
  }

  private static byte[] computeInstanceIds(ToothLabels labels, byte[] vertexLabels) {
    byte[] instanceIdByFdi = new byte[Fdi.LIMIT];
    for (int i = 0; i < labels.teeth().size(); i++) {
      instanceIdByFdi[labels.teeth().get(i).fdi()] = (byte) (i + 1);
    }
    byte[] instances = new byte[vertexLabels.length];
    for (int i = 0; i < instances.length; i++) {
      instances[i] = instanceIdByFdi[vertexLabels[i]];
    }
    return instances;
  }

  /** Formats values below 100 as a JSON array, many times faster than {@code JsonWriter}. */
  private static String toJsonArray(byte[] numbers) {
    byte[] text = new byte[3 * numbers.length + 2];
    int offset = 1;
    for (byte number : numbers) {
      if (number >= 10) {
        text[offset++] = (byte) ('0' + number / 10);
      }
      text[offset++] = (byte) ('0' + number % 10);
      text[offset++] = ',';
    }
    int lastOffset = Math.max(1, offset - 1);
    text[0] = '[';
    text[lastOffset] = ']';
    return new String(text, 0, lastOffset + 1, StandardCharsets.ISO_8859_1);
  }

  private static LabelJson parseJson(Path file) throws IOException {
    LabelJson parsed = new LabelJson();
    try (JsonReader json = new JsonReader(Files.newBufferedReader(file))) {
      json.setNestingLimit(InputLimit.NESTING_DEPTH.getMaximum());
      if (json.peek() == JsonToken.BEGIN_OBJECT) {
        json.beginObject();
        while (json.hasNext()) {
          parsed.readField(json.nextName(), json);
        }
        json.endObject();
      }
    } catch (EOFException e) {
      throw new CuspidException("the file is truncated", e);
    } catch (MalformedJsonException | IllegalStateException | NumberFormatException e) {
      throw new CuspidException("not a valid label file: " + InputFiles.formatJsonError(e), e);
    }
    return parsed;
  }

  private void readField(String name, JsonReader json) throws IOException {
    switch (json.peek() == JsonToken.NULL ? "" : name) {
      case "face_labels" -> faceLabels = readLabelArray(json, InputLimit.FACES);
      case "labels" -> vertexLabels = readLabelArray(json, InputLimit.VERTICES);
      case "jaw" -> jaw = ScanNameParser.parseJaw(json.nextString());
      case "teeth" -> readTeeth(json);
      case "provenance" -> provenance = ProvenanceJson.read(json);
      case "face_structures" -> structures = StructuresJson.read(json);
      case "format" -> {
        if (json.peek() != JsonToken.NUMBER) {
          json.skipValue();
        } else if (json.nextDouble() > FORMAT_VERSION) {
          throw new CuspidException(
              "its format version is newer than " + FORMAT_VERSION + "; update Cuspid");
        } else {
          writtenByCuspid = true;
        }
      }
      default -> json.skipValue();
    }
  }

  /** Other programs use the key {@code teeth} with other structures, which are skipped. */
  private void readTeeth(JsonReader json) throws IOException {
    if (json.peek() != JsonToken.BEGIN_ARRAY) {
      json.skipValue();
      return;
    }
    json.beginArray();
    while (json.hasNext()) {
      if (json.peek() == JsonToken.BEGIN_OBJECT) {
        readTooth(json);
      } else {
        json.skipValue();
      }
    }
    json.endArray();
  }

  private void readTooth(JsonReader json) throws IOException {
    int fdi = Fdi.GINGIVA;
    double confidence = 1;
    json.beginObject();
    while (json.hasNext()) {
      String name = json.nextName();
      switch (json.peek() == JsonToken.NUMBER ? name : "") {
        case "fdi" -> fdi = (int) json.nextDouble();
        case "confidence" -> confidence = Math.clamp(json.nextDouble(), 0, 1);
        default -> json.skipValue();
      }
    }
    json.endObject();
    if (Fdi.isTooth(fdi)) {
      confidences.put(fdi, confidence);
    }
  }

  private static byte[] readLabelArray(JsonReader json, InputLimit limit) throws IOException {
    ByteArrayOutputStream numbers = new ByteArrayOutputStream();
    json.beginArray();
    for (int count = 1; json.hasNext(); count++) {
      limit.checkCount(count);
      numbers.write(NumberingConverter.toLabelByte(json.nextDouble()));
    }
    json.endArray();
    return numbers.toByteArray();
  }

  private Optional<ToothLabels> toToothLabels(Scan scan, LabelScheme scheme) {
    Mesh mesh = scan.mesh();
    byte[] rawLabels =
        faceLabels == null && vertexLabels != null
            ? VertexLabels.toFaces(mesh, vertexLabels)
            : faceLabels;
    if (rawLabels == null) {
      return Optional.empty();
    }
    if (rawLabels.length != mesh.faceCount()) {
      throw new CuspidException(
          rawLabels.length
              + " face_labels do not match a mesh with "
              + mesh.faceCount()
              + " faces");
    }
    Jaw namedJaw = jaw == null ? scan.namedJaw() : jaw;
    byte[] fdi =
        NumberingConverter.toFdi(
            rawLabels,
            mesh,
            writtenByCuspid && faceLabels != null ? LabelScheme.FDI : scheme,
            true,
            namedJaw);
    return Optional.of(
        ToothLabels.of(
            scan,
            NumberingConverter.inferJaw(fdi, namedJaw),
            fdi,
            tooth -> confidences.getOrDefault(tooth, 1.0),
            null));
  }

  private ToothLabels attachStructures(ToothLabels labels) {
    if (structures != null && !Arrays.equals(structures.toFdi(), labels.faces())) {
      throw new CuspidException(
          "face_structures and face_labels assign different teeth to the faces");
    }
    return labels.withStructures(structures);
  }

  private LabelProvenance inferProvenance(Path file, LabelProvenance defaultProvenance) {
    if (CorrectionFiles.isCorrectionFile(file)) {
      // A prediction that was edited outside the workbench still declares its model.
      LabelProvenance declared = Objects.requireNonNullElse(provenance, LabelProvenance.UNKNOWN);
      return declared.withCorrectionBy(declared.rater());
    }
    if (provenance != null) {
      return provenance;
    }
    if (!writtenByCuspid || faceLabels == null) {
      return defaultProvenance;
    }
    return confidences.values().stream().anyMatch(confidence -> confidence < 1)
        ? LabelProvenance.ofModel(null)
        : UntaggedOutputs.inferProvenance(file);
  }
}
