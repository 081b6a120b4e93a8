package cuspid.engine.catalogue;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.SettingSpec.ValueCardinality;
import cuspid.model.Experiment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Step;
import cuspid.model.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A command that only instantiates a template and runs it.
 *
 * @param defaultOutputDirectory empty if {@code --out} is required
 * @param printedFile the output file that the command prints instead of taking {@code --out};
 *     usually empty
 */
public record ShortcutSpec(
    String name,
    String summary,
    String template,
    String defaultOutputDirectory,
    String printedFile,
    List<ShortcutParameter> parameters) {

  /**
   * A positional argument or an option, and the settings that receive its values.
   *
   * @param option such as {@code --jaw}; empty for a positional argument
   * @param label of its value; empty for a flag. Several words take as many values, assigned to the
   *     targets in turn
   * @param targets each NODE.SETTING. A list setting takes all values, any other the first
   * @param copyTarget a NODE.SETTING, or empty. The node is copied for each value that no target
   *     takes
   * @param named whether values are NAME=VALUE, where NAME names the copy
   * @param template replaces the shortcut's template when this parameter is present; usually empty
   */
  public record ShortcutParameter(
      String option,
      String label,
      String help,
      boolean repeatable,
      boolean required,
      List<String> targets,
      String copyTarget,
      boolean named,
      String template,
      OptionConstraints constraints) {
    /** Returns the number of values per occurrence. */
    public int getArity() {
      return label.split(" ", -1).length;
    }
  }

  /**
   * An option's effect on the template, and its constraints on other options.
   *
   * @param enabledNodes removed unless the option is present. At least one such option is required
   * @param requiredOptions must be present with it
   * @param excludedOptions must not be present with it
   */
  public record OptionConstraints(
      List<String> enabledNodes, List<String> requiredOptions, List<String> excludedOptions) {
    public static final OptionConstraints NONE =
        new OptionConstraints(List.of(), List.of(), List.of());
  }

  /** Returns the template with the user's values applied for each parameter. */
  public ExperimentFile instantiateTemplate(
      ExtensionCatalogue catalogue, Map<ShortcutParameter, List<String>> arguments) {
    validateConstraints(arguments);
    String templateName =
        parameters.stream()
            .filter(parameter ->
                !parameter.template().isEmpty() && !getValues(parameter, arguments).isEmpty())
            .map(ShortcutParameter::template)
            .findFirst()
            .orElse(template);
    ExperimentFile file = openTemplate(catalogue, templateName);
    Experiment experiment = file.getExperiment();
    // Copying renames nodes, so all targets are resolved before the first copy.
    List<Runnable> copyActions = new ArrayList<>();
    for (ShortcutParameter parameter : parameters) {
      List<String> values = getValues(parameter, arguments);
      for (String target : values.isEmpty() ? List.<String>of() : parameter.targets()) {
        SettingTarget setting = SettingTarget.resolve(file, catalogue, target);
        boolean isList =
            setting
                .findSpec(catalogue)
                .filter(s -> s.cardinality() == ValueCardinality.LIST)
                .isPresent();
        List<Value> scalars = values.stream().map(Value::of).toList();
        Value scalarValue = scalars.get(parameter.targets().indexOf(target) % parameter.getArity());
        setting.assignValue(
            isList && parameter.getArity() == 1 ? new Value.SequenceValue(scalars) : scalarValue);
      }
      if (!parameter.copyTarget().isEmpty()) {
        List<String> copyValues =
            values.stream().skip(parameter.targets().isEmpty() ? 0 : 1).toList();
        ExperimentEdits.findStep(experiment, getNodeName(parameter.copyTarget()))
            .ifPresent(
                step -> copyActions.add(() -> copyStep(experiment, step, parameter, copyValues)));
      }
    }
    parameters.stream()
        .filter(parameter -> getValues(parameter, arguments).isEmpty())
        .flatMap(parameter -> parameter.constraints().enabledNodes().stream())
        .flatMap(node -> ExperimentEdits.findStep(experiment, node).stream())
        .forEach(step -> ExperimentEdits.replaceWithCopies(experiment, step, List.of()));
    copyActions.forEach(Runnable::run);
    return file;
  }

  private void validateConstraints(Map<ShortcutParameter, List<String>> arguments) {
    List<ShortcutParameter> presentParameters =
        parameters.stream()
            .filter(parameter -> !getValues(parameter, arguments).isEmpty())
            .toList();
    List<String> options = presentParameters.stream().map(ShortcutParameter::option).toList();
    boolean hasTemplateChoice =
        parameters.stream().anyMatch(parameter -> parameter.template().equals(template));
    List<String> modeOptions =
        parameters.stream()
            .filter(parameter ->
                !parameter.constraints().enabledNodes().isEmpty()
                    || hasTemplateChoice && !parameter.template().isEmpty())
            .map(ShortcutParameter::option)
            .toList();
    if (!modeOptions.isEmpty() && modeOptions.stream().noneMatch(options::contains)) {
      throw new CuspidException(name + " needs " + String.join(" or ", modeOptions));
    }
    for (ShortcutParameter parameter : presentParameters) {
      if (parameter.getArity() > 1
          && getValues(parameter, arguments).size() != parameter.getArity()) {
        throw new CuspidException(parameter.option() + " takes " + parameter.label() + ", once");
      }
      for (String otherOption : parameter.constraints().requiredOptions()) {
        if (!options.contains(otherOption)) {
          throw new CuspidException(parameter.option() + " needs " + otherOption);
        }
      }
      for (String otherOption : parameter.constraints().excludedOptions()) {
        if (options.contains(otherOption)) {
          throw new CuspidException(parameter.option() + " cannot be given with " + otherOption);
        }
      }
    }
  }

  /** Returns the parameter's own help, or else that of its first target setting. */
  public String getHelp(ExtensionCatalogue catalogue, ShortcutParameter parameter) {
    if (!parameter.help().isEmpty() || parameter.targets().isEmpty()) {
      return parameter.help();
    }
    String name = parameter.template().isEmpty() ? template : parameter.template();
    return findSetting(catalogue, openTemplate(catalogue, name), parameter.targets().getFirst())
        .map(SettingSpec::formatHelp)
        .orElse("");
  }

  private static void copyStep(
      Experiment experiment, Step step, ShortcutParameter parameter, List<String> values) {
    List<String> names = new ArrayList<>();
    List<String> settings = new ArrayList<>();
    for (String value : values) {
      int separatorIndex = parameter.named() ? value.indexOf('=') : -1;
      if (parameter.named() && (separatorIndex < 1 || separatorIndex == value.length() - 1)) {
        throw new CuspidException(
            parameter.option() + " takes " + parameter.label() + ", not " + value);
      }
      int number = names.size() + (parameter.targets().isEmpty() ? 1 : 2);
      String name =
          parameter.named() ? value.substring(0, separatorIndex) : step.getName() + "-" + number;
      if (names.contains(name)) {
        throw new CuspidException(parameter.option() + " names " + name + " twice");
      }
      names.add(name);
      settings.add(value.substring(separatorIndex + 1));
    }
    List<Step> copies = ExperimentEdits.replaceWithCopies(experiment, step, names);
    for (int i = 0; i < copies.size(); i++) {
      ExperimentEdits.overrideSetting(
          copies.get(i), getSettingName(parameter.copyTarget()), Value.of(settings.get(i)));
    }
  }

  private ExperimentFile openTemplate(ExtensionCatalogue catalogue, String templateName) {
    return catalogue
        .findTemplate(templateName)
        .orElseThrow(
            () -> new CuspidException(name + " requires the missing template " + templateName))
        .openExperiment();
  }

  /** Empty if the node is not installed, so that the command's help is still available. */
  private static Optional<SettingSpec> findSetting(
      ExtensionCatalogue catalogue, ExperimentFile file, String target) {
    try {
      return SettingTarget.resolve(file, catalogue, target).findSpec(catalogue);
    } catch (CuspidException _) {
      return Optional.empty();
    }
  }

  private static List<String> getValues(
      ShortcutParameter parameter, Map<ShortcutParameter, List<String>> arguments) {
    return arguments.getOrDefault(parameter, List.of());
  }

  private static String getNodeName(String target) {
    return target.substring(0, target.lastIndexOf('.'));
  }

  private static String getSettingName(String target) {
    return target.substring(target.lastIndexOf('.') + 1);
  }
}
