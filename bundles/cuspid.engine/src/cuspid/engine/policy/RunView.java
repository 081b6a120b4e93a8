package cuspid.engine.policy;

import cuspid.api.Result;
import cuspid.data.Case;
import cuspid.data.Model;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The read-only state of a run that the policy needs. */
public interface RunView {
  /** The models in the task's settings, including those that are wired in. */
  List<Model> getModels(PlannedTask task);

  /** The task's cases by id. */
  Map<String, Case> getCases(PlannedTask task);

  /** The result on a connection, with no policy applied. */
  Result<?> getResult(UpstreamOutput feed, String caseId);

  /** All tasks of the plan. */
  List<PlannedTask> getTasks();

  /** The files from which {@code source} reads a case. */
  List<Path> getSourceFiles(PlannedTask source, String caseId);

  /** The directories that may hold this run's corrections, in order of precedence. */
  List<Path> getCorrectionDirectories();
}
