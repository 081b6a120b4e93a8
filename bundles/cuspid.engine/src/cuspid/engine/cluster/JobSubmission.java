package cuspid.engine.cluster;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import cuspid.data.CuspidException;
import cuspid.engine.plan.PlanSpec;
import cuspid.engine.run.ExecutionStage;
import cuspid.engine.store.OutputDirectory;
import cuspid.io.AtomicFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The jobs of one run, and the files through which they communicate.
 *
 * @param outputPath the output directory
 * @param name the Slurm job name of all its jobs
 */
record JobSubmission(Path outputPath, String name) {
  private static final int FORMAT = 1;

  /** The work of the jobs. Each stage is a job array with one element for each shard. */
  record JobSpecification(
      int format, PlanSpec recipe, String started, List<ExecutionStage> stages) {
    JobSpecification(PlanSpec recipe, String started, List<ExecutionStage> stages) {
      this(FORMAT, recipe, started, stages);
    }
  }

  /** Returns the directory that contains an output directory's submissions. */
  static Path getSubmissionsDirectory(Path outputPath) {
    return outputPath.toAbsolutePath().resolve(OutputDirectory.INTERNAL_DIRECTORY).resolve("slurm");
  }

  /** The ids sort in stage order. */
  static String formatShardId(int stageIndex, int shardIndex) {
    return String.format(Locale.ROOT, "%04d-%04d", stageIndex, shardIndex);
  }

  Path resolveFile(String path) {
    return getSubmissionsDirectory(outputPath).resolve(name).resolve(path);
  }

  /** Returns the journal of the outcomes that were cached at submission. */
  Path getInitialJournal() {
    return resolveFile("done/before");
  }

  /** The file exists once the shard is complete. */
  Path getJournal(int stageIndex, int shardIndex) {
    return resolveFile("done/" + formatShardId(stageIndex, shardIndex));
  }

  List<Path> getJournals(int stageIndex, int shardCount) {
    return IntStream.range(0, shardCount)
        .mapToObj(shardIndex -> getJournal(stageIndex, shardIndex))
        .toList();
  }

  /** The file has one line: the completed fraction in thousandths, and the current activity. */
  Path getProgressFile(int stageIndex, int shardIndex) {
    return resolveFile("progress/" + formatShardId(stageIndex, shardIndex));
  }

  /** The file contains the error with which a job aborted the run. */
  Path getAbortFile() {
    return resolveFile("stopped");
  }

  Path getLogDirectory() {
    return resolveFile("logs");
  }

  void writeSpecification(JobSpecification specification) throws IOException {
    writeText(resolveFile("order.json"), new Gson().toJson(specification));
  }

  static void writeText(Path file, String text) throws IOException {
    AtomicFiles.writeAtomically(
        file, stream -> stream.write(text.getBytes(StandardCharsets.UTF_8)));
  }

  JobSpecification readSpecification() throws IOException {
    try {
      JobSpecification specification =
          new Gson().fromJson(Files.readString(resolveFile("order.json")), JobSpecification.class);
      if (specification == null || specification.format != FORMAT) {
        throw new CuspidException("the jobs were submitted by another version of Cuspid");
      }
      return specification;
    } catch (JsonParseException e) {
      throw new CuspidException(resolveFile("order.json") + " is not valid JSON", e);
    }
  }
}
