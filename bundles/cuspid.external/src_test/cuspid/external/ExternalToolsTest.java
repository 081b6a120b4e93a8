package cuspid.external;

import static cuspid.external.StripFixtures.GROUND_TRUTH;
import static cuspid.external.StripFixtures.SCAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.ToothLabels;
import cuspid.io.labels.LabelScheme;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** No container engine is used: mock scripts record their arguments. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The mock programs are POSIX scripts")
class ExternalToolsTest {
  private static final String RECORD_ARGUMENTS = "printf '%s\\n' \"$@\" > arguments; ";
  private static final String FIND_OUTPUT = "out=$(echo work*/*/output); ";
  private static final String HANG = "sleep 300 & echo $! > child; echo waiting; wait";

  @TempDir Path directory;
  private ToolRegistry registry;
  private Progress progress = Progress.NONE;

  @BeforeEach
  void createRegistry() throws IOException {
    registry = new ToolRegistry(directory.resolve("tools"));
    Files.writeString(
        directory.resolve("answer"), StripFixtures.formatLabelJson("face_labels", GROUND_TRUTH));
  }

  @Test
  void commandReceivesItsArgumentsVerbatim() throws IOException {
    String program = writeScript(RECORD_ARGUMENTS + "cp \"$4\" scan; cp answer \"$5\"");
    runCli("add", "mine", "--", program, "a b; $HOME *", "--jaw={jaw}", "");
    assertArrayEquals(GROUND_TRUTH, runTool(60, false).faces());
    assertEquals(List.of("a b; $HOME *", "--jaw=upper", ""), readLines("arguments").subList(0, 3));
    assertEquals("# upper", readLines("scan").getFirst());
    assertEquals(
        GROUND_TRUTH.length, readLines("scan").stream().filter(l -> l.startsWith("f ")).count());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "exit 3 | exited with status 3 (oops)",
        "true | without writing",
        "echo '{\"labels\": [11, ' > \"$2\" | malformed",
        "echo '{\"face_labels\": [11]}' > \"$2\" | do not match"
      })
  void aFailureKeepsTheLog(String body, String expectedMessage) throws IOException {
    runCli("add", "mine", "--", writeScript("echo oops >&2; " + body));
    String message = assertThrows(CuspidException.class, () -> runTool(60, false)).getMessage();
    assertTrue(message.contains(expectedMessage), message);
    assertEquals(List.of("oops"), readLines("logs/anna.log"));
  }

  @Test
  void timeoutKillsTheProcessTree() throws Exception {
    runCli("add", "mine", "--", writeScript(HANG));
    String message = assertThrows(CuspidException.class, () -> runTool(2, false)).getMessage();
    assertTrue(message.contains("time limit"), message);
    assertEquals(List.of("waiting"), readLines("logs/anna.log"));
    assertChildTerminates();
  }

  @Test
  void dockerRunsOfflineAndNotAsRoot() throws IOException {
    String engine =
        writeDockerMock(
            "", RECORD_ARGUMENTS + FIND_OUTPUT + "cp answer \"$out/dental-labels.json\"");
    runCli("add", "mine", "--docker", "vendor/seg:1.0", "--engine", engine);
    assertArrayEquals(GROUND_TRUTH, runTool(60, false).faces());
    List<String> recordedArguments = readLines("arguments");
    String expected =
        "run --rm --name %s --pull never --network none --cap-drop ALL --security-opt"
            + " no-new-privileges --shm-size 128m --user 65534:65534 %s vendor/seg:1.0";
    assertEquals(
        expected.formatted(recordedArguments.get(3), getExpectedMounts()),
        String.join(" ", recordedArguments));
  }

  @Test
  void cancellationRemovesAContainerThatRunsAsTheImageUser() throws Exception {
    runCli(
        "add",
        "mine",
        "--docker",
        "seg",
        "--engine",
        writeDockerMock("algorithm", RECORD_ARGUMENTS + HANG));
    progress =
        new Progress() {
          @Override
          public void step(long done, long total, String activity) {}

          @Override
          public void checkCancelled() {
            if (directory.resolve("child").toFile().length() > 0) {
              throw new CancellationException();
            }
          }
        };
    assertThrows(CancellationException.class, () -> runTool(60, false));
    List<String> recordedArguments = readLines("arguments");
    assertEquals("algorithm", recordedArguments.get(recordedArguments.indexOf("--user") + 1));
    assertEquals(List.of("rm --force " + recordedArguments.get(3)), readLines("removed"));
    assertChildTerminates();
  }

  @Test
  void missingImageIsRejectedAndNotPulled() throws IOException {
    String engine = writeScript("echo No such image >&2; exit 1");
    assertTrue(
        runCli("add", "mine", "--docker", "seg", "--engine", engine).contains("No such image"));
    assertTrue(
        runCli("add", "mine", "--apptainer", "docker://seg", "--engine", engine)
            .contains("never pulls"));
    assertEquals(List.of(), registry.listNames());
  }

  @Test
  void apptainerRunsOfflineAndContained() throws IOException {
    String engine =
        writeScript(RECORD_ARGUMENTS + FIND_OUTPUT + "cp answer \"$out/dental-labels.json\"");
    // Registration would fail if the test runs as root.
    registry.writeEntry(
        "mine",
        ToolRegistry.ToolEntry.of(new ApptainerTool(engine, "/images/seg.sif", false, null), ""));
    assertArrayEquals(GROUND_TRUTH, runTool(60, false).faces());
    assertEquals(
        "run --containall --no-eval --net --network none "
            + getExpectedMounts()
            + " /images/seg.sif",
        String.join(" ", readLines("arguments")));
  }

  @Test
  void apptainerStartsInTheImagesWorkdirUnlessPwdIsSet() throws IOException {
    byte[] config = "{\"WorkingDir\":\"/opt/algorithm\"}".getBytes(StandardCharsets.UTF_8);
    // A SIF header, an unused descriptor, that of the OCI configuration, and its data.
    ByteBuffer sif = ByteBuffer.allocate(8192 + config.length).order(ByteOrder.LITTLE_ENDIAN);
    sif.position(32).put("SIF_MAGIC".getBytes(StandardCharsets.UTF_8));
    sif.position(80).putLong(1).putLong(2).putLong(4096);
    sif.position(4096 + 585).putInt(0x4006).put((byte) 1).putInt(1).putInt(0).putInt(0);
    sif.putLong(8192).putLong(config.length).put(new byte[5 * Long.BYTES]);
    sif.put("oci-config.json".getBytes(StandardCharsets.UTF_8)).position(8192).put(config);
    String image = Files.write(directory.resolve("seg.sif"), sif.array()).toString();
    var exchange = new ExchangeDirectory(directory, "scan.obj", "labels.json", null);
    for (String pwd : new String[] {null, "/work"}) {
      List<String> command =
          new ApptainerTool("apptainer", image, false, pwd)
              .createLaunchSpec(exchange)
              .processBuilder()
              .command();
      assertEquals(
          List.of("--pwd", pwd == null ? "/opt/algorithm" : pwd, image),
          command.subList(command.size() - 3, command.size()));
    }
  }

  @Test
  void fingerprintCoversScriptsModulesWeightsAndVersion() throws IOException {
    Path weights = Files.createDirectory(directory.resolve("weights"));
    Path main = Files.writeString(directory.resolve("main.py"), "1");
    String program = writeScript("");
    runCli("add", "mine", "--watch", weights.toString(), "--", program, main.toString());
    String previous = registry.computeFingerprint("mine");
    Files.writeString(directory.resolve("notes.md"), "unrelated");
    assertEquals(previous, registry.computeFingerprint("mine"));
    for (String changed : List.of("main.py", "helper.py", "weights/net.pt", "program")) {
      Files.writeString(directory.resolve(changed), "2");
      assertNotEquals(previous, registry.computeFingerprint("mine"), changed);
      previous = registry.computeFingerprint("mine");
    }
    registry.writeEntry(
        "mine", ToolRegistry.ToolEntry.of(registry.readEntry("mine").getTool(), "2.0"));
    assertNotEquals(previous, registry.computeFingerprint("mine"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"main.py", "run", "-m"})
  void fingerprintCoversTheScriptDirectoryExceptRunInputsAndOutputs(String entryPoint)
      throws IOException {
    writeFile("project/main.py", "1");
    writeFile("project/run", "#!/bin/sh");
    List<String> arguments =
        entryPoint.equals("-m") ? List.of("/bin/sh", "-m", "main") : List.of("/bin/sh", entryPoint);
    ExternalTool tool = CommandTool.of(arguments, directory.resolve("project"), List.of());
    String previous = tool.computeFingerprint();
    for (String ignored :
        List.of(
            "scans/anna.stl",
            "scans/anna.json",
            "study.yaml",
            "results/.cuspid-run/lock",
            "results/scores.csv",
            "net/__pycache__/layers.pyc",
            ".git/index",
            "venv/pyvenv.cfg",
            "tool.log")) {
      writeFile("project/" + ignored, "format: 1\nnodes:\n  scans: {use: read.scans}\n");
      assertEquals(previous, tool.computeFingerprint(), ignored);
    }
    for (String dependency : List.of("net/layers.py", "weights.pt", "data/w.dat", "config.yaml")) {
      for (String content : List.of("1", "2")) {
        writeFile("project/" + dependency, content);
        assertNotEquals(previous, tool.computeFingerprint(), dependency);
        previous = tool.computeFingerprint();
      }
    }
    Files.move(directory.resolve("project/net"), directory.resolve("project/net2"));
    assertNotEquals(previous, tool.computeFingerprint());
  }

  private void writeFile(String name, String content) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    Files.writeString(directory.resolve(name), content);
  }

  @Test
  void onlyARegisteredToolPassesTheCheck() throws IOException {
    ToolScanSegmentationNode node = new ToolScanSegmentationNode(registry);
    String program = writeScript("");
    assertEquals("tool", node.check(createSettings(program, 1, false)).getFirst().setting());
    runCli("add", "mine", "--", program);
    assertTrue(runCli().contains(program + " {input} {output}"));
    assertTrue(runCli("add", "mine", "--", program).contains("--replace"));
    assertEquals(List.of(), node.check(createSettings("mine", 1, false)));
    assertFalse(node.check(createSettings("../tools/mine", 1, false)).isEmpty());
    Files.writeString(directory.resolve("tools/mine.json"), "{\"format\": 1, \"command\": {}}");
    assertTrue(runCli("list").contains("corrupt"));
    runCli("remove", "mine");
    assertFalse(node.check(createSettings("mine", 1, false)).isEmpty());
  }

  @Test
  void thePythonExampleRuns() throws IOException {
    Path example = Path.of(System.getProperty("cuspid.root"), "examples/outside/wedges.py");
    runCli("add", "mine", "--", "python3", example.toString());
    assumeTrue(registry.contains("mine"), "There is no python3");
    ToothLabels labels = runTool(60, true);
    assertEquals(14, labels.teeth().size());
    assertTrue(labels.tooth(16).orElseThrow().centre().x() < 0);
  }

  private String getExpectedMounts() throws IOException {
    try (Stream<Path> exchanges = Files.list(directory.resolve("work, \"a\""))) {
      String name = exchanges.findFirst().orElseThrow().getFileName().toString();
      String source = "--mount type=bind,\"source=" + directory + "/work, \"\"a\"\"/" + name;
      return source
          + "/input\",destination=/input,readonly "
          + source
          + "/output\",destination=/output";
    }
  }

  private void assertChildTerminates() throws Exception {
    long child = Long.parseLong(readLines("child").getFirst());
    // A zombie process counts as alive, but has no command.
    for (int i = 0; i < 300 && isRunning(child); i++) {
      TimeUnit.MILLISECONDS.sleep(100);
    }
    assertFalse(isRunning(child));
  }

  private static boolean isRunning(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }

  private String writeDockerMock(String user, String runCommand) throws IOException {
    return writeScript(
        "case $1$4 in image{{.Id}}) echo sha256:1;; image*) echo %s;; rm) echo \"$@\" > removed;; run*) %s;; esac"
            .formatted(user, runCommand));
  }

  private String writeScript(String body) throws IOException {
    Path file = directory.resolve("program");
    Files.writeString(file, "#!/bin/sh\ncd \"$(dirname \"$0\")\"\n" + body + "\n");
    assertTrue(file.toFile().setExecutable(true));
    return file.toString();
  }

  private String runCli(String... arguments) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text, true);
    new CommandLine(new ToolsCommand(registry)).setOut(out).setErr(out).execute(arguments);
    return text.toString();
  }

  private static ToolScanSegmentationNode.Settings createSettings(
      String tool, double timeoutSeconds, boolean upright) {
    return new ToolScanSegmentationNode.Settings(tool, timeoutSeconds, upright, LabelScheme.AUTO);
  }

  private ToothLabels runTool(double timeoutSeconds, boolean upright) throws IOException {
    List<Object> outputs = new ArrayList<>();
    new ToolScanSegmentationNode(registry)
        .run(
            createSettings("mine", timeoutSeconds, upright),
            StripFixtures.createContext(SCAN, directory, progress, outputs));
    return (ToothLabels) outputs.getFirst();
  }

  private List<String> readLines(String name) throws IOException {
    return Files.readAllLines(directory.resolve(name));
  }
}
