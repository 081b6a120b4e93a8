package cuspid.cbct.training;

import cuspid.api.GatherContext;
import cuspid.api.Input;
import cuspid.api.Result;
import cuspid.cbct.IntensityScale;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.LabelMap;
import cuspid.data.LabelProvenance;
import cuspid.data.Volume;
import cuspid.dataset.VolumeCohort;
import cuspid.synthesis.AnatomyMap;
import cuspid.synthesis.RealVolume;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cases of a training node. Label maps stay in memory, compressed, and grey values are mapped
 * from files in the node's work directory.
 */
final class CbctDataset implements AutoCloseable {
  static final Input<LabelMap> LABELS = Input.many("labels", LabelMap.class);
  static final Input<Volume> VOLUME = Input.any("volume", Volume.class);
  static final Input<DetectedTeeth> DETECTIONS = Input.any("detections", DetectedTeeth.class);

  private final GatherContext context;
  private final TrainingObjective objective;
  private final double minConfidence;
  private final Arena arena = Arena.ofShared();
  private final Set<String> notes = new LinkedHashSet<>();

  CbctDataset(GatherContext context, TrainingObjective objective, double minConfidence) {
    this.context = context;
    this.objective = objective;
    this.minConfidence = minConfidence;
  }

  /** Reads each case once. A case that cannot be used fails alone. */
  List<TrainingCase> loadCases() throws IOException {
    Map<String, TrainingCase> casesByLabels = new LinkedHashMap<>();
    List<Case> subjects = context.cases();
    subjects.forEach(this::requireOneSource);
    for (int index = 0; index < subjects.size(); index++) {
      Case subject = subjects.get(index);
      context.progress().step(index, subjects.size(), "reading " + subject.id());
      Optional<Result<LabelMap>> labels = findFirstValue(context.results(LABELS, subject).stream());
      if (labels.isEmpty()) {
        notes.add(subject.id() + " was excluded from training: it has no labels");
        continue;
      }
      try {
        TrainingCase loaded = loadCase(subject, labels.get(), index);
        casesByLabels.merge(loaded.anatomy().computeContentHash(), loaded, this::selectDuplicate);
      } catch (CuspidException e) {
        context.fail(subject, String.valueOf(e.getMessage()));
      }
    }
    notes.forEach(context::note);
    return List.copyOf(casesByLabels.values());
  }

  /** Two sources that share a case id would mix their patients. */
  private void requireOneSource(Case subject) {
    List<Result<?>> results =
        Stream.<Result<?>>concat(
                context.results(LABELS, subject).stream(),
                context.results(VOLUME, subject).stream())
            .filter(result -> result.failure().isEmpty())
            .toList();
    for (Result<?> result : results) {
      if (Collections.disjoint(getStageNames(results.getFirst()), getStageNames(result))) {
        throw new CuspidException(
            "'%s' and '%s' both have a case %s: rename one, or read a volume and its labels with one read.volumes"
                .formatted(results.getFirst().name(), result.name(), subject.id()));
      }
    }
  }

  private static List<String> getStageNames(Result<?> result) {
    return result.stages().stream().map(Result::name).toList();
  }

  private static <T> Optional<Result<T>> findFirstValue(Stream<Result<T>> results) {
    return results.filter(result -> result.failure().isEmpty()).findFirst();
  }

  /** Two copies of a label map could end up on both sides of the split. */
  private TrainingCase selectDuplicate(TrainingCase first, TrainingCase second) {
    TrainingCase selected = first.image() == null && second.image() != null ? second : first;
    notes.add(
        "%s and %s have the same labels, so only %s is used"
            .formatted(first.subject().id(), second.subject().id(), selected.subject().id()));
    return selected;
  }

  private TrainingCase loadCase(Case subject, Result<LabelMap> labelResult, int index)
      throws IOException {
    LabelMap labels = labelResult.value();
    VolumeSynthesisNode.describeUnknownStructures(labels).ifPresent(notes::add);
    boolean predicted = labels.provenance().kind() == LabelProvenance.Kind.MODEL;
    var anatomy = new AnatomyMap(labels, predicted ? findUncertainTeeth(subject) : Set.of());
    if (!anatomy.getDentition().reflection().isIdentity()) {
      notes.add(
          subject.id() + " was flipped, because its tooth numbers contradict its header's axes");
    }
    // A volume that was synthesised from the labels is not a second source of evidence.
    Result<Volume> volumeResult =
        findFirstValue(
                context.results(VOLUME, subject).stream()
                    .filter(result -> getStageNames(labelResult).contains(result.name())))
            .orElse(null);
    if (volumeResult == null) {
      return new TrainingCase(subject, anatomy.computeContentHash(), anatomy, null);
    }
    Volume volume = volumeResult.value();
    Volume region =
        LabelledVolume.of(volume, labels, anatomy.getDentition())
            .normalizeRegion(objective.getContextMargin(), objective.getPatchGrid().spacing());
    var image =
        new TrainingCase.Image(
            new RealVolume(
                anatomy, region.grid(), mapToFile(region.values(), index), IntensityScale.PADDING),
            predicted,
            () ->
                LabelledVolume.of(
                    volumeResult.value(), labelResult.value(), anatomy.getDentition()));
    return new TrainingCase(subject, VolumeCohort.computeContentHash(volume), anatomy, image);
  }

  private Set<Integer> findUncertainTeeth(Case subject) {
    return findFirstValue(context.results(DETECTIONS, subject).stream()).stream()
        .flatMap(result -> result.value().teeth().stream())
        .filter(tooth -> tooth.confidence() < minConfidence)
        .map(DetectedTooth::fdi)
        .collect(Collectors.toSet());
  }

  private FloatBuffer mapToFile(float[] values, int index) throws IOException {
    ByteBuffer bytes =
        ByteBuffer.allocate(Float.BYTES * values.length).order(ByteOrder.nativeOrder());
    bytes.asFloatBuffer().put(values);
    Path file =
        Files.write(context.getWorkDirectory().resolve("volume-" + index + ".raw"), bytes.array());
    try (FileChannel channel = FileChannel.open(file)) {
      return channel
          .map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena)
          .asByteBuffer()
          .order(ByteOrder.nativeOrder())
          .asFloatBuffer();
    }
  }

  @Override
  public void close() {
    arena.close();
  }
}
