package cuspid.engine.run;

import cuspid.api.Input;
import cuspid.api.Output;
import cuspid.api.Progress;
import cuspid.api.Result;
import cuspid.api.internal.AbstractNodeContext;
import cuspid.data.Case;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.policy.InvocationPolicy;
import cuspid.engine.run.InvocationStatus.InvocationState;
import cuspid.engine.store.CacheEntry;
import cuspid.engine.store.ContentHashes;
import cuspid.engine.store.OutputDirectory.FileOwner;
import cuspid.engine.store.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The context of one invocation of a node in a run. It also measures the invocation's time. */
final class NodeInvocation extends AbstractNodeContext implements Progress {
  private final RunState run;
  private final TaskState state;
  private final String caseId;
  private final int threadCount;
  private final PortValueLoader valueLoader;
  private final InvocationPolicy policy;
  private final Map<String, List<double[]>> curves = new LinkedHashMap<>();

  /** A per-case node gets the same object each time it reads a wire, with its own edits. */
  private final Map<UpstreamOutput, Object> loadedInputs = new HashMap<>();

  private String key = "";
  private CacheKeyInputs keyInputs = CacheKeyInputs.NONE;
  private long startNanos;
  private long untimedNanos;
  private double seconds;
  private String experimentYaml = "";

  NodeInvocation(
      RunState run, TaskState state, String caseId, int threadCount, PortValueLoader valueLoader) {
    super(state.getTask().name(), state.getTask().type().spec(), state.getSharedResources());
    this.run = run;
    this.state = state;
    this.caseId = caseId;
    this.threadCount = threadCount;
    this.valueLoader = valueLoader;
    policy =
        new InvocationPolicy(
            new InvocationRunView(run, valueLoader, caseId), state.getTask(), caseId);
  }

  TaskState getTaskState() {
    return state;
  }

  InvocationPolicy getPolicy() {
    return policy;
  }

  String getCaseId() {
    return caseId;
  }

  /** Sets the cache key, once all inputs are known to be available. */
  void setKey(String cacheKey, CacheKeyInputs inputs) {
    key = cacheKey;
    keyInputs = inputs;
  }

  CacheKeyInputs getKeyInputs() {
    return keyInputs;
  }

  /** Returns the key of the cache entry. A source reads only the outputs that are wired. */
  String getEntryKey() {
    return state.isSource()
        ? ContentHashes.of(List.of(key, state.getWiredOutputs().toString()))
        : key;
  }

  FileOwner getFileOwner() {
    return state.createFileOwner(caseId, key);
  }

  Path getWorkPath() {
    return run.getOutputDirectory()
        .resolveInternal("work")
        .resolve(key.isEmpty() ? "unkeyed" : key);
  }

  synchronized void startTimer() {
    startNanos = System.nanoTime();
  }

  synchronized void stopTimer() {
    // Rounded here, so that the run record and the reports contain the same number.
    double elapsed =
        Math.round(Math.max(0, System.nanoTime() - startNanos - untimedNanos) / 1e5) / 1e4;
    seconds = run.getRecordedRun().findSeconds(name(), caseId).orElse(elapsed);
  }

  /** Commits the invocation's files to the output directory, and returns its outcome. */
  synchronized InvocationOutcome createOutcome(
      InvocationState status,
      String failure,
      Map<String, String> outputHashes,
      List<String> blobHashes)
      throws IOException {
    var remarks =
        new CacheEntry.InvocationMetadata(
            getNotes(), getWithheldReasons(), getFailedCases(), curves, experimentYaml);
    Map<String, String> fileHashes = run.getOutputDirectory().commitInvocation(getFileOwner());
    var entry = new CacheEntry(outputHashes, blobHashes, fileHashes, seconds, remarks);
    return new InvocationOutcome(state.getTask(), caseId, key, status, failure, entry, keyInputs);
  }

  InvocationOutcome createCachedOutcome(CacheEntry entry) {
    return new InvocationOutcome(
        state.getTask(), caseId, key, InvocationState.CACHED, "", entry, keyInputs);
  }

  @Override
  public Progress progress() {
    return this;
  }

  @Override
  public int threads() {
    return threadCount;
  }

  @Override
  public boolean isOutputRequired(Output<?> port) {
    return !state.isSource() || state.getWiredOutputs().contains(port.name());
  }

  @Override
  public Path write(String path, Content content) throws IOException {
    try {
      return run.getOutputDirectory().writeFile(getFileOwner(), path, content, this::note);
    } catch (StorageException e) {
      run.getWorkerPool().abortRun(e);
      throw e;
    }
  }

  @Override
  public Path getWorkDirectory() throws IOException {
    return Files.createDirectories(getWorkPath()).toAbsolutePath();
  }

  @Override
  public Case subject() {
    return Objects.requireNonNull(state.getCases().get(caseId));
  }

  @Override
  public List<Case> getUpstreamCases() {
    return policy.getUpstreamCases();
  }

  @Override
  public List<Case> cases() {
    return List.copyOf(state.getCases().values());
  }

  @Override
  public <T> List<Result<T>> results(Input<T> port) {
    return state.getTask().getUpstreamOutputs(port.name()).stream()
        .filter(feed -> !caseId.isEmpty() || feed.task().isGatherNode())
        .map(feed -> createGuardedResult(feed, port, caseId))
        .toList();
  }

  @Override
  public <T> List<Result<T>> results(Input<T> port, Case subject) {
    return state.getTask().getUpstreamOutputs(port.name()).stream()
        .map(feed -> createGuardedResult(feed, port, subject.id()))
        .toList();
  }

  @Override
  public synchronized String experiment() {
    experimentYaml = run.getRecordedRun().findExperimentYaml(name()).orElse(run.getShareableYaml());
    return experimentYaml;
  }

  @Override
  public void step(long done, long total, String activity) {
    checkCancelled();
    run.publishEvent(new RunEvent.ProgressReported(name(), caseId, done, total, activity));
  }

  @Override
  public void plot(String curve, double x, double y) {
    checkCancelled();
    synchronized (this) {
      curves.computeIfAbsent(curve, _ -> new ArrayList<>()).add(new double[] {x, y});
    }
    run.publishEvent(new RunEvent.PointPlotted(name(), curve, x, y));
  }

  @Override
  public void checkCancelled() {
    run.checkCancelled();
  }

  @Override
  protected boolean hasFailedUpstream(Case subject) {
    return state.getTask().getUpstreamOutputs().stream()
        .anyMatch(feed -> createResult(feed, Object.class, subject.id()).hasNodeFailed());
  }

  /** Loading a network or an input does not count towards an algorithm's time per case. */
  @Override
  protected <T> T runUntimed(Supplier<T> operation) {
    long beforeNanos = System.nanoTime();
    T result = operation.get();
    if (!caseId.isEmpty()) {
      synchronized (this) {
        untimedNanos += System.nanoTime() - beforeNanos;
      }
    }
    return result;
  }

  private <T> Result<T> createGuardedResult(
      UpstreamOutput feed, Input<T> port, String resultCaseId) {
    return policy.guardInput(
        createResult(feed, port.type(), resultCaseId), port, feed, resultCaseId);
  }

  private <T> LazyPortResult<T> createResult(
      UpstreamOutput feed, Class<T> type, String resultCaseId) {
    return new LazyPortResult<>(run, this::loadInput, feed, type, resultCaseId);
  }

  private Object loadInput(InvocationOutcome outcome, UpstreamOutput feed) throws IOException {
    if (state.getTask().isGatherNode() && !feed.task().isGatherNode()) {
      // Retaining these would hold the whole cohort in memory.
      return valueLoader.loadValue(outcome, feed);
    }
    synchronized (loadedInputs) {
      Object value = loadedInputs.get(feed);
      if (value == null) {
        value = valueLoader.loadValue(outcome, feed);
        loadedInputs.put(feed, value);
      }
      return value;
    }
  }
}
