package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.product.ProductRunner.ProcessResult;
import cuspid.product.ProductRunner.RunningProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests {@code cuspid run --on slurm} against a real Slurm cluster. */
class SlurmTest {
  /** Slurm would expand %j in a log path to the job id. */
  private static final String OUTPUT_DIRECTORY = "on %j 'clüster'";

  private static LocalSlurmCluster cluster;

  @TempDir Path temporaryDirectory;
  private ProductRunner product;

  @BeforeAll
  static void startSlurm(@TempDir Path clusterDirectory) throws Exception {
    ProductRunner.assumePackagesInstalled(
        LocalSlurmCluster.isInstalled(), LocalSlurmCluster.PACKAGES);
    cluster = new LocalSlurmCluster(clusterDirectory);
    cluster.startDaemons();
  }

  @AfterAll
  static void stopSlurm() throws Exception {
    if (cluster != null) {
      cluster.close();
    }
  }

  @BeforeEach
  void setUp() {
    product = new ProductRunner(temporaryDirectory);
    product.environment.putAll(cluster.getEnvironment());
  }

  @Test
  void trainingSweepResumesAfterLostJobAndMatchesLocalRun() throws Exception {
    GradingStudyFixture.writeStudy(temporaryDirectory, "epochs: 2, seed: {sweep: [1, 2]}");
    RunningProcess local = product.startProcess("run", "study.yaml", "--threads", "1");

    RunningProcess first =
        submitRun("--sbatch-for", "grader=--hold", "--sbatch=--time=30 --comment=a b");
    ProductRunner.waitUntil(() -> Files.readString(first.stderrFile()).contains("for report"));
    String trainingJobId = parseJobId("2 jobs for grader", Files.readString(first.stderrFile()));
    assertTrue(
        cluster.runCommand("scontrol", "show", "job", trainingJobId).contains("Comment=a b"));
    cluster.runCommand("scancel", trainingJobId + "_1");
    cluster.runCommand("scontrol", "release", trainingJobId + "_0");
    String lostJobError = first.awaitResult().assertExitCode(2).stderr();
    assertTrue(lostJobError.contains("jobs did not complete: 1 of 2 for grader"), lostJobError);
    assertEquals("stopped", readRunStatus());
    assertEquals(List.of(), cluster.listQueuedJobs());
    assertFalse(Files.exists(temporaryDirectory.resolve(OUTPUT_DIRECTORY).resolve("report.html")));

    ProcessResult second = submitRun().awaitResult().assertExitCode(0);
    assertEquals(
        List.of("1 job for grader", "2 jobs for the cases", "1 job for scores", "1 job for report"),
        second
            .stderr()
            .lines()
            .filter(line -> line.startsWith("  "))
            .map(line -> line.split(" +", 3)[2])
            .toList());
    assertTrue(second.stdout().startsWith("12 of 12 cases done"), second.stdout());
    assertEquals("done", readRunStatus());
    local.awaitResult().assertExitCode(0);
    var expected = GradingStudyFixture.hashResults(temporaryDirectory.resolve("study-results"));
    assertTrue(expected.containsKey("grader[seed=2]/grader/weights.safetensors"));
    assertEquals(
        expected, GradingStudyFixture.hashResults(temporaryDirectory.resolve(OUTPUT_DIRECTORY)));

    ProcessResult third = submitRun().awaitResult().assertExitCode(0);
    assertFalse(third.stderr().contains("Submitted"), third.stderr());
    assertTrue(third.stdout().contains("12 from the cache"), third.stdout());
  }

  @Test
  void jobsSurviveWatcherTerminationButNotSigintOrCancel() throws Exception {
    GradingStudyFixture.writeStudy(temporaryDirectory, "epochs: 1000000");
    RunningProcess watcher = submitRun("--to", "grader");
    ProductRunner.waitUntil(() -> Files.readString(watcher.stderrFile()).contains("grader: epoch"));
    watcher.process().destroy();
    assertTrue(watcher.awaitResult().stdout().contains("The jobs keep running"));
    assertEquals(1, cluster.listQueuedJobs().size());
    String lockError =
        product
            .runCommand("run", "study.yaml", "--out", OUTPUT_DIRECTORY)
            .assertExitCode(2)
            .stderr();
    assertTrue(lockError.contains("jobs on Slurm are using"), lockError);

    // A shell starts background processes with SIGINT ignored.
    product.wrapperCommand.addAll(List.of("env", "--default-signal=INT"));
    RunningProcess secondWatcher = submitRun("--to", "grader");
    ProductRunner.waitUntil(
        () -> Files.readString(secondWatcher.stderrFile()).contains("in the queue already"));
    cluster.runCommand("sh", "-c", "kill -INT " + secondWatcher.process().pid());
    secondWatcher.awaitResult().assertExitCode(130);
    ProductRunner.waitUntil(() -> cluster.listQueuedJobs().isEmpty());

    submitRun("--detach", "--sbatch=--hold").awaitResult().assertExitCode(0);
    assertEquals(5, cluster.listQueuedJobs().size());
    product.runCommand("run", "--cancel", "--out", OUTPUT_DIRECTORY).assertExitCode(0);
    assertEquals(List.of(), cluster.listQueuedJobs());
    assertEquals("cancelled", readRunStatus());

    String partitionError =
        submitRun("--sbatch-for", "scores=-p nowhere").awaitResult().assertExitCode(2).stderr();
    assertTrue(partitionError.contains("invalid partition"), partitionError);
    ProductRunner.waitUntil(() -> cluster.listQueuedJobs().isEmpty());
  }

  private RunningProcess submitRun(String... options) throws IOException {
    var command =
        Stream.of("run", "study.yaml", "--on", "slurm", "--jobs", "2", "--out", OUTPUT_DIRECTORY);
    return product.startProcess(Stream.concat(command, Stream.of(options)).toArray(String[]::new));
  }

  private static String parseJobId(String jobDescription, String output) {
    return output
        .lines()
        .filter(line -> line.endsWith(jobDescription))
        .findFirst()
        .orElseThrow()
        .split(" +")[1];
  }

  private String readRunStatus() throws IOException {
    var record =
        ProductRunner.readJson(temporaryDirectory.resolve(OUTPUT_DIRECTORY).resolve("run.json"));
    return record.getAsJsonObject().get("status").getAsString();
  }
}
