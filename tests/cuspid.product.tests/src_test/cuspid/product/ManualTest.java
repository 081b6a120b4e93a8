package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Verifies that the pages, commands, options and templates named in the manual exist. */
class ManualTest {
  private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]+)");
  private static final Pattern COMMAND =
      Pattern.compile(
          "(?m)^(?:\\./)?cuspid ((?:models|tools|plugin) [a-z]+|[a-z][a-z-]*(?![.\\w-]))(.*)");
  private static final Pattern OPTION = Pattern.compile("(?<= )--[a-z][a-z-]*");
  private static final Pattern TEMPLATE = Pattern.compile("^ ([a-z][a-z-]*)(?= |$)");

  @TempDir Path temporaryDirectory;

  @Test
  void linkTargetsExist() throws IOException {
    List<String> brokenLinks = new ArrayList<>();
    for (Path page : listPages()) {
      LINK.matcher(Files.readString(page))
          .results()
          .map(link -> page.resolveSibling(link.group(1)))
          .filter(Files::notExists)
          .forEach(target -> brokenLinks.add(page + " to " + target));
    }
    assertEquals(List.of(), brokenLinks);
  }

  @Test
  void documentedOptionsAndTemplatesExist() throws Exception {
    Map<String, List<String>> usagesByCommand = new TreeMap<>();
    for (Path page : listPages()) {
      COMMAND
          .matcher(Files.readString(page).replace("\\\n", " "))
          .results()
          .forEach(usage ->
              usagesByCommand
                  .computeIfAbsent(usage.group(1), _ -> new ArrayList<>())
                  .add(usage.group(2).split(" -- ", 2)[0]));
    }
    assertTrue(usagesByCommand.size() > 10, usagesByCommand.toString());
    var product = new ProductRunner(temporaryDirectory);
    String templates = product.runCommand("new").assertExitCode(0).stdout();
    for (var command : usagesByCommand.entrySet()) {
      String help =
          product
              .runCommand((command.getKey() + " --help").split(" ", -1))
              .assertExitCode(0)
              .stdout();
      for (String usage : command.getValue()) {
        OPTION
            .matcher(usage)
            .results()
            .map(MatchResult::group)
            .forEach(option -> assertTrue(help.contains(option), command.getKey() + usage));
        if (List.of("run", "new", "check").contains(command.getKey())) {
          TEMPLATE
              .matcher(usage)
              .results()
              .forEach(name ->
                  assertTrue(templates.contains(name.group(1) + " "), command.getKey() + usage));
        }
      }
    }
  }

  private static List<Path> listPages() throws IOException {
    try (var docs = Files.walk(ProductRunner.ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ProductRunner.ROOT.resolve("README.md")), docs)
          .filter(page -> page.toString().endsWith(".md"))
          .toList();
    }
  }
}
