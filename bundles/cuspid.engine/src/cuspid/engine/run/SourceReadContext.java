package cuspid.engine.run;

import cuspid.api.Input;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.SourceNode;
import cuspid.api.internal.AbstractNodeContext;
import cuspid.api.internal.SharedResources;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.plan.PlannedTask;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Reads one output of a source outside a run. The cache does not store a source's values. */
final class SourceReadContext extends AbstractNodeContext {
  private final String port;
  private final Case subject;

  private SourceReadContext(
      String name, PlannedTask task, SharedResources resources, String port, Case subject) {
    super(name, task.type().spec(), resources);
    this.port = port;
    this.subject = subject;
  }

  static Object readValue(
      RunResults.TaskRecord source, String port, String caseId, ExtensionCatalogue catalogue)
      throws IOException {
    var file =
        ExperimentFile.parseYaml(
            source.name(), "format: " + ExperimentFile.FORMAT + "\nnodes: {source: }", Path.of(""));
    Step step = file.getExperiment().getSteps().getFirst();
    step.setName(source.step());
    step.setUse(source.use());
    source.settings().forEach((setting, value) -> ExperimentEdits.setSetting(step, setting, value));
    PlannedTask task = ExecutionPlan.of(file, catalogue).tasks().getFirst();
    var node = (SourceNode<Record>) task.type().node();
    var resources = new SharedResources();
    try {
      var listing = new SourceReadContext(source.name(), task, resources, port, Case.of(caseId));
      for (SourceNode.Item item : node.list(task.type().buildSettings(task.settings()), listing)) {
        if (item.subject().id().equals(caseId)) {
          var context = new SourceReadContext(source.name(), task, resources, port, item.subject());
          item.reader().read(context);
          return context.getValue();
        }
      }
    } finally {
      resources.closeAll();
    }
    throw new CuspidException(
        "Source '%s' no longer has case '%s'".formatted(source.name(), caseId));
  }

  private Object getValue() {
    Object value = getOutputs().get(port);
    if (value == null) {
      throw new CuspidException(
          InvocationOutcome.describeMissingOutput(getWithheldReasons(), port));
    }
    return value;
  }

  @Override
  public Case subject() {
    return subject;
  }

  @Override
  public List<Case> cases() {
    return List.of(subject);
  }

  @Override
  public int threads() {
    return 1;
  }

  @Override
  public boolean isOutputRequired(Output<?> output) {
    return output.name().equals(port);
  }

  @Override
  public <T> List<Result<T>> results(Input<T> input) {
    return List.of();
  }

  @Override
  public <T> List<Result<T>> results(Input<T> input, Case inputCase) {
    return List.of();
  }

  @Override
  protected boolean hasFailedUpstream(Case inputCase) {
    return false;
  }

  @Override
  public String experiment() {
    throw createRunRequiredError("reads the experiment");
  }

  @Override
  public Path write(String path, Content content) {
    throw createRunRequiredError("writes '" + path + "'");
  }

  @Override
  public Path getWorkDirectory() {
    throw createRunRequiredError("uses a work directory");
  }

  private CuspidException createRunRequiredError(String action) {
    return new CuspidException(
        "Source '%s' %s, so it can read its cases only in a run".formatted(name(), action));
  }
}
