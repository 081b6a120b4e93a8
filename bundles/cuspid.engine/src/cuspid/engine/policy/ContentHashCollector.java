package cuspid.engine.policy;

import cuspid.api.Result;
import cuspid.api.SourceNode;
import cuspid.data.Bite;
import cuspid.data.Mesh;
import cuspid.data.Photo;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Volume;
import cuspid.dataset.VolumeCohort;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Computes the hashes by which a model card lists a case, from the inputs of a prediction. */
final class ContentHashCollector {
  private static final Map<Class<?>, Function<Object, String>> HASH_FUNCTIONS =
      Map.of(
          Mesh.class, value -> ((Mesh) value).contentHash(),
          Scan.class, value -> ((Scan) value).mesh().contentHash(),
          ToothLabels.class, value -> ((ToothLabels) value).scan().mesh().contentHash(),
          Bite.class, value -> ((Bite) value).contentHash(),
          Photo.class, value -> ((Photo) value).contentHash(),
          Volume.class, value -> VolumeCohort.computeContentHash((Volume) value));

  private record CacheKey(UpstreamOutput feed, String caseId) {}

  private final Map<CacheKey, String> hashes = new ConcurrentHashMap<>();

  /**
   * Whether {@code type} is a scan, bite, photograph or volume, rather than an annotation of one.
   */
  static boolean isAnatomy(Class<?> type) {
    return HASH_FUNCTIONS.containsKey(type) && !ScoringNodes.isAnnotation(type);
  }

  /** Covers what the sources read and what each model received, as either may be on a card. */
  Set<String> collectHashes(TaskLineage lineage) {
    Set<String> collected = new LinkedHashSet<>();
    for (PlannedTask task : lineage.tasks()) {
      boolean appliesModel = !lineage.run().getModels(task).isEmpty();
      for (UpstreamOutput feed : task.getUpstreamOutputs()) {
        if (appliesModel || feed.task().type().node() instanceof SourceNode) {
          computeHash(lineage, feed).ifPresent(collected::add);
        }
      }
    }
    return collected;
  }

  private Optional<String> computeHash(TaskLineage lineage, UpstreamOutput feed) {
    Function<Object, String> function = HASH_FUNCTIONS.get(feed.output().type());
    Result<?> result = lineage.run().getResult(feed, lineage.caseId());
    if (function == null || result.failure().isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        hashes.computeIfAbsent(
            new CacheKey(feed, lineage.caseId()), _ -> function.apply(result.value())));
  }
}
