package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every command under strace, on cases whose ids contain HTML and a spreadsheet formula. */
class PrivacyAndEscapingTest {
  private static final String INJECTION_CASE_ID = "=1+1 <img src=x>";
  private static final String NETWORK_SYSCALLS = "connect,bind,sendto,sendmsg,sendmmsg";

  @TempDir static Path temporaryDirectory;
  private static ProductRunner product;
  private static final Set<String> TRACED_COMMANDS = new HashSet<>();

  @BeforeAll
  static void runAllCommands() throws Exception {
    ProductRunner.assumePackagesInstalled(Files.exists(Path.of("/usr/bin/strace")), "strace");
    product = new ProductRunner(temporaryDirectory);
    List<String> commands =
        product
            .runCommand("help")
            .stdout()
            .lines()
            .filter(helpLine -> helpLine.matches("  \\w.*"))
            .map(helpLine -> helpLine.split(" +")[1])
            .toList();
    assertTrue(commands.contains("segment"), commands.toString());
    // If its Unix socket is refused, an X client would fall back to TCP.
    product.environment.put("DISPLAY", "");
    product.environment.put("WAYLAND_DISPLAY", "");
    product.wrapperCommand.addAll(createStraceCommand("trace"));

    runTraced(
        "simulate --patients 1 --seed 4 --resolution 0.6 --make scans cbct --voxel 0.5 --out virtual");
    Files.createDirectory(temporaryDirectory.resolve("scans"));
    for (String suffix :
        List.of("_upper.ply", "_lower.ply", "_T0.labels.nii.gz", "_T1.labels.nii.gz")) {
      Path copy =
          temporaryDirectory
              .resolve(suffix.endsWith(".ply") ? "scans" : "")
              .resolve(INJECTION_CASE_ID + suffix);
      Files.copy(temporaryDirectory.resolve("virtual/virtual-4-001" + suffix), copy);
    }
    runTraced("segment scans --out out/segment");
    runTraced("compare --reference scans --candidate @<img_src_x>=out/segment --out out/compare");
    runTraced("bite scans/#_upper.ply scans/#_lower.ply --out out/bite");
    runTraced("resorption ./#_T0.labels.nii.gz ./#_T1.labels.nii.gz --labels --out out/resorption");
    runTraced("length ./#_T0.labels.nii.gz");
    runTraced("inspect scans/#_upper.ply");
    Files.writeString(
        temporaryDirectory.resolve("m.csv"), "case,overjet_mm\n" + INJECTION_CASE_ID + ",7\n");
    runTraced("iotn --measurements m.csv --out out/iotn");
    GradingStudyFixture.writeStudy(temporaryDirectory, "epochs: 1");
    runTraced("run study.yaml --out out/grading");
    runTraced("check study.yaml");
    runTraced("new segment mine.yaml");
    runTraced("models add out/grading/grader");
    runTraced("models show grader");
    runTraced("demo --set scans.patients=1 --set scans.resolution=0.8");
    for (String command : commands) {
      if (!TRACED_COMMANDS.contains(command)) {
        product.runCommand(command);
      }
    }
  }

  @Test
  void noCommandAccessesNetwork() throws IOException {
    assertEquals(List.of(), readInetSyscalls("trace"));
  }

  @Test
  void straceDetectsControlConnection() throws Exception {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      List<String> command = new ArrayList<>(createStraceCommand("control"));
      command.addAll(
          List.of("bash", "-c", "(: >/dev/tcp/127.0.0.1/" + server.getLocalPort() + ")"));
      new ProcessBuilder(command).start().waitFor();
    }
    assertEquals(1, readInetSyscalls("control").size());
  }

  @Test
  void caseIdsAreEscapedInReportsChartsAndTables() throws IOException {
    Pattern formula = Pattern.compile("(^|[,;\\t])\"?[=@]", Pattern.MULTILINE);
    List<Path> files;
    try (Stream<Path> paths = Files.walk(temporaryDirectory.resolve("out"))) {
      files = paths.filter(file -> file.toString().matches(".*\\.(html|svg|csv)")).toList();
    }
    Set<String> escapedFiles = new HashSet<>();
    for (Path file : files) {
      String text = Files.readString(file);
      boolean isCsv = file.toString().endsWith(".csv");
      assertFalse(
          isCsv ? formula.matcher(text).find() : text.matches("(?s).*<img[ _]src.x.*"),
          file.toString());
      if (text.contains(isCsv ? "'=1+1" : "1+1 &lt;img")) {
        escapedFiles.add(temporaryDirectory.resolve("out").relativize(file).toString());
      }
    }
    List<String> expectedFiles =
        List.of(
            "compare/report.html",
            "compare/teeth.csv",
            "bite/report.html",
            "resorption/report.html",
            "iotn/iotn.csv",
            "grading/grades.csv");
    assertTrue(escapedFiles.containsAll(expectedFiles), escapedFiles.toString());
  }

  /** # is a placeholder for the case id. */
  private static void runTraced(String commandLine) throws Exception {
    String[] arguments =
        Stream.of(commandLine.split(" "))
            .map(argument -> argument.replace("#", INJECTION_CASE_ID))
            .toArray(String[]::new);
    product.runCommand(arguments).assertExitCode(0);
    TRACED_COMMANDS.add(arguments[0]);
  }

  /** Also injects failures into these system calls, so that no traffic can leave the machine. */
  private static List<String> createStraceCommand(String logFile) {
    return List.of(
        "strace",
        "--follow-forks",
        "--seccomp-bpf",
        "--quiet=all",
        "--signal=none",
        "--trace=" + NETWORK_SYSCALLS,
        "--inject=" + NETWORK_SYSCALLS + ":error=ENETUNREACH",
        "--output-append-mode",
        "--output=" + temporaryDirectory.resolve(logFile));
  }

  private static List<String> readInetSyscalls(String logFile) throws IOException {
    return Files.readAllLines(temporaryDirectory.resolve(logFile)).stream()
        .filter(syscall -> syscall.contains("AF_INET"))
        .toList();
  }
}
