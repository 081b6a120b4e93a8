package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests the bite command on scanned casts: unmodified, in other poses, and with the lower jaw
 * translated.
 */
class RealBiteTest {
  private static final Path PAIR_DIRECTORY =
      Path.of(System.getProperty("cuspid.shared", ""), "data/bite");
  private static final List<String> MEASURES =
      List.of(
          "overjet_mm",
          "overbite_mm",
          "midline_mm",
          "molar_offset_mm/right",
          "molar_offset_mm/left",
          "canine_offset_mm/right",
          "canine_offset_mm/left",
          "intercanine_width_mm/lower",
          "intermolar_width_mm/upper");

  @TempDir static Path temporaryDirectory;
  private static JsonObject baseline;

  @BeforeAll
  static void measureAllPairs() throws Exception {
    assumeTrue(Files.isDirectory(PAIR_DIRECTORY), "the scanned pair is missing: " + PAIR_DIRECTORY);
    ProductRunner product = new ProductRunner(temporaryDirectory);
    product
        .runCommand(
            "bite", PAIR_DIRECTORY + "/upper.ply", PAIR_DIRECTORY + "/lower.ply", "--out", "one")
        .assertExitCode(0);
    baseline =
        ProductRunner.readJson(temporaryDirectory.resolve("one/bite.json")).getAsJsonObject();
    double[] forward = getAxis("forward");
    double[] up = getAxis("up");
    double[] right = new double[3];
    for (int i = 0; i < 3; i++) {
      right[i] = forward[(i + 1) % 3] * up[(i + 2) % 3] - forward[(i + 2) % 3] * up[(i + 1) % 3];
    }
    writePair("turned", createRigidTransform(2.2, 0.9), createRigidTransform(2.2, 0.9));
    writePair("tumbled", createRigidTransform(-0.7, 2.6), createRigidTransform(-0.7, 2.6));
    writePair("back", p -> p, createTranslation(forward, -3));
    writePair("right", p -> p, createTranslation(right, 2.5));
    writePair("down", p -> p, createTranslation(up, -1.5));
    product
        .runCommand(
            "run",
            "bite",
            "--set",
            "scans.folder=pairs",
            "--set",
            "bite.check_contacts=false",
            "--set",
            "findings.drawn=0",
            "--out",
            "all")
        .assertExitCode(0);
  }

  @Test
  void classifiesAndRendersNormalBite() throws IOException {
    assertEquals(
        "{'right':'I','left':'I','anterior':'normal','transverse':'normal','midline':'centered'}",
        baseline.get("classes").toString().replace('"', '\''));
    assertTrue(
        Files.readString(temporaryDirectory.resolve("one/report.html")).contains("Contact map"));
  }

  @Test
  void measurementsAreInvariantToPose() throws IOException {
    for (String measure : MEASURES) {
      assertChange("turned", measure, 0);
      assertChange("tumbled", measure, 0);
    }
  }

  @Test
  void jawTranslationChangesMeasurementBySameAmount() throws IOException {
    assertChange("back", "overjet_mm", 3);
    // Molars are measured along the arch, whose sides run at about 23 degrees to the movement.
    assertChange("back", "molar_offset_mm/right", 3 * Math.cos(Math.toRadians(23)));
    assertChange("back", "molar_offset_mm/left", 3 * Math.cos(Math.toRadians(23)));
    assertChange("right", "midline_mm", 2.5);
    assertChange("down", "overbite_mm", -1.5);
  }

  @Test
  void jawsOutOfOcclusionGetReasonAndNoClass() throws Exception {
    new ProductRunner(temporaryDirectory)
        .runCommand("bite", "pairs/down/upper.ply", "pairs/down/lower.ply", "--out", "apart")
        .assertExitCode(1);
    JsonObject apart =
        ProductRunner.readJson(temporaryDirectory.resolve("apart/bite.json")).getAsJsonObject();
    assertTrue(apart.get("notes").toString().contains("touch nowhere"));
    assertTrue(
        apart.getAsJsonObject("classes").asMap().values().stream()
            .allMatch(JsonElement::isJsonNull));
  }

  private static void assertChange(String name, String measure, double expected)
      throws IOException {
    double change = getNumber(readResult(name), measure) - getNumber(baseline, measure);
    System.out.printf(Locale.ROOT, "%s: %s changes by %.3f%n", name, measure, change);
    assertEquals(expected, change, 0.3, name + ": " + measure);
  }

  private static double getNumber(JsonElement json, String path) {
    JsonElement current = json;
    for (String key : path.split("/", -1)) {
      current = current.getAsJsonObject().get(key);
    }
    return current.getAsDouble();
  }

  private static JsonObject readResult(String name) throws IOException {
    return ProductRunner.readJson(temporaryDirectory.resolve("all/" + name + ".bite.json"))
        .getAsJsonObject();
  }

  private static double[] getAxis(String name) {
    return baseline.getAsJsonObject("occlusal_plane").getAsJsonArray(name).asList().stream()
        .mapToDouble(JsonElement::getAsDouble)
        .toArray();
  }

  private static UnaryOperator<double[]> createTranslation(double[] direction, double mm) {
    return p -> IntStream.range(0, 3).mapToDouble(i -> p[i] + mm * direction[i]).toArray();
  }

  private static UnaryOperator<double[]> createRigidTransform(double aboutZ, double aboutX) {
    return p -> {
      double y = p[0] * Math.sin(aboutZ) + p[1] * Math.cos(aboutZ);
      return new double[] {
        p[0] * Math.cos(aboutZ) - p[1] * Math.sin(aboutZ) + 120,
        y * Math.cos(aboutX) - p[2] * Math.sin(aboutX) - 45,
        y * Math.sin(aboutX) + p[2] * Math.cos(aboutX) + 300
      };
    };
  }

  private static void writePair(
      String name, UnaryOperator<double[]> upper, UnaryOperator<double[]> lower)
      throws IOException {
    Path pairDirectory = Files.createDirectories(temporaryDirectory.resolve("pairs").resolve(name));
    Files.write(pairDirectory.resolve("upper.ply"), transformPly("upper.ply", upper));
    Files.write(pairDirectory.resolve("lower.ply"), transformPly("lower.ply", lower));
  }

  /** These files begin with three little-endian floats for each vertex. */
  private static byte[] transformPly(String file, UnaryOperator<double[]> transform)
      throws IOException {
    byte[] bytes = Files.readAllBytes(PAIR_DIRECTORY.resolve(file));
    var header =
        Pattern.compile("(?s)element vertex (\\d+).*?end_header\n")
            .matcher(new String(bytes, 0, 1000, StandardCharsets.ISO_8859_1));
    assertTrue(header.find());
    ByteBuffer data = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(header.end());
    for (int remaining = Integer.parseInt(header.group(1)); remaining > 0; remaining--) {
      int offset = data.position();
      double[] point = {
        data.getFloat(offset), data.getFloat(offset + 4), data.getFloat(offset + 8)
      };
      for (double coordinate : transform.apply(point)) {
        data.putFloat((float) coordinate);
      }
    }
    return bytes;
  }
}
