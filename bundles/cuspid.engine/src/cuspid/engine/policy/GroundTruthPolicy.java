package cuspid.engine.policy;

import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.Block;
import cuspid.data.Findings;
import cuspid.data.LabelProvenance;
import cuspid.data.Segmentation;
import cuspid.data.ToothLabels;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps predictions out of the ground truth of a node that scores or trains, and discloses ground
 * truth that derives from one.
 */
public final class GroundTruthPolicy {
  private static final String ALLOW_PREDICTED_LABELS = "allow_predicted_labels";
  private static final int MAX_LISTED_CASES = 5;

  private final RunView run;
  private final PlannedTask task;
  private final Map<FeedCase, LabelProvenance> provenances = new ConcurrentHashMap<>();
  private final Map<String, Set<String>> caseIdsByDescription = new ConcurrentSkipListMap<>();
  private final Set<String> unusedCorrectionIds = new ConcurrentSkipListSet<>();

  private record FeedCase(UpstreamOutput feed, String caseId) {}

  /** The setting that the engine adds to each node with a ground-truth port. */
  public record Settings(
      @Setting(
              value = "false",
              help =
                  "Accept a model's labels as ground truth, and let corrections of them replace a scan's own labels")
          boolean allowPredictedLabels) {}

  GroundTruthPolicy(RunView run, PlannedTask task) {
    this.run = run;
    this.task = task;
  }

  /** Whether the engine adds {@link Settings} to the node. */
  public static boolean needsSetting(NodeSpec<?> spec, List<String> declaredSettingNames) {
    return spec.inputs().stream().anyMatch(port -> isGroundTruthPort(spec, port))
        && !declaredSettingNames.contains(ALLOW_PREDICTED_LABELS);
  }

  /** Why {@code port} does not receive the value of {@code feed}, which has no failure. */
  Optional<String> findRefusal(Input<?> port, UpstreamOutput feed, String caseId) {
    if (!isGroundTruthPort(task.type().spec(), port) || allowsPredictions()) {
      return Optional.empty();
    }
    return getLabelFeeds(feed, caseId)
        .filter(labelFeed -> isUnrequestedPrediction(labelFeed, caseId))
        .findFirst()
        .map(labelFeed ->
            "the labels are not ground truth: they were %s. Use a person's labels, or set %s: true on %s"
                .formatted(
                    getProvenance(labelFeed, caseId).getDescription(),
                    ALLOW_PREDICTED_LABELS,
                    task.name()));
  }

  /** Returns the value that {@code port} receives, and records what must be disclosed about it. */
  Object selectGroundTruth(Object value, Input<?> port, UpstreamOutput feed, String caseId) {
    if (!isGroundTruthPort(task.type().spec(), port)) {
      return value;
    }
    if (value instanceof ToothLabels labels
        && labels.replaced() instanceof ToothLabels own
        && labels.provenance().kind() == LabelProvenance.Kind.CORRECTION
        && !allowsPredictions()) {
      unusedCorrectionIds.add(caseId);
      return own;
    }
    Stream<LabelProvenance> origins =
        value instanceof Segmentation labels
            ? Stream.of(labels.provenance())
            : getLabelFeeds(feed, caseId).map(labelFeed -> getProvenance(labelFeed, caseId));
    origins
        .filter(LabelProvenance::isDerivedFromPrediction)
        .forEach(origin ->
            caseIdsByDescription
                .computeIfAbsent(origin.getDescription(), _ -> new ConcurrentSkipListSet<>())
                .add(caseId));
    return value;
  }

  /** The notes on the ground truth that the node has read so far. */
  List<String> getNotes() {
    return Stream.concat(describeOrigins(), describeUnusedCorrections().stream()).toList();
  }

  /**
   * Adds the origins to the caveat unless the node has stated them, and lists unused corrections.
   */
  Findings addDisclosures(Findings findings) {
    boolean isStated = caseIdsByDescription.keySet().stream().allMatch(findings.caveat()::contains);
    String caveat =
        isStated
            ? findings.caveat()
            : findings.caveat() + " " + describeOrigins().collect(Collectors.joining(" "));
    List<Findings.Section> sections = new ArrayList<>(findings.sections());
    Optional<String> notice = describeUnusedCorrections();
    if (notice.isPresent() && !sections.isEmpty()) {
      List<Block> blocks = new ArrayList<>(sections.getFirst().blocks());
      blocks.add(new Block.Notice(notice.get()));
      sections.set(0, new Findings.Section(sections.getFirst().title(), blocks));
    }
    return new Findings(findings.title(), caveat.strip(), sections);
  }

  private Stream<String> describeOrigins() {
    return caseIdsByDescription.entrySet().stream()
        .map(entry ->
            "The reference of " + formatCases(entry.getValue()) + " was " + entry.getKey() + ".");
  }

  private Optional<String> describeUnusedCorrections() {
    return unusedCorrectionIds.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The reference of %s is the scan's own labels, not the saved correction, which began as a prediction. Set %s: true on %s to use the correction."
                .formatted(formatCases(unusedCorrectionIds), ALLOW_PREDICTED_LABELS, task.name()));
  }

  private static String formatCases(Set<String> ids) {
    return ids.size() > MAX_LISTED_CASES ? ids.size() + " cases" : String.join(", ", ids);
  }

  /** Returns {@code feed} if it carries labels, or else the sources' labels behind its value. */
  private Stream<UpstreamOutput> getLabelFeeds(UpstreamOutput feed, String caseId) {
    return carriesLabels(feed)
        ? Stream.of(feed)
        : TaskLineage.of(run, feed.task(), caseId).tasks().stream()
            .flatMap(upstream -> upstream.getUpstreamOutputs().stream())
            .filter(upstream -> carriesLabels(upstream) && isFromSource(upstream))
            .distinct();
  }

  /**
   * An experiment that connects a segmenter to a ground-truth port requests its prediction. One
   * that a file contains, or that a node such as {@code labels.corrected} passes through, is not
   * requested.
   */
  private boolean isUnrequestedPrediction(UpstreamOutput feed, String caseId) {
    LabelProvenance provenance = getProvenance(feed, caseId);
    return provenance.isPrediction()
        && (isFromSource(feed)
            || feed.task().getUpstreamOutputs().stream()
                .anyMatch(input ->
                    carriesLabels(input) && provenance.equals(getProvenance(input, caseId))));
  }

  private LabelProvenance getProvenance(UpstreamOutput feed, String caseId) {
    var key = new FeedCase(feed, caseId);
    LabelProvenance provenance = provenances.get(key);
    if (provenance == null) {
      // Not computeIfAbsent: loading a value is slow, and would block other cases.
      Result<?> result = run.getResult(feed, caseId);
      provenance =
          result.failure().isEmpty() && result.value() instanceof Segmentation labels
              ? labels.provenance()
              : LabelProvenance.UNKNOWN;
      provenances.put(key, provenance);
    }
    return provenance;
  }

  private boolean allowsPredictions() {
    return Boolean.TRUE.equals(task.settings().get(ALLOW_PREDICTED_LABELS));
  }

  private static boolean isGroundTruthPort(NodeSpec<?> spec, Input<?> port) {
    return ScoringNodes.isReference(port) && ScoringNodes.isAnnotation(port.type())
        || TaskLineage.outputsModel(spec) && Segmentation.class.isAssignableFrom(port.type());
  }

  private static boolean carriesLabels(UpstreamOutput feed) {
    return Segmentation.class.isAssignableFrom(feed.output().type());
  }

  private static boolean isFromSource(UpstreamOutput feed) {
    return feed.task().type().node() instanceof SourceNode;
  }
}
