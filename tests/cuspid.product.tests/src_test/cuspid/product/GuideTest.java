package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Executes the guides in docs/plugins.md: writes their files, applies their edit and runs their
 * commands.
 */
class GuideTest {
  private static final Pattern STEP_PATTERN =
      Pattern.compile(
          "```sh\n(?<shell>.*?)```"
              + "|Save this as `(?<name>[^`]+)`:\\s+```\\w+\n(?<text>.*?)```"
              + "|in `(?<source>[^`]+\\.java)`.*?replace `(?<old>[^`]+)` by\\s+`(?<now>[^`]+)`",
          Pattern.DOTALL);

  @TempDir Path temporaryDirectory;

  @Test
  void javaGuideRunsAsWritten() throws Exception {
    List<Map<String, Double>> dice = executeGuide("Java", "java-results");
    assertBothAlgorithmsScored(dice.getFirst());
    assertNotEquals(
        dice.get(0).get("mine"), dice.get(1).get("mine"), "the source edit must change the Dice");
    assertEquals(dice.get(0).get("cuspid"), dice.get(1).get("cuspid"));
    assertEquals(Set.of("cuspid", "mine[depth=2]", "mine[depth=4]"), dice.get(2).keySet());
    Path testReport =
        temporaryDirectory.resolve(
            "my-plugin/target/surefire-reports/mylab.segment.SegmenterTest.txt");
    assertTrue(Files.readString(testReport).contains("Tests run: 1, Failures: 0"));
  }

  @Test
  void pythonGuideRunsAsWritten() throws Exception {
    assertBothAlgorithmsScored(executeGuide("Python", "python-results").getLast());
  }

  private static void assertBothAlgorithmsScored(Map<String, Double> dice) {
    assertTrue(dice.get("mine") > 0.1 && dice.get("cuspid") > 0.8, dice.toString());
  }

  /** Returns each algorithm's mean Dice after each block of commands. */
  private List<Map<String, Double>> executeGuide(String language, String outputDirectory)
      throws Exception {
    String page = Files.readString(ProductRunner.ROOT.resolve("docs/plugins.md"));
    String guide = page.split("## Ten minutes in " + language)[1].split("\n## ")[0];
    var product = new ProductRunner(temporaryDirectory);
    String mavenBinDirectory = System.getProperty("maven.home") + "/bin";
    product.environment.put(
        "PATH", ProductRunner.ROOT + ":" + mavenBinDirectory + ":" + System.getenv("PATH"));
    product.environment.put("JAVA_HOME", System.getProperty("java.home"));
    List<Map<String, Double>> dice = new ArrayList<>();
    for (MatchResult step : STEP_PATTERN.matcher(guide).results().toList()) {
      if (step.group("shell") != null) {
        product.runShellScript(step.group("shell")).assertExitCode(0);
        assertTrue(
            Files.readString(temporaryDirectory.resolve(outputDirectory + "/report.html"))
                .contains("mine"));
        dice.add(readMeanDice(temporaryDirectory.resolve(outputDirectory + "/scans.csv")));
      } else if (step.group("name") != null) {
        Files.writeString(temporaryDirectory.resolve(step.group("name")), step.group("text"));
      } else {
        Path source = temporaryDirectory.resolve(step.group("source"));
        Files.writeString(
            source, Files.readString(source).replace(step.group("old"), step.group("now")));
      }
    }
    return dice;
  }

  private static Map<String, Double> readMeanDice(Path table) throws IOException {
    return Files.readAllLines(table).stream()
        .skip(1)
        .map(row -> row.split(","))
        .collect(
            Collectors.groupingBy(
                row -> row[1], Collectors.averagingDouble(row -> Double.parseDouble(row[3]))));
  }
}
