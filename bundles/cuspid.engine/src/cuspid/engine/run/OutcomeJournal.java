package cuspid.engine.run;

import cuspid.api.StopRun;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.run.InvocationStatus.InvocationState;
import cuspid.engine.store.CacheEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The outcomes of one process, for the processes that continue its run. The cache cannot replace
 * it: it stores no failures, and computing its keys means hashing the whole cohort again.
 *
 * @param cohortHash of the cases that the process found
 */
record OutcomeJournal(String cohortHash, List<JournalEntry> entries) {
  /** An {@link InvocationOutcome} that refers to its task by name. */
  record JournalEntry(
      String taskName,
      String caseId,
      String key,
      InvocationState state,
      String failure,
      CacheEntry entry,
      CacheKeyInputs keyInputs) {
    static JournalEntry of(InvocationOutcome outcome) {
      return new JournalEntry(
          outcome.task().name(),
          outcome.caseId(),
          outcome.key(),
          outcome.state(),
          outcome.failure(),
          outcome.entry(),
          outcome.keyInputs());
    }

    InvocationOutcome toOutcome(PlannedTask task) {
      return new InvocationOutcome(task, caseId, key, state, failure, entry, keyInputs);
    }
  }

  static void writeOutcomes(RunState run, List<InvocationOutcome> outcomes, Path file)
      throws IOException {
    List<JournalEntry> entries = outcomes.stream().map(JournalEntry::of).toList();
    run.openCache().writeValue(file, new OutcomeJournal(CacheKeys.hashCohort(run), entries));
  }

  /** Adds the outcomes in {@code files}, which other processes wrote, to {@code run}. */
  static void restoreOutcomes(RunState run, List<Path> files) throws IOException {
    Map<String, TaskState> statesByName =
        run.getTaskStates().stream()
            .collect(Collectors.toMap(state -> state.getTask().name(), state -> state));
    String cohortHash = CacheKeys.hashCohort(run);
    for (Path file : files) {
      var journal = (OutcomeJournal) run.openCache().readValue(file);
      if (!journal.cohortHash.equals(cohortHash)) {
        throw new StopRun("the cases have changed since the jobs were submitted: run it again");
      }
      for (JournalEntry entry : journal.entries) {
        TaskState state = statesByName.get(entry.taskName);
        if (state != null) {
          state.addOutcome(entry.toOutcome(state.getTask()));
          run.getOutputDirectory()
              .claimFiles(state.createFileOwner(entry.caseId, entry.key), entry.entry.files());
        }
      }
    }
    requireConsistentBindings(run);
    for (TaskState state : run.getTaskStates()) {
      // The leakage check needs the wired models behind each result.
      if (state.hasWiredModels()
          && state.getOutcomes().stream().anyMatch(outcome -> !outcome.key().isEmpty())) {
        new CaseExecutor(run, 1).getBinding(state);
      }
    }
  }

  /** Jobs may run days apart. Results of different code, models or files must not be combined. */
  static void requireConsistentBindings(RunState run) {
    for (TaskState state : run.getTaskStates()) {
      var hashes = state.getOutcomes().stream().map(outcome -> outcome.keyInputs().bindingHash());
      if (hashes.filter(hash -> !hash.isEmpty()).distinct().count() > 1) {
        throw new StopRun(
            state.getTask().name()
                + ": its code, model, tool or files were not the same in all jobs: run it again");
      }
    }
  }
}
