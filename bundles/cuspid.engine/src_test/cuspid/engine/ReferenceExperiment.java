package cuspid.engine;

import static cuspid.engine.EngineFixture.VALUE;
import static cuspid.engine.EngineFixture.X;

import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.store.ContentHashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** An experiment with a sweep, a training, two phases and a failing case. */
final class ReferenceExperiment {
  private ReferenceExperiment() {}

  static EngineFixture createFixture(Path directory, int caseCount) throws IOException {
    var fixture = new EngineFixture(directory);
    for (int i = 0; i < caseCount; i++) {
      fixture.writeFile("in/case" + i, i == 1 ? "bad" : Integer.toString(i));
    }
    fixture.addCaseNode(
        NodeSpec.of("large", NoSettings.class, "").in(X).out(VALUE),
        (_, c) -> {
          byte[] text = EngineFixture.toBytes((c.get(X) + "\n").repeat(2000));
          c.write("large/" + c.subject().id(), outputDirectory -> outputDirectory.write(text));
          c.put(VALUE, c.get(X) + 1);
        });
    return fixture;
  }

  static ExecutionPlan createPlan(EngineFixture fixture) {
    return fixture.createPlan(
        "s: {use: scale, in: {x: n}, by: {sweep: [2, 3]}}",
        "l: {use: large, in: {x: s}}",
        "t: {use: train, in: {x: l}}",
        "u: {use: use, in: {x: s, model: t}}",
        "w: {use: write, in: {x: u}}",
        "all: {use: sum, in: {all: [u, l]}}");
  }

  /** Returns the hash of each output file, except the run record and the internal directory. */
  static Map<String, String> hashOutputFiles(Path outputDirectory) throws IOException {
    Map<String, String> fileHashes = new TreeMap<>();
    try (var paths = Files.walk(outputDirectory)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        String name = outputDirectory.relativize(file).toString();
        if (!name.startsWith(".cuspid-run") && !name.equals("run.json")) {
          fileHashes.put(name, ContentHashes.ofFile(file));
        }
      }
    }
    return fileHashes;
  }
}
