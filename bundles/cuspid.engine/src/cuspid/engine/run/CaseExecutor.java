package cuspid.engine.run;

import cuspid.api.CaseNode;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.Input.Arity;
import cuspid.api.SourceNode;
import cuspid.api.StopRun;
import cuspid.data.Model;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.run.InvocationStatus.InvocationState;
import cuspid.engine.store.CacheEntry;
import cuspid.engine.store.DirectoryOperations;
import cuspid.engine.store.OutputDirectory;
import cuspid.engine.store.ResultCache;
import cuspid.engine.store.StorageException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Executes the tasks of one phase for one case, or one gathering invocation. The case's values are
 * released with it, so memory does not grow with the cohort.
 */
final class CaseExecutor {
  private final RunState run;
  private final int threadCount;
  private final ResultCache cache;
  private final CaseValueLoader valueLoader;

  CaseExecutor(RunState run, int threadCount) {
    this.run = run;
    this.threadCount = threadCount;
    cache = run.openCache();
    valueLoader = new CaseValueLoader(run, cache, threadCount);
  }

  /** Records the outcome of one invocation. Throws only errors that end the whole run. */
  void executeOrLoadCached(TaskState state, String caseId) throws IOException {
    run.checkCancelled();
    NodeInvocation invocation = createInvocation(state, caseId);
    InvocationOutcome outcome;
    Throwable error = null;
    try {
      outcome = resolveOutcome(invocation);
    } catch (StopRun e) {
      throw new StopRun(invocation.name() + ": " + e.getMessage());
    } catch (StorageException e) {
      throw e;
    } catch (Exception | LinkageError | VirtualMachineError | AssertionError e) {
      // Cancellation interrupts threads, which can surface as any exception.
      run.checkCancelled();
      error = e;
      outcome =
          invocation.createOutcome(
              InvocationState.FAILED, ErrorMessages.formatError(e), Map.of(), List.of());
    }
    // A failed training keeps its checkpoints. A failed case must not find stale files on a retry.
    if (!outcome.isFailed() || !state.getTask().isGatherNode()) {
      DirectoryOperations.deleteRecursively(invocation.getWorkPath());
    }
    state.addOutcome(outcome);
    for (InvocationStatus status : outcome.toStatuses()) {
      run.publishEvent(
          new RunEvent.InvocationFinished(status, status.caseId().equals(caseId) ? error : null));
    }
  }

  /** Records the outcome of one invocation if it is cached, and otherwise leaves it pending. */
  void loadIfCached(TaskState state, String caseId) {
    run.checkCancelled();
    for (UpstreamOutput feed : state.getTask().getUpstreamOutputs()) {
      TaskState upstream = run.getTaskState(feed.task());
      if (state.getTask().isGatherNode() ? !upstream.isComplete() : upstream.isPending(caseId)) {
        return;
      }
    }
    try {
      findCachedOutcome(createInvocation(state, caseId)).ifPresent(state::addOutcome);
    } catch (IOException | RuntimeException _) {
      // The job that executes it reports the same error, or runs where the tool is installed.
    }
  }

  TaskBinding getBinding(TaskState state) throws IOException {
    return state.getOrCreateBinding(
        // Decoded from the cache: the binding outlives this executor's values, which nodes may
        // edit.
        feed -> new CaseExecutor(run, 1).getResult(feed, Model.class, TaskState.ALL_CASES).value());
  }

  <T> LazyPortResult<T> getResult(UpstreamOutput feed, Class<T> type, String caseId) {
    return new LazyPortResult<>(run, valueLoader, feed, type, caseId);
  }

  NodeInvocation createInvocation(TaskState state, String caseId) {
    return new NodeInvocation(run, state, caseId, threadCount, valueLoader);
  }

  private InvocationOutcome resolveOutcome(NodeInvocation invocation) throws IOException {
    Optional<InvocationOutcome> outcome = findMissingInputOutcome(invocation);
    if (outcome.isEmpty()) {
      outcome = findCachedOutcome(invocation);
    }
    if (outcome.isPresent()) {
      return outcome.get();
    }
    try {
      invokeNode(invocation);
    } finally {
      invocation.getPolicy().requireNoLeakage();
    }
    invocation.getPolicy().filterOutputs(invocation);
    return storeOutputs(invocation);
  }

  /** Returns the failed or skipped outcome of an invocation that lacks a required input. */
  private Optional<InvocationOutcome> findMissingInputOutcome(NodeInvocation invocation)
      throws IOException {
    PlannedTask task = invocation.getTaskState().getTask();
    for (Input<?> port : task.type().inputs()) {
      boolean singleValued = port.arity() == Arity.ONE || port.arity() == Arity.OPTIONAL;
      for (UpstreamOutput feed :
          singleValued ? task.getUpstreamOutputs(port.name()) : List.<UpstreamOutput>of()) {
        if (task.isGatherNode() && !feed.task().isGatherNode()) {
          continue;
        }
        LazyPortResult<Object> input = getResult(feed, Object.class, invocation.getCaseId());
        Optional<String> failure = input.failure();
        if (failure.isPresent() && (port.arity() == Arity.ONE || input.hasNodeFailed())) {
          InvocationState status =
              input.hasNodeFailed() ? InvocationState.SKIPPED : InvocationState.FAILED;
          return Optional.of(invocation.createOutcome(status, failure.get(), Map.of(), List.of()));
        }
      }
    }
    return Optional.empty();
  }

  /** Sets the invocation's key, and looks it up. */
  private Optional<InvocationOutcome> findCachedOutcome(NodeInvocation invocation)
      throws IOException {
    TaskState state = invocation.getTaskState();
    String caseId = invocation.getCaseId();
    CacheKeyInputs inputs =
        CacheKeys.computeInputs(
            state, getBinding(state), caseId, invocation.getPolicy().hashCorrections());
    invocation.setKey(CacheKeys.computeKey(run, state, inputs, caseId), inputs);
    CacheEntry entry = cache.findEntry(invocation.getEntryKey()).orElse(null);
    OutputDirectory outputDirectory = run.getOutputDirectory();
    if (entry == null || !outputDirectory.restoreFiles(invocation.getFileOwner(), entry.files())) {
      return Optional.empty();
    }
    outputDirectory.commitInvocation(invocation.getFileOwner());
    return Optional.of(invocation.createCachedOutcome(entry));
  }

  private void invokeNode(NodeInvocation invocation) throws IOException {
    TaskState state = invocation.getTaskState();
    TaskBinding binding = getBinding(state);
    run.publishEvent(new RunEvent.InvocationStarted(invocation.name(), invocation.getCaseId()));
    invocation.getPolicy().getDisclosures().forEach(invocation::note);
    invocation.startTimer();
    switch (state.getTask().type().node()) {
      case SourceNode<Record> _ -> {
        SourceNode.Item item = state.getSourceItem(invocation.getCaseId());
        item.reader().read(invocation);
        CacheKeys.requireUnchangedFiles(item, invocation.getKeyInputs());
      }
      case CaseNode<Record> node -> node.run(binding.settings(), invocation);
      case GatherNode<Record> node -> node.run(binding.settings(), invocation);
    }
    invocation.stopTimer();
    // An interrupted node may return normally with an incomplete result.
    run.checkCancelled();
    binding.requireUnmodifiedModels();
  }

  private InvocationOutcome storeOutputs(NodeInvocation invocation) throws IOException {
    boolean source = invocation.getTaskState().isSource();
    Map<String, Object> outputs = invocation.getOutputs();
    Map<String, String> outputHashes = new TreeMap<>();
    Set<String> blobHashes = new TreeSet<>();
    for (var output : outputs.entrySet()) {
      outputHashes.put(
          output.getKey(), source ? "" : cache.putValue(output.getValue(), blobHashes));
    }
    InvocationOutcome outcome =
        invocation.createOutcome(
            InvocationState.COMPUTED, "", outputHashes, List.copyOf(blobHashes));
    cache.putEntry(invocation.getEntryKey(), outcome.entry());
    valueLoader.retainOutputs(outcome, outputs);
    return outcome;
  }
}
