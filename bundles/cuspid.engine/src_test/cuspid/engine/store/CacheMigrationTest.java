package cuspid.engine.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.LabelProvenance;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.engine.catalogue.ExtensionCatalogue.ValueTypeRegistry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Reads values that were stored with other versions of their classes. */
class CacheMigrationTest {
  private static final Path RELEASED_RUN =
      Path.of(System.getProperty("cuspid.root"), "tests/fixtures/v1/study-results");

  /** Loads {@code BUNDLE/CLASS} from the plain class path. */
  private static final ValueTypeRegistry BUNDLE_TYPES =
      new ValueTypeRegistry() {
        @Override
        public Class<?> loadType(String name) throws ClassNotFoundException {
          return ValueTypeRegistry.PLAIN.loadType(name.substring(name.indexOf('/') + 1));
        }
      };

  private enum OldSide {
    LEFT,
    RIGHT
  }

  private enum NewSide {
    MIDDLE,
    RIGHT,
    LEFT
  }

  private record OldSample(String name, int count) {}

  private record ExtendedSample(
      List<String> tags, int count, String name, Optional<Double> score) {}

  private record SampleWithoutDefault(String name, int count, double weight) {}

  private record RenamedSample(String name, List<Integer> counts) {}

  @Test
  void everyValueOfTheReleasedRunDecodes() throws IOException {
    ResultCache cache = ResultCache.openReadOnly(RELEASED_RUN, 1, BUNDLE_TYPES);
    Map<String, Object> values = new HashMap<>();
    JsonObject run =
        JsonParser.parseString(Files.readString(RELEASED_RUN.resolve("run.json")))
            .getAsJsonObject();
    for (JsonElement node : run.getAsJsonArray("nodes")) {
      for (JsonElement element : node.getAsJsonObject().getAsJsonArray("results")) {
        JsonObject result = element.getAsJsonObject();
        if (result.has("outputs")) {
          String prefix = node.getAsJsonObject().get("name").getAsString() + ".";
          String suffix = result.has("case") ? " " + result.get("case").getAsString() : "";
          CacheEntry entry = cache.findEntry(result.get("key").getAsString()).orElseThrow();
          for (var output : entry.outputs().entrySet()) {
            try {
              values.put(prefix + output.getKey() + suffix, cache.loadValue(output.getValue()));
            } catch (IOException e) {
              // The methods' classes are not on this class path. The product's tests decode their
              // values.
              assertInstanceOf(ClassNotFoundException.class, e.getCause(), e.getMessage());
              assertFalse(e.getMessage().contains("cuspid.data"), e.getMessage());
            }
          }
        }
      }
    }
    var predicted = (ToothLabels) values.get("ours.labels virtual-3-001_upper");
    var corrected = (ToothLabels) values.get("corrected.labels virtual-3-001_upper");
    assertEquals(Jaw.UPPER, corrected.jaw());
    assertTrue(predicted.tooth(17).isPresent());
    assertTrue(corrected.tooth(17).isEmpty());
    assertEquals(LabelProvenance.UNKNOWN, predicted.provenance());

    // The released enum's ordinals must map to the right landmarks: mesial is nearer the midline.
    var landmarks = (Landmarks) values.get("measures.landmarks virtual-3-001");
    Vec3 leftMesial = landmarks.find(21, Landmark.MESIAL_CONTACT).orElseThrow();
    assertTrue(landmarks.find(11, Landmark.MESIAL_CONTACT).orElseThrow().distance(leftMesial) < 3);
    assertTrue(landmarks.find(11, Landmark.DISTAL_CONTACT).orElseThrow().distance(leftMesial) > 6);
  }

  @Test
  void componentsMatchByNameAndAddedOnesAreEmpty() throws IOException {
    assertEquals(
        new ExtendedSample(List.of(), 3, "a", Optional.empty()),
        decodeAs(new OldSample("a", 3), ExtendedSample.class));
  }

  @Test
  void enumConstantsMatchByName() throws IOException {
    assertEquals(NewSide.LEFT, decodeAs(OldSide.LEFT, NewSide.class));
    assertThrows(IOException.class, () -> decodeAs(NewSide.MIDDLE, OldSide.class));
  }

  @Test
  void aComponentWithoutAStoredValueOrDefaultIsRefused() {
    var sample = new OldSample("a", 3);
    var error = assertThrows(IOException.class, () -> decodeAs(sample, SampleWithoutDefault.class));
    assertTrue(error.getMessage().contains("'weight'"), error.getMessage());
    assertThrows(IOException.class, () -> decodeAs(sample, RenamedSample.class));
  }

  @Test
  void aLaterFormatIsRefused() {
    assertThrows(
        CuspidException.class,
        () ->
            ResultCache.openReadOnly(
                RELEASED_RUN, ResultCache.FORMAT + 1, ValueTypeRegistry.PLAIN));
  }

  /** Decodes {@code value} as if its class had since become {@code currentType}. */
  private static Object decodeAs(Object value, Class<?> currentType) throws IOException {
    var types =
        new ValueTypeRegistry() {
          @Override
          public Class<?> loadType(String name) {
            return currentType;
          }
        };
    byte[] bytes = ValueEncoder.encode(value, types, _ -> "");
    return ValueDecoder.decode(ByteBuffer.wrap(bytes), types, (_, _) -> new byte[0]);
  }
}
