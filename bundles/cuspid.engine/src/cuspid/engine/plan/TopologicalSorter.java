package cuspid.engine.plan;

import cuspid.model.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Orders steps by depth-first search, and reports cycles of wires. */
final class TopologicalSorter {
  private final Map<Step, ValidatedStep> steps;
  private final ErrorCollector errors;
  private final Set<Step> visitedSteps = new HashSet<>();
  private final List<ValidatedStep> path = new ArrayList<>();
  private final List<ValidatedStep> sortedSteps = new ArrayList<>();

  private TopologicalSorter(Map<Step, ValidatedStep> steps, ErrorCollector errors) {
    this.steps = steps;
    this.errors = errors;
  }

  /** Returns the steps in file order, except that each follows its upstream steps. */
  static List<ValidatedStep> sortSteps(Map<Step, ValidatedStep> steps, ErrorCollector errors) {
    var sorter = new TopologicalSorter(steps, errors);
    steps.keySet().forEach(sorter::visitStep);
    return sorter.sortedSteps;
  }

  private void visitStep(Step step) {
    ValidatedStep current = steps.get(step);
    int pathIndex = path.stream().map(ValidatedStep::step).toList().indexOf(step);
    if (current != null && pathIndex >= 0) {
      String cycle =
          path.subList(pathIndex, path.size()).stream()
              .map(ValidatedStep::runName)
              .collect(Collectors.joining(" needs ", "", " needs " + current.runName()));
      errors.reportError(step, "the wires form a cycle: " + cycle, "Remove one of these wires.");
    } else if (current != null && visitedSteps.add(step)) {
      path.add(current);
      current.links().values().forEach(links -> links.forEach(link -> visitStep(link.step())));
      path.removeLast();
      sortedSteps.add(current);
    }
  }
}
