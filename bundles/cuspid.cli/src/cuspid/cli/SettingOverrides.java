package cuspid.cli;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExperimentTemplate;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NameSuggestions;
import cuspid.engine.catalogue.SettingTarget;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.model.ExperimentFile;
import cuspid.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --set} option, and the resolution of an experiment name to a plan. */
final class SettingOverrides {
  @Option(
      names = "--set",
      paramLabel = "NODE.SETTING=VALUE",
      description = "Override a setting. The value may be [A, B] or {sweep: [A, B]}")
  private List<String> assignments = new ArrayList<>();

  /** Opens the file {@code name} if it exists, and otherwise the template with that name. */
  static ExperimentFile openExperiment(String name, ExtensionCatalogue catalogue)
      throws IOException {
    if (Files.isRegularFile(Path.of(name))) {
      return ExperimentFile.readFile(Path.of(name));
    }
    return requireTemplate(name, catalogue, name + " is neither a file nor a template")
        .openExperiment();
  }

  static ExperimentTemplate requireTemplate(
      String name, ExtensionCatalogue catalogue, String errorMessage) {
    List<String> names = catalogue.getTemplates().stream().map(ExperimentTemplate::name).toList();
    return catalogue
        .findTemplate(name)
        .orElseThrow(() ->
            new CuspidException(errorMessage + ". " + NameSuggestions.suggestOrList(name, names)));
  }

  ExecutionPlan createPlan(ExperimentFile file, ExtensionCatalogue catalogue) {
    applyTo(file, catalogue);
    return ExecutionPlan.of(file, catalogue);
  }

  void applyTo(ExperimentFile file, ExtensionCatalogue catalogue) {
    for (String assignment : assignments) {
      int separatorIndex = assignment.indexOf('=');
      if (separatorIndex < 0) {
        throw new CuspidException("--set takes NODE.SETTING=VALUE, not " + assignment);
      }
      Value value = Value.parseUserInput(assignment.substring(separatorIndex + 1));
      SettingTarget.resolve(file, catalogue, assignment.substring(0, separatorIndex))
          .assignValue(value);
    }
  }
}
