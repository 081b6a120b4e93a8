package cuspid.model;

import cuspid.data.CuspidException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.eclipse.emf.common.util.ECollections;
import org.eclipse.emf.ecore.util.EcoreUtil;

/** Queries and modifications of an experiment that keep its wires consistent. */
public final class ExperimentEdits {
  private ExperimentEdits() {}

  /**
   * The output at which a wire starts.
   *
   * @param output empty for the step's first output
   */
  public record WireSource(Step step, String output) {
    private String formatWithName(String name) {
      return output.isEmpty() ? name : name + "." + output;
    }
  }

  public static Optional<Step> findStep(Experiment experiment, String name) {
    return experiment.getSteps().stream().filter(step -> step.getName().equals(name)).findFirst();
  }

  /** As {@link #findStep}, but throws a user-facing error if there is no such step. */
  public static Step requireStep(Experiment experiment, String name) {
    return findStep(experiment, name)
        .orElseThrow(() ->
            new CuspidException(
                "the experiment has no node "
                    + name
                    + "; it has "
                    + experiment.getSteps().stream()
                        .map(Step::getName)
                        .collect(Collectors.joining(", "))));
  }

  /** Resolves NODE or NODE.OUTPUT. A node's name may contain dots. */
  public static Optional<WireSource> resolveSource(Experiment experiment, String text) {
    int dotIndex = text.lastIndexOf('.');
    return findStep(experiment, text)
        .map(step -> new WireSource(step, ""))
        .or(() ->
            dotIndex < 0
                ? Optional.empty()
                : findStep(experiment, text.substring(0, dotIndex))
                    .map(step -> new WireSource(step, text.substring(dotIndex + 1))));
  }

  /** Finds a top-level key other than {@code nodes}. */
  public static Optional<Assignment> findField(Experiment experiment, String name) {
    return findByName(experiment.getFields(), name);
  }

  public static Optional<Assignment> findAssignment(Step step, String setting) {
    return findByName(getAssignments(step), setting);
  }

  private static Optional<Assignment> findByName(List<Assignment> assignments, String name) {
    return assignments.stream().filter(assignment -> assignment.getName().equals(name)).findFirst();
  }

  public static List<Wire> getWires(Step step) {
    return getEntries(step, Wire.class);
  }

  public static List<Assignment> getAssignments(Step step) {
    return getEntries(step, Assignment.class);
  }

  /** Sets a setting, preserves its comments, and removes any wire to a port of that name. */
  public static Assignment setSetting(Step step, String setting, Value value) {
    step.getEntries().removeIf(entry -> entry instanceof Wire && entry.getName().equals(setting));
    Assignment assignment =
        findAssignment(step, setting).orElseGet(ExperimentFactory.eINSTANCE::createAssignment);
    if (assignment.eContainer() == null) {
      assignment.setName(setting);
      step.getEntries().add(assignment);
    }
    assignment.setValue(value);
    return assignment;
  }

  /** Assigns a command-line value, whose relative paths start at the working directory. */
  public static void overrideSetting(Step step, String setting, Value value) {
    if (setting.equals("use") && value instanceof Value.ScalarValue id) {
      step.setUse(id.text());
    } else {
      setSetting(step, setting, value).setTyped(true);
    }
  }

  /** Returns the wire of a port, after adding an empty one if there is none. */
  public static Wire getOrAddWire(Step step, String port) {
    for (Wire wire : getWires(step)) {
      if (wire.getName().equals(port)) {
        return wire;
      }
    }
    Wire wire = ExperimentFactory.eINSTANCE.createWire();
    wire.setName(port);
    step.getEntries().add(wire);
    return wire;
  }

  /** Returns {@code preferredName}, with a numeric suffix if a step of either graph has it. */
  public static String findUnusedName(String preferredName, Experiment first, Experiment second) {
    String name = preferredName;
    for (int suffix = 2; hasStep(first, name) || hasStep(second, name); suffix++) {
      name = preferredName + "-" + suffix;
    }
    return name;
  }

  public static void renameStep(Experiment experiment, Step step, String name) {
    redirectWires(experiment, step, source -> List.of(source.formatWithName(name)));
    step.setName(name);
  }

  /**
   * Replaces a step with one copy per name, all wired to its consumers. An empty list removes the
   * step. Another step that has one of the names is renamed.
   */
  public static List<Step> replaceWithCopies(Experiment experiment, Step step, List<String> names) {
    for (Step other : experiment.getSteps()) {
      String unusedName = other.getName();
      while (names.contains(unusedName)
          || !unusedName.equals(other.getName()) && hasStep(experiment, unusedName)) {
        unusedName += "_";
      }
      renameStep(experiment, other, unusedName);
    }
    redirectWires(experiment, step, source -> names.stream().map(source::formatWithName).toList());
    List<Step> copies = names.stream().map(name -> copyStep(step, name)).toList();
    experiment.getSteps().addAll(experiment.getSteps().indexOf(step), copies);
    experiment.getSteps().remove(step);
    return copies;
  }

  private static boolean hasStep(Experiment experiment, String name) {
    return findStep(experiment, name).isPresent();
  }

  private static Step copyStep(Step step, String name) {
    Step copy = EcoreUtil.copy(step);
    copy.setName(name);
    return copy;
  }

  private static void redirectWires(
      Experiment experiment, Step sourceStep, Function<WireSource, List<String>> replacement) {
    for (Step step : experiment.getSteps()) {
      for (Wire wire : getWires(step)) {
        List<String> sources =
            wire.getSources().stream()
                .flatMap(text ->
                    resolveSource(experiment, text)
                        .filter(source -> source.step().equals(sourceStep))
                        .map(replacement)
                        .orElse(List.of(text))
                        .stream())
                .toList();
        ECollections.setEList(wire.getSources(), sources);
        if (sources.isEmpty()) {
          step.getEntries().remove(wire);
        }
      }
    }
  }

  private static <E extends Entry> List<E> getEntries(Step step, Class<E> entryType) {
    return step.getEntries().stream().filter(entryType::isInstance).map(entryType::cast).toList();
  }
}
