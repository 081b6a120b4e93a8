package cuspid.testkit;

import cuspid.api.Input;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.internal.AbstractNodeContext;
import cuspid.data.Case;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The context of one invocation in a {@link Trial}. */
final class TrialContext extends AbstractNodeContext {
  private final TrialEnvironment environment;
  private final Case subject;

  TrialContext(TrialEnvironment environment, Case subject) {
    super(environment.getSpec().id(), environment.getSpec(), environment.getSharedResources());
    this.environment = environment;
    this.subject = subject;
  }

  <T> T requireOutput(Output<T> port) {
    Object value = getOutputs().get(port.name());
    if (value == null) {
      throw new AssertionError(
          "Output port '%s' has no value; notes: %s".formatted(port.name(), getMessages()));
    }
    return port.type().cast(value);
  }

  /** Returns the notes, followed by the reasons for withheld outputs. */
  List<String> getMessages() {
    return Stream.concat(getNotes().stream(), getWithheldReasons().values().stream()).toList();
  }

  @Override
  public Case subject() {
    return subject;
  }

  @Override
  public List<Case> cases() {
    return environment.getCases();
  }

  @Override
  public <T> List<Result<T>> results(Input<T> port) {
    return environment.getResults(port);
  }

  @Override
  public <T> List<Result<T>> results(Input<T> port, Case inputCase) {
    return environment.getResults(port, inputCase);
  }

  @Override
  public String experiment() {
    return "";
  }

  @Override
  public int threads() {
    return 1;
  }

  @Override
  public Path write(String path, Content content) throws IOException {
    Path file = environment.getOutputDirectory().resolve(path);
    Files.createDirectories(file.toAbsolutePath().getParent());
    try (var out = Files.newOutputStream(file)) {
      content.writeTo(out);
    }
    return file;
  }

  @Override
  public Path getWorkDirectory() throws IOException {
    return Files.createDirectories(environment.getOutputDirectory().resolve(".work"));
  }

  @Override
  protected boolean hasFailedUpstream(Case inputCase) {
    return environment.getSpec().inputs().stream()
        .flatMap(port -> results(port, inputCase).stream())
        .anyMatch(result -> result.failure().isPresent() && !result.absent());
  }

  @Override
  protected void reportContractViolation(String message) {
    throw new AssertionError(message);
  }
}
