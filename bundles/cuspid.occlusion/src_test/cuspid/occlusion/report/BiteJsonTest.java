package cuspid.occlusion.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import cuspid.data.Case;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.occlusion.BiteAnalysis;
import cuspid.occlusion.Typodont;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BiteJsonTest {
  @Test
  void unavailableMeasurementsAreNull() {
    BiteAnalysis missingMolar =
        Typodont.analyseBite(
            Typodont.createBite(fdi -> fdi != 26, new Vec3(3, 0, 0), Pose.IDENTITY));
    JsonObject json = toJsonObject(Optional.of(missingMolar), missingMolar.notes());
    assertEquals(3, json.get("midline_mm").getAsDouble(), 0.1);
    assertEquals("deviated", json.getAsJsonObject("classes").get("midline").getAsString());
    assertTrue(json.getAsJsonObject("classes").get("left").isJsonNull());
    assertTrue(json.getAsJsonObject("molar_offset_mm").get("left").isJsonNull());
    assertTrue(json.getAsJsonObject("molar_offset_mm").get("right").isJsonPrimitive());

    JsonObject rejected = toJsonObject(Optional.empty(), List.of("both scans show the upper jaw"));
    assertEquals(json.keySet(), rejected.keySet());
    assertTrue(rejected.get("overjet_mm").isJsonNull());
    assertTrue(rejected.getAsJsonObject("classes").get("anterior").isJsonNull());
    assertEquals("both scans show the upper jaw", rejected.get("notes").getAsString());
  }

  private static JsonObject toJsonObject(Optional<BiteAnalysis> analysis, List<String> notes) {
    String text =
        BiteJson.toJson(new BiteCaseResult(Case.of("a"), analysis, notes), Optional.empty());
    return JsonParser.parseString(text).getAsJsonObject();
  }
}
