package cuspid.ui;

import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.edit.SubgraphExpansion;
import cuspid.engine.run.RunResults;
import cuspid.model.ExperimentFile;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Displays one type of value. Viewers are contributed to {@code cuspid.ui.viewers} and instantiated
 * by dependency injection: the constructor may take the parent {@code Composite} and the {@link
 * Session}.
 */
public interface Viewer {
  /**
   * Prepares an output for display, off the UI thread. An exception is shown to the user.
   *
   * @return the action that completes the display on the UI thread
   */
  Runnable load(Shown shown);

  /**
   * An output of a node.
   *
   * @param caseId the selected case; the value of a gather node does not depend on it
   * @param experiment a copy of the open experiment, in which the node and its upstream nodes are
   *     unchanged since the run
   */
  record Shown(
      ExperimentFile experiment,
      RunResults results,
      RunResults.TaskRecord part,
      String port,
      String caseId,
      Object value) {
    public ExperimentGraph graph() {
      return ExperimentGraph.of(experiment.getExperiment(), results.catalogue());
    }

    /**
     * Returns the node's outputs of {@code type} whose port names pass {@code portFilter}, loaded
     * lazily.
     */
    public <T> Stream<T> outputs(Class<T> type, Predicate<String> portFilter) {
      return loadValues(part, type, portFilter);
    }

    /** Returns the node's inputs of {@code type}, such as the scan that it processed. */
    public <T> Stream<T> inputs(Class<T> type) {
      return new SubgraphExpansion(experiment.getExperiment(), results.catalogue())
          .getLeafLinks().stream()
              .filter(link -> link.target().step().equals(part.step()))
              .flatMap(link ->
                  results.getTasksOfStep(link.source().step()).stream()
                      .filter(upstream -> part.upstreamNames().contains(upstream.name()))
                      .flatMap(
                          upstream -> loadValues(upstream, type, link.source().name()::equals)));
    }

    private <T> Stream<T> loadValues(
        RunResults.TaskRecord nodeResults, Class<T> type, Predicate<String> portFilter) {
      return results.getOutputPorts(nodeResults).stream()
          .filter(output -> output.type() == type && portFilter.test(output.name()))
          .flatMap(output -> results.findValue(nodeResults, output.name(), caseId).stream())
          .map(type::cast);
    }
  }

  /** The files that a node wrote, presented as an additional output. */
  record Written(List<Path> files) {}
}
