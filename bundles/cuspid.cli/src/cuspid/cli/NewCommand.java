package cuspid.cli;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExperimentTemplate;
import cuspid.io.AtomicFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** {@code cuspid new}. */
final class NewCommand implements Callable<Integer> {
  private final CommandContext context;

  @Parameters(
      arity = "0..1",
      paramLabel = "TEMPLATE",
      description = "Template name; omit it to list the templates")
  private @Nullable String templateName;

  @Parameters(arity = "0..1", paramLabel = "FILE", description = "Experiment file to create")
  private @Nullable Path file;

  NewCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() throws IOException {
    if (templateName == null) {
      List<ExperimentTemplate> templates = context.catalogue().getTemplates();
      context.printColumns(
          "", templates.stream().map(t -> List.of(t.name(), t.summary())).toList());
      return CommandContext.EXIT_SUCCESS;
    }
    ExperimentTemplate template =
        SettingOverrides.requireTemplate(
            templateName, context.catalogue(), "unknown template " + templateName);
    if (file == null) {
      throw new CuspidException("FILE is required, as in: cuspid new " + templateName + " my.yaml");
    }
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new CuspidException(file + " already exists: choose another name");
    }
    AtomicFiles.writeAtomically(
        file, out -> out.write(template.yaml().get().getBytes(StandardCharsets.UTF_8)));
    context.out().println("Wrote " + file + ". Edit it, then: cuspid run " + file);
    return CommandContext.EXIT_SUCCESS;
  }
}
