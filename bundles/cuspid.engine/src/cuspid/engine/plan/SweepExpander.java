package cuspid.engine.plan;

import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.Input.Arity;
import cuspid.api.SourceNode;
import cuspid.data.Model;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.plan.SettingParser.ParsedValue;
import cuspid.engine.plan.ValidatedStep.LinkSource;
import cuspid.model.Step;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Expands sweeps. A sweep multiplies its node and all downstream nodes, up to a port that accepts
 * multiple wires. Where two paths from one sweep join, only variants with equal values are paired.
 */
final class SweepExpander {
  static final int MAX_VARIANTS_PER_STEP = 1000;
  static final int MAX_TOTAL_VARIANTS = 10_000;
  private static final int MAX_WIRE_COUNT = 200_000;

  /** A swept setting. */
  private record SweepAxis(String step, String setting) {}

  /** A task, and its value on each upstream sweep axis. */
  private record TaskVariant(PlannedTask task, Map<SweepAxis, String> point) {}

  private final List<ValidatedStep> steps;
  private final Map<Step, List<TaskVariant>> variants = new HashMap<>();
  private final Set<String> usedSubdirectories = new HashSet<>();
  private int wireCount;

  private SweepExpander(List<ValidatedStep> steps) {
    this.steps = steps;
  }

  /** Takes valid steps in topological order. */
  static List<PlannedTask> expandSweeps(List<ValidatedStep> steps, ErrorCollector errors) {
    var expander = new SweepExpander(steps);
    Map<String, PlannedTask> tasks = new LinkedHashMap<>();
    for (ValidatedStep validatedStep : steps) {
      List<Map<SweepAxis, String>> points = expander.getInheritedPoints(validatedStep);
      if (points.size() * validatedStep.countCombinations() > MAX_VARIANTS_PER_STEP) {
        reportVariantLimit(validatedStep.step(), errors);
        break;
      }
      if (tasks.size() + points.size() * validatedStep.countCombinations() > MAX_TOTAL_VARIANTS) {
        errors.reportError(
            validatedStep.step(),
            "there are more than " + MAX_TOTAL_VARIANTS + " variants in all",
            "Sweep fewer values.");
        break;
      }
      List<TaskVariant> stepVariants = new ArrayList<>();
      for (Map<SweepAxis, String> point : points) {
        for (Map<String, ParsedValue> combination : validatedStep.enumerateCombinations()) {
          stepVariants.add(expander.createVariant(validatedStep, point, combination));
          if (expander.wireCount > MAX_WIRE_COUNT) {
            errors.reportError(
                validatedStep.step(),
                "the variants have more than " + MAX_WIRE_COUNT + " wires in all",
                "Sweep fewer values.");
            return List.of();
          }
        }
      }
      expander.variants.put(validatedStep.step(), stepVariants);
      for (TaskVariant variant : stepVariants) {
        if (tasks.put(variant.task().name(), variant.task()) != null) {
          errors.reportError(
              validatedStep.step(), "duplicate node name " + variant.task(), "Rename one.");
        }
      }
    }
    return List.copyOf(tasks.values());
  }

  static boolean acceptsMultipleWires(Input<?> port) {
    return port.arity() == Arity.MANY || port.arity() == Arity.ANY;
  }

  static void reportVariantLimit(Step step, ErrorCollector errors) {
    errors.reportError(
        step,
        "its sweeps make more than " + MAX_VARIANTS_PER_STEP + " variants",
        "Sweep fewer values.");
  }

  /**
   * Returns the sweep points that reach a step through single-wire ports; truncated past the limit.
   */
  private List<Map<SweepAxis, String>> getInheritedPoints(ValidatedStep validatedStep) {
    List<Map<SweepAxis, String>> points = List.of(Map.of());
    for (Input<?> port : validatedStep.type().inputs()) {
      List<LinkSource> links = validatedStep.links().get(port.name());
      if (links != null && !acceptsMultipleWires(port) && points.size() <= MAX_VARIANTS_PER_STEP) {
        points =
            points.stream()
                .flatMap(point ->
                    findCompatibleVariants(links.getFirst(), point).stream()
                        .map(variant -> mergePoints(point, variant.point())))
                .limit(MAX_VARIANTS_PER_STEP + 1L)
                .toList();
      }
    }
    return points;
  }

  private TaskVariant createVariant(
      ValidatedStep validatedStep,
      Map<SweepAxis, String> inheritedPoint,
      Map<String, ParsedValue> combination) {
    String step = validatedStep.runName();
    Map<SweepAxis, String> point = new LinkedHashMap<>(inheritedPoint);
    Map<String, String> settingTexts = new LinkedHashMap<>();
    combination.forEach((setting, parsed) -> {
      settingTexts.put(setting, parsed.sourceText());
      if (validatedStep.sweptSettings().contains(setting)) {
        point.put(new SweepAxis(step, setting), getValueLabel(validatedStep, setting, parsed));
      }
    });
    Map<String, List<UpstreamOutput>> inputs = new LinkedHashMap<>();
    int phase = 0;
    for (var port : validatedStep.links().entrySet()) {
      List<UpstreamOutput> upstreamOutputs = new ArrayList<>();
      for (LinkSource link : port.getValue()) {
        for (TaskVariant upstream : findCompatibleVariants(link, point)) {
          upstreamOutputs.add(new UpstreamOutput(upstream.task(), link.output()));
          // Within a phase, the per-case nodes run first and the gathering nodes follow.
          boolean startsNewPhase =
              upstream.task().isGatherNode()
                  && !(validatedStep.type().node() instanceof GatherNode);
          phase = Math.max(phase, upstream.task().phase() + (startsNewPhase ? 1 : 0));
        }
      }
      wireCount += upstreamOutputs.size();
      inputs.put(port.getKey(), List.copyOf(upstreamOutputs));
    }
    String name = step + formatSuffix(point);
    boolean isOnlyInstance =
        point.isEmpty()
            && steps.stream()
                    .filter(other -> other.type().getId().equals(validatedStep.type().getId()))
                    .count()
                == 1;
    String subdirectory = isOnlyInstance ? "" : allocateSubdirectory(name);
    return new TaskVariant(
        new PlannedTask(
            name,
            step,
            validatedStep.path(),
            validatedStep.type(),
            ValidatedStep.toValues(combination),
            settingTexts,
            inputs,
            subdirectory,
            phase),
        point);
  }

  /** A variant's name appears in results, so a path to cases or with directories is numbered. */
  private static String getValueLabel(ValidatedStep step, String setting, ParsedValue parsed) {
    Class<?> type = step.type().findSetting(setting).orElseThrow().type();
    boolean isPath =
        (type == Path.class || type == Model.class)
                && parsed.sourceText().matches("(?s).*[^.][/\\\\].+|/.+")
            || type == Path.class && step.type().node() instanceof SourceNode;
    return isPath && !parsed.sourceText().isEmpty()
        ? "path" + (step.settingValues().getOrDefault(setting, List.of()).indexOf(parsed) + 1)
        : parsed.sourceText();
  }

  private List<TaskVariant> findCompatibleVariants(LinkSource link, Map<SweepAxis, String> point) {
    return variants.getOrDefault(link.step(), List.of()).stream()
        .filter(variant ->
            variant.point().entrySet().stream()
                .allMatch(coordinate ->
                    coordinate
                        .getValue()
                        .equals(point.getOrDefault(coordinate.getKey(), coordinate.getValue()))))
        .toList();
  }

  private static Map<SweepAxis, String> mergePoints(
      Map<SweepAxis, String> first, Map<SweepAxis, String> second) {
    Map<SweepAxis, String> merged = new LinkedHashMap<>(first);
    merged.putAll(second);
    return merged;
  }

  private static String formatSuffix(Map<SweepAxis, String> point) {
    return point.isEmpty()
        ? ""
        : point.entrySet().stream()
            .map(coordinate ->
                getAxisLabel(coordinate.getKey(), point.keySet()) + "=" + coordinate.getValue())
            .collect(Collectors.joining(",", "[", "]"));
  }

  private static String getAxisLabel(SweepAxis axis, Set<SweepAxis> axes) {
    boolean unique = axes.stream().filter(a -> a.setting().equals(axis.setting())).count() == 1;
    return unique ? axis.setting() : axis.step() + "." + axis.setting();
  }

  /** Returns a unique subdirectory whose name is valid on every file system. */
  private String allocateSubdirectory(String name) {
    String sanitizedName = name.replaceAll("[^\\p{L}\\p{N}\\[\\]=,+ ._-]|^[. ]|[. ]$", "_");
    String truncatedName =
        sanitizedName
            .codePoints()
            .limit(80)
            .mapToObj(Character::toString)
            .collect(Collectors.joining());
    String subdirectory = truncatedName;
    for (int number = 2; !usedSubdirectories.add(subdirectory.toLowerCase(Locale.ROOT)); number++) {
      subdirectory = truncatedName + "-" + number;
    }
    return subdirectory + "/";
  }
}
