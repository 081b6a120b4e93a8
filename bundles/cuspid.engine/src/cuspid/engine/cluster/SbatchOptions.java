package cuspid.engine.cluster;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.NameSuggestions;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.plan.PlannedTask;
import java.util.ArrayList;
import java.util.List;

/** The user's options for sbatch. If an option is repeated, sbatch uses the last. */
public final class SbatchOptions {
  /** These would prevent Cuspid from finding its jobs, or start a shard more than once. */
  private static final String RESERVED_OPTIONS =
      "--(array|dependency|job-name|output|wrap|wait|clusters?|test-only)(=.*)?|-[adJoWM].*";

  /** An empty step applies to all jobs. */
  private record StepOption(String step, List<String> arguments) {}

  private final List<StepOption> options = new ArrayList<>();

  /** Takes options for all jobs, and NODE=OPTIONS for the jobs that run that node. */
  public SbatchOptions(List<String> globalOptions, List<String> nodeOptions, ExecutionPlan plan) {
    globalOptions.forEach(
        optionText -> options.add(new StepOption("", splitArguments(optionText))));
    List<String> steps = plan.tasks().stream().map(PlannedTask::step).distinct().toList();
    for (String optionText : nodeOptions) {
      int separatorIndex = optionText.indexOf("=-");
      if (separatorIndex < 0) {
        throw new CuspidException("--sbatch-for takes NODE=OPTION, not " + optionText);
      }
      String step = optionText.substring(0, separatorIndex);
      if (!steps.contains(step)) {
        throw new CuspidException(
            "the experiment has no node "
                + step
                + ". "
                + NameSuggestions.suggestOrList(step, steps));
      }
      options.add(new StepOption(step, splitArguments(optionText.substring(separatorIndex + 1))));
    }
  }

  List<String> getArguments(List<String> steps) {
    return options.stream()
        .filter(option -> option.step.isEmpty() || steps.contains(option.step))
        .flatMap(option -> option.arguments.stream())
        .toList();
  }

  /** Splits one or more options, as in "-p gpu --comment=two words". No shell is involved. */
  private static List<String> splitArguments(String optionText) {
    List<String> arguments = new ArrayList<>();
    for (String option : optionText.strip().split("\\s+(?=-)")) {
      List<String> parts = List.of(option.split("\\s+", option.matches("\\S*=.*") ? 1 : 2));
      if (!option.startsWith("-")) {
        throw new CuspidException(
            option + " is not an sbatch option: write it as in --time=2:00:00");
      }
      if (parts.getFirst().matches(RESERVED_OPTIONS)) {
        throw new CuspidException(
            "Cuspid cannot pass "
                + option
                + " to sbatch: Cuspid sets this option itself, or does not support it");
      }
      arguments.addAll(parts);
    }
    return arguments;
  }
}
