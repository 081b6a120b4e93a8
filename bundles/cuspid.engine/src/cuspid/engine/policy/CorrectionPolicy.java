package cuspid.engine.policy;

import cuspid.api.NodeSpec;
import cuspid.api.SourceNode;
import cuspid.data.Findings;
import cuspid.data.Jaw;
import cuspid.data.LabelProvenance;
import cuspid.data.ToothLabels;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.store.ContentHashes;
import cuspid.io.labels.CorrectionFiles;
import cuspid.io.mesh.MeshFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/**
 * Substitutes a saved correction for the tooth labels that a node reads, and discloses it.
 *
 * <p>Scoring nodes and nodes that output labels read the uncorrected labels, so that a correction
 * never counts towards an algorithm's segmentation scores.
 */
final class CorrectionPolicy {
  /** A source with this setting decides itself whether corrections replace its labels. */
  private static final String SOURCE_SETTING = "corrected";

  private static final int MAX_LISTED_CASES = 5;

  private final RunView run;
  private final PlannedTask task;
  private final Set<String> notes = new ConcurrentSkipListSet<>();
  private final Set<String> correctedCaseIds = new ConcurrentSkipListSet<>();

  CorrectionPolicy(RunView run, PlannedTask task) {
    this.run = run;
    this.task = task;
  }

  /** The notes on the corrections that were applied so far. */
  Set<String> getNotes() {
    return notes;
  }

  /** Hashes the corrections that the task may read; empty without any. */
  String hashCorrections(String caseId) throws IOException {
    List<String> parts = new ArrayList<>();
    for (UpstreamOutput feed : task.getUpstreamOutputs()) {
      if (!isCorrectable(feed)) {
        continue;
      }
      for (String id : caseId.isEmpty() ? run.getCases(feed.task()).keySet() : Set.of(caseId)) {
        List<Path> files =
            Stream.concat(
                    Stream.of(Jaw.values()).flatMap(jaw -> findCaseCorrections(id, jaw)),
                    findCorrectedScans(feed, id).map(CorrectionFiles::getPathForScan))
                .toList();
        for (Path file : files) {
          parts.addAll(List.of(id, ContentHashes.ofPath(file)));
        }
      }
    }
    if (parts.isEmpty()) {
      return "";
    }
    // Which wire a correction applies to depends on the other producers of labels.
    getLabelProducers().map(PlannedTask::name).forEach(parts::add);
    return ContentHashes.of(parts);
  }

  /** Returns the saved correction of {@code labels}, or {@code labels} if there is none. */
  ToothLabels applyCorrection(ToothLabels labels, UpstreamOutput feed, String caseId) {
    if (!isCorrectable(feed) || caseId.isEmpty()) {
      return labels;
    }
    Stream<Path> scanCorrections =
        findCorrectedScans(feed, caseId)
            .filter(scanFile -> isFileOf(scanFile, labels))
            .map(CorrectionFiles::getPathForScan);
    Optional<ToothLabels> correction =
        Stream.concat(findCaseCorrections(caseId, labels.jaw()), scanCorrections)
            .map(file -> CorrectionFiles.readLabels(file, labels.scan()))
            .filter(saved -> isCorrectionOf(saved.provenance(), labels, feed, caseId))
            .findFirst();
    if (correction.isEmpty()) {
      return labels;
    }
    correctedCaseIds.add(caseId);
    String casePrefix = task.isGatherNode() ? caseId + ": " : "";
    notes.add(casePrefix + CorrectionFiles.formatNote(labels.jaw()));
    LabelProvenance saved = correction.get().provenance();
    return saved.isKnown()
        ? correction.get()
        : correction.get().withProvenance(labels.provenance().withCorrectionBy(null));
  }

  /** Appends to the caveat the cases whose results depend on a correction. */
  Findings addDisclosure(Findings findings, TaskLineage lineage) {
    Stream<String> upstreamIds =
        lineage.tasks().stream()
            .flatMap(consumer -> consumer.getUpstreamOutputs().stream())
            .distinct()
            .flatMap(feed ->
                run.getCases(feed.task()).keySet().stream()
                    .filter(id -> lineage.caseId().isEmpty() || lineage.caseId().equals(id))
                    .filter(id ->
                        run.getResult(feed, id).notes().stream()
                            .anyMatch(CorrectionFiles::isNote)));
    List<String> ids =
        Stream.concat(upstreamIds, correctedCaseIds.stream()).distinct().sorted().toList();
    if (ids.isEmpty()) {
      return findings;
    }
    String caseList =
        ids.size() > MAX_LISTED_CASES ? ids.size() + " cases" : String.join(", ", ids);
    String caveat = findings.caveat() + " A person corrected the tooth labels of " + caseList + ".";
    return new Findings(findings.title(), caveat.strip(), findings.sections());
  }

  private boolean isCorrectable(UpstreamOutput feed) {
    NodeSpec<?> spec = task.type().spec();
    return feed.output().type() == ToothLabels.class
        && !(isSource(feed.task()) && feed.task().settings().containsKey(SOURCE_SETTING))
        && !ScoringNodes.canScore(spec)
        && spec.outputs().stream().noneMatch(port -> port.type() == ToothLabels.class);
  }

  /**
   * A correction applies downstream of the task that it names as its model. If the experiment has
   * no such task, it was saved in another experiment, and applies to any prediction. So does one
   * without provenance, which replaces a source's labels only if nothing is predicted.
   */
  private boolean isCorrectionOf(
      LabelProvenance saved, ToothLabels labels, UpstreamOutput feed, String caseId) {
    if (!saved.isKnown()) {
      return !isSource(feed.task()) || getLabelProducers().allMatch(CorrectionPolicy::isSource);
    }
    if (isSource(feed.task())) {
      return saved.equals(labels.provenance().withCorrectionBy(saved.rater()));
    }
    String model = saved.model();
    List<PlannedTask> origins =
        getLabelProducers()
            .filter(producer ->
                model == null
                    ? isSource(producer)
                    : model.equals(producer.name()) || model.startsWith(producer.name() + " ("))
            .toList();
    return origins.isEmpty()
        || model != null
            && TaskLineage.of(run, feed.task(), caseId).tasks().stream()
                .anyMatch(origins::contains);
  }

  private Stream<PlannedTask> getLabelProducers() {
    return run.getTasks().stream()
        .flatMap(consumer -> consumer.getUpstreamOutputs().stream())
        .filter(feed -> feed.output().type() == ToothLabels.class)
        .map(UpstreamOutput::task)
        .distinct();
  }

  private Stream<Path> findCaseCorrections(String caseId, Jaw jaw) {
    return run.getCorrectionDirectories().stream()
        .map(directory -> CorrectionFiles.getPathForCase(directory, caseId, jaw))
        .filter(Files::isRegularFile);
  }

  /** The case's scan files that have a correction beside them. */
  private Stream<Path> findCorrectedScans(UpstreamOutput feed, String caseId) {
    return TaskLineage.of(run, feed.task(), caseId).tasks().stream()
        .filter(CorrectionPolicy::isSource)
        .flatMap(source -> run.getSourceFiles(source, caseId).stream())
        .filter(file -> Files.isRegularFile(CorrectionFiles.getPathForScan(file)))
        .distinct();
  }

  /** A bite has two scan files, which may have the same face count. */
  private static boolean isFileOf(Path scanFile, ToothLabels labels) {
    return MeshFiles.readMesh(scanFile)
        .mesh()
        .contentHash()
        .equals(labels.scan().mesh().contentHash());
  }

  private static boolean isSource(PlannedTask task) {
    return task.type().node() instanceof SourceNode;
  }
}
