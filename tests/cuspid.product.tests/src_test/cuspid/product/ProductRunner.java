package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Runs the built product in a working directory with an isolated CUSPID_HOME. */
final class ProductRunner {
  static final Path ROOT = Path.of(System.getProperty("cuspid.root"));
  static final String BUNDLES_INFO =
      "configuration/org.eclipse.equinox.simpleconfigurator/bundles.info";

  final Map<String, String> environment = new HashMap<>();

  /** A command prefix for the launcher, such as strace. */
  final List<String> wrapperCommand = new ArrayList<>();

  private final Path workingDirectory;
  private Path launcher = ROOT.resolve("cuspid");

  record RunningProcess(Process process, Path stdoutFile, Path stderrFile) {
    ProcessResult awaitResult() throws IOException, InterruptedException {
      try {
        assertTrue(
            process.waitFor(5, TimeUnit.MINUTES), "the process did not exit within 5 minutes");
      } finally {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
      return new ProcessResult(
          process.exitValue(), Files.readString(stdoutFile), Files.readString(stderrFile));
    }
  }

  record ProcessResult(int exitCode, String stdout, String stderr) {
    ProcessResult assertExitCode(int expected) {
      assertEquals(expected, exitCode, stdout + stderr);
      return this;
    }

    JsonElement parseJson() {
      return JsonParser.parseString(stdout);
    }
  }

  ProductRunner(Path workingDirectory) {
    this.workingDirectory = workingDirectory;
    environment.put("CUSPID_HOME", workingDirectory.resolve("home").toString());
  }

  /** Returns the directory of the product built for this platform. */
  static Path findInstallation() throws IOException {
    Path products = ROOT.resolve("releng/cuspid.product/target/products/cuspid");
    try (var matches = Files.find(products, 7, (path, _) -> path.endsWith("plugins"))) {
      return matches.findFirst().orElseThrow().getParent();
    }
  }

  /** Skips the test if the Debian {@code packages} are missing; in CI it fails instead. */
  static void assumePackagesInstalled(boolean installed, String packages) {
    assertTrue(installed || System.getenv("CI") == null, "CI must install " + packages);
    assumeTrue(installed, "this test requires the packages " + packages);
  }

  static void waitUntil(Callable<Boolean> condition) throws Exception {
    for (int attempt = 0; !condition.call(); attempt++) {
      assertTrue(attempt < 6000, "timed out waiting for the condition");
      Thread.sleep(50);
    }
  }

  static String computeSha256(Path file) throws IOException, NoSuchAlgorithmException {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file)));
  }

  static JsonElement readJson(Path file) throws IOException {
    return JsonParser.parseString(Files.readString(file));
  }

  /** Switches to a copy of the product whose bundle list is modified by {@code transform}. */
  ProductRunner withBundles(UnaryOperator<List<String>> transform) throws IOException {
    Path installationDirectory = findInstallation();
    Path copy = Files.createTempDirectory(workingDirectory, "a cöpy");
    Files.createDirectories(copy.resolve(BUNDLES_INFO).getParent());
    Files.write(
        copy.resolve(BUNDLES_INFO),
        transform.apply(Files.readAllLines(installationDirectory.resolve(BUNDLES_INFO))));
    Files.copy(
        installationDirectory.resolve("configuration/config.ini"),
        copy.resolve("configuration/config.ini"));
    try (var files = Files.walk(installationDirectory.resolve("plugins"))) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(installationDirectory.relativize(file)));
      }
    }
    launcher = copy.resolve("cuspid");
    for (String name : List.of("cuspid", "cuspid.jar", "java.options")) {
      Files.copy(
          installationDirectory.resolve(name),
          copy.resolve(name),
          StandardCopyOption.COPY_ATTRIBUTES);
    }
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    return this;
  }

  /** Populates the copy's caches, as in a release archive. */
  ProductRunner warmCaches() throws IOException, InterruptedException {
    environment.put("ROOT", ROOT.toString());
    runShellScript(
            "product=${0%/*}; . \"$ROOT/releng/warm-up.sh\"; warm_up; [ -s \"$product/start.aot\" ]")
        .assertExitCode(0);
    return this;
  }

  ProductRunner moveInstallation(String name) throws IOException {
    launcher = Files.move(launcher.getParent(), workingDirectory.resolve(name)).resolve("cuspid");
    return this;
  }

  ProcessResult runCommand(String... arguments) throws IOException, InterruptedException {
    return startProcess(arguments).awaitResult();
  }

  RunningProcess startProcess(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(launcher.toString()));
    command.addAll(List.of(arguments));
    command.addAll(0, wrapperCommand);
    return startProcess(command);
  }

  /** Runs a shell script, stopping at the first failing command. $0 is the launcher. */
  ProcessResult runShellScript(String script) throws IOException, InterruptedException {
    return startProcess(List.of("sh", "-ec", script, launcher.toString())).awaitResult();
  }

  private RunningProcess startProcess(List<String> command) throws IOException {
    Path stdoutFile = Files.createTempFile(workingDirectory, "out", ".log");
    Path stderrFile = Files.createTempFile(workingDirectory, "err", ".log");
    var builder = new ProcessBuilder(command).directory(workingDirectory.toFile());
    builder.environment().putAll(environment);
    builder.redirectOutput(stdoutFile.toFile()).redirectError(stderrFile.toFile());
    return new RunningProcess(builder.start(), stdoutFile, stderrFile);
  }
}
