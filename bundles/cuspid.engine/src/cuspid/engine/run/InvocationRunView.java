package cuspid.engine.run;

import cuspid.api.Result;
import cuspid.data.Case;
import cuspid.data.Model;
import cuspid.engine.plan.PlanSpec;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.policy.RunView;
import cuspid.io.InputFiles;
import cuspid.io.labels.CorrectionFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The run as the policy of one invocation sees it. */
final class InvocationRunView implements RunView {
  private final RunState run;
  private final PortValueLoader valueLoader;
  private final String invocationCaseId;
  private final Map<PlannedTask, List<Model>> modelsByTask = new ConcurrentHashMap<>();

  InvocationRunView(RunState run, PortValueLoader valueLoader, String invocationCaseId) {
    this.run = run;
    this.valueLoader = valueLoader;
    this.invocationCaseId = invocationCaseId;
  }

  @Override
  public List<Model> getModels(PlannedTask task) {
    return modelsByTask.computeIfAbsent(task, this::loadModels);
  }

  @Override
  public Map<String, Case> getCases(PlannedTask task) {
    return run.getTaskState(task).getCases();
  }

  @Override
  public Result<?> getResult(UpstreamOutput feed, String caseId) {
    return new LazyPortResult<>(run, valueLoader, feed, Object.class, caseId);
  }

  /** A binding lacks the models on a node's own ports, and another process may have created it. */
  private List<Model> loadModels(PlannedTask task) {
    List<Model> models = new ArrayList<>(TaskBinding.findModels(task.settings()));
    List<UpstreamOutput> modelFeeds =
        task.getUpstreamOutputs().stream()
            .filter(feed -> feed.output().type() == Model.class)
            .toList();
    List<Model> boundModels = run.getTaskState(task).getModels();
    if (boundModels.size() == models.size() + modelFeeds.size()) {
      return boundModels;
    }
    for (UpstreamOutput feed : modelFeeds) {
      Result<?> result = getResult(feed, invocationCaseId);
      if (result.failure().isEmpty()) {
        models.add((Model) result.value());
      }
    }
    return models;
  }

  @Override
  public List<PlannedTask> getTasks() {
    return run.getPlan().tasks();
  }

  @Override
  public List<Path> getSourceFiles(PlannedTask source, String caseId) {
    return run.getTaskState(source).getSourceItem(caseId).files();
  }

  @Override
  public List<Path> getCorrectionDirectories() {
    PlanSpec spec = run.getPlan().spec();
    Stream<Path> repeatedRun =
        Stream.of(spec.repeats()).filter(path -> !path.isEmpty()).map(Path::of);
    Path experiment = Path.of(spec.folder(), InputFiles.getFileName(Path.of(spec.name())));
    Path defaultOutput = RunResults.getDefaultDirectory(experiment);
    return Stream.concat(Stream.of(run.getOutputDirectory().getRoot(), defaultOutput), repeatedRun)
        .map(CorrectionFiles::getDirectoryForRun)
        .distinct()
        .toList();
  }
}
