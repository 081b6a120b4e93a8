package cuspid.testkit;

import cuspid.api.CaseNode;
import cuspid.api.Checked;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.Node;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Result;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a node without the engine, and checks it against the ports that it declares: a per-case node
 * on one case, a source on all its cases, or a gathering node on the cases that it is given.
 */
public final class Trial<S extends Record> {
  private final Node<S> node;
  private final S settings;
  private final TrialEnvironment environment;
  private final Map<String, TrialContext> caseContexts = new LinkedHashMap<>();
  private Case subject = Case.of("case");
  private @Nullable TrialContext mainContext;

  private Trial(Node<S> node, S settings) {
    this.node = node;
    this.settings = settings;
    environment = new TrialEnvironment(node.spec());
  }

  public static <S extends Record> Trial<S> of(CaseNode<S> node, S settings) {
    return new Trial<>(node, settings);
  }

  public static <S extends Record> Trial<S> of(SourceNode<S> node, S settings) {
    return new Trial<>(node, settings);
  }

  public static <S extends Record> Trial<S> of(GatherNode<S> node, S settings) {
    return new Trial<>(node, settings);
  }

  /**
   * Adds a wire with {@code value} to {@code port}. Repeat it for a multi-valued port. For a
   * gathering node, the value is the output of another gathering node.
   */
  public <T> Trial<S> with(Input<T> port, T value) {
    environment.addResult(port, null, name -> TrialResult.of(name, value));
    return this;
  }

  /** Gives a gathering node one case's value. Repeat it for each wire of a multi-valued port. */
  public <T> Trial<S> with(Input<T> port, Case inputCase, T value) {
    environment.addResult(port, inputCase, name -> TrialResult.of(name, value));
    return this;
  }

  /** As {@link #with(Input, Case, Object)}, for a case on which the upstream node failed. */
  public <T> Trial<S> withFailure(Input<T> port, Case inputCase, String reason) {
    environment.addResult(port, inputCase, name -> TrialResult.<T>ofFailure(name, reason));
    return this;
  }

  /** As {@link #with(Input, Case, Object)}, with a node name and models of the test's choice. */
  public <T> Trial<S> withResult(Input<T> port, Case inputCase, Result<T> result) {
    environment.addResult(port, inputCase, _ -> result);
    return this;
  }

  /** Sets the case of a per-case node. The default has the id {@code case}. */
  public Trial<S> on(Case inputCase) {
    subject = inputCase;
    return this;
  }

  /** Sets the output directory, which a node that writes files requires. */
  public Trial<S> in(Path outputDirectory) {
    environment.setOutputDirectory(outputDirectory);
    return this;
  }

  /** Throws what the node throws, or an AssertionError if the engine would not have run it. */
  public Trial<S> run() throws IOException {
    List<Problem> problems = Checked.findProblems(node, settings);
    if (!problems.isEmpty()) {
      throw new AssertionError("Invalid settings: " + problems.getFirst().summary());
    }
    environment.checkWireCounts();
    caseContexts.clear();
    var context = new TrialContext(environment, subject);
    mainContext = context;
    try (environment) {
      switch (node) {
        case CaseNode<S> caseNode -> caseNode.run(settings, context);
        case GatherNode<S> gatherNode -> gatherNode.run(settings, context);
        case SourceNode<S> source -> readItems(source.list(settings, context));
      }
    }
    return this;
  }

  /** Returns an output of a per-case or gathering node. */
  public <T> T get(Output<T> port) {
    return getMainContext().requireOutput(port);
  }

  /** Returns an output of a source for one case. */
  public <T> T get(Output<T> port, String caseId) {
    TrialContext context = caseContexts.get(caseId);
    if (context == null) {
      throw new AssertionError(
          "Case '%s' is not among the source's cases %s".formatted(caseId, caseContexts.keySet()));
    }
    return context.requireOutput(port);
  }

  /** Returns the cases that a source listed, in order. */
  public List<Case> getCases() {
    return caseContexts.values().stream().map(TrialContext::subject).toList();
  }

  /** Returns the reason for each case that a gathering node failed, by case id. */
  public Map<String, String> getFailedCases() {
    return getMainContext().getFailedCases();
  }

  /** Returns the node's notes, and its reasons for withholding outputs. */
  public List<String> notes() {
    return Stream.concat(Stream.ofNullable(mainContext), caseContexts.values().stream())
        .flatMap(context -> context.getMessages().stream())
        .toList();
  }

  private void readItems(List<SourceNode.Item> items) throws IOException {
    if (items.isEmpty()) {
      throw new AssertionError("Source '" + node.spec().id() + "' listed no cases");
    }
    for (SourceNode.Item item : items) {
      String id = item.subject().id();
      var context = new TrialContext(environment, item.subject());
      if (id.isEmpty() || caseContexts.put(id, context) != null) {
        throw new AssertionError("Case id '" + id + "' is empty or not unique");
      }
      item.reader().read(context);
    }
  }

  private TrialContext getMainContext() {
    if (mainContext == null) {
      throw new AssertionError("The trial has no results yet: call run() first");
    }
    return mainContext;
  }
}
