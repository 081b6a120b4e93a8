package cuspid.engine.catalogue;

import cuspid.model.ExperimentFile;
import java.nio.file.Path;
import java.util.function.Supplier;

/** A built-in experiment. */
public record ExperimentTemplate(String name, String summary, Supplier<String> yaml) {
  /** Returns a new copy, whose relative paths start at the working directory. */
  public ExperimentFile openExperiment() {
    return ExperimentFile.parseYaml(name, yaml.get(), Path.of(""));
  }
}
