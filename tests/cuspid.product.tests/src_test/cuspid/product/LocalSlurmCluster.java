package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A real single-node Slurm cluster with two cores, from Debian's packages. It keeps its state in
 * one directory, runs as the test user, listens only on loopback, and needs no cgroups or system
 * service.
 */
final class LocalSlurmCluster implements AutoCloseable {
  static final String PACKAGES = "slurmctld slurmd slurm-client munge libnss-wrapper";

  private static final String CONFIGURATION =
      """
      ClusterName=test
      SlurmctldHost=localhost(127.0.0.1)
      SlurmctldPort=%3$s
      SlurmdPort=%4$s
      CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
      SlurmUser=%2$s
      SlurmdUser=%2$s
      AuthInfo=socket=%1$s/munge.socket
      StateSaveLocation=%1$s/state
      SlurmdSpoolDir=%1$s/spool
      SlurmctldPidFile=%1$s/slurmctld.pid
      SlurmdPidFile=%1$s/slurmd.pid
      ProctrackType=proctrack/linuxproc
      TaskPlugin=task/none
      MpiDefault=none
      MailProg=/bin/true
      SelectType=select/cons_tres
      SelectTypeParameters=CR_CPU
      SlurmdParameters=config_overrides
      SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
      PropagatePrioProcess=1
      KillWait=5
      NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
      PartitionName=all Nodes=ALL Default=YES State=UP
      """;

  private final Path directory;
  private final List<Process> daemons = new ArrayList<>();

  LocalSlurmCluster(Path directory) {
    this.directory = directory;
  }

  static boolean isInstalled() {
    return Stream.of("sbin/slurmctld", "sbin/slurmd", "sbin/munged", "bin/sbatch")
            .allMatch(program -> Files.exists(Path.of("/usr", program)))
        && Stream.of(new File("/usr/lib").listFiles())
            .anyMatch(libraryDirectory -> new File(libraryDirectory, "libnss_wrapper.so").exists());
  }

  /** Returns the environment variables that direct Slurm's commands to this cluster. */
  Map<String, String> getEnvironment() {
    return Map.of("SLURM_CONF", directory.resolve("slurm.conf").toString());
  }

  void startDaemons() throws Exception {
    List<Integer> ports;
    try (var first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      ports = List.of(first.getLocalPort(), second.getLocalPort());
    }
    String user = System.getProperty("user.name");
    Files.writeString(
        directory.resolve("slurm.conf"),
        CONFIGURATION.formatted(directory, user, ports.get(0), ports.get(1)));
    // Slurm loads a cgroup plug-in even if it is unused. The cgroup/v2 plug-in requires systemd.
    Files.writeString(directory.resolve("cgroup.conf"), "CgroupPlugin=cgroup/v1\n");
    Files.createDirectory(directory.resolve("state"));
    Files.createDirectory(directory.resolve("spool"));
    byte[] key = new byte[128];
    new SecureRandom().nextBytes(key);
    Files.write(directory.resolve("key"), key);
    Files.setPosixFilePermissions(
        directory.resolve("key"), PosixFilePermissions.fromString("rw-------"));
    startDaemon(
        "munged",
        "--foreground",
        "--force",
        "--origin=127.0.0.1",
        "--socket=" + directory.resolve("munge.socket"),
        "--key-file=" + directory.resolve("key"),
        "--pid-file=" + directory.resolve("munged.pid"),
        "--seed-file=" + directory.resolve("seed"));
    ProductRunner.waitUntil(() -> isAlive() && Files.exists(directory.resolve("munge.socket")));
    startDaemon("slurmctld", "-D");
    startDaemon("slurmd", "-D", "-N", "localhost");
    ProductRunner.waitUntil(
        () -> isAlive() && runCommand("sinfo", "--noheader", "--format=%t").equals("idle"));
    for (int port : ports) {
      assertEquals(List.of("0100007F"), getListenAddresses(port));
    }
  }

  String runCommand(String... command) throws IOException, InterruptedException {
    Process process = createProcessBuilder(List.of(command)).start();
    String output = process.inputReader().readAllAsString();
    process.waitFor();
    return output.strip();
  }

  /** Returns each unfinished job as "ID STATE". */
  List<String> listQueuedJobs() throws IOException, InterruptedException {
    return runCommand("squeue", "--noheader", "--array", "--format=%i %T")
        .lines()
        .sorted()
        .toList();
  }

  @Override
  public void close() throws Exception {
    try {
      if (daemons.size() == 3 && isAlive()) {
        runCommand("scancel", "--me");
        ProductRunner.waitUntil(() -> listQueuedJobs().isEmpty());
      }
    } finally {
      for (Process daemon : daemons.reversed()) {
        daemon.destroy();
        if (!daemon.waitFor(20, TimeUnit.SECONDS)) {
          daemon.destroyForcibly().waitFor();
        }
      }
    }
  }

  private void startDaemon(String name, String... arguments) throws IOException {
    var builder =
        createProcessBuilder(
            Stream.concat(Stream.of("/usr/sbin/" + name), Stream.of(arguments)).toList());
    // Slurm binds to the address of the host name, which is not loopback in a container.
    builder.environment().put("LD_PRELOAD", "libnss_wrapper.so");
    builder.environment().put("NSS_WRAPPER_HOSTNAME", "localhost");
    daemons.add(builder.redirectOutput(directory.resolve("log" + daemons.size()).toFile()).start());
  }

  private ProcessBuilder createProcessBuilder(List<String> command) {
    var builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().putAll(getEnvironment());
    return builder;
  }

  private boolean isAlive() throws IOException {
    for (int i = 0; i < daemons.size(); i++) {
      assertTrue(daemons.get(i).isAlive(), Files.readString(directory.resolve("log" + i)));
    }
    return true;
  }

  /**
   * Returns the addresses listening on {@code port}, in the hexadecimal format of /proc/net/tcp.
   */
  private static List<String> getListenAddresses(int port) throws IOException {
    String portSuffix = String.format(Locale.ROOT, ":%04X", port);
    return Files.readAllLines(Path.of("/proc/net/tcp")).stream()
        .map(line -> line.strip().split(" +"))
        .filter(fields -> fields[1].endsWith(portSuffix) && fields[3].equals("0A"))
        .map(fields -> fields[1].substring(0, 8))
        .toList();
  }
}
