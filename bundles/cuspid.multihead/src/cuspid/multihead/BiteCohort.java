package cuspid.multihead;

import cuspid.api.GatherContext;
import cuspid.api.Input;
import cuspid.api.Result;
import cuspid.data.BiteClasses;
import cuspid.data.BiteTrait;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.nn.training.DatasetSplit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rendered bites of a training set. They are cached in memory up to a third of the maximum
 * heap.
 */
final class BiteCohort {
  static final Input<RenderedBite> EXAMPLES = Input.many("examples", RenderedBite.class);

  final List<Case> cases = new ArrayList<>();
  final List<String> hashes = new ArrayList<>();

  /** Each case's class index for each trait. */
  final List<int[]> labels = new ArrayList<>();

  private final List<Integer> exampleCounts = new ArrayList<>();
  private final List<Supplier<RenderedBite>> exampleSuppliers = new ArrayList<>();
  private final Set<MultiViewRenderer> renderers = new HashSet<>();
  private long remainingCacheBytes = Runtime.getRuntime().maxMemory() / 3;

  /** Skips bites that failed upstream; the run has already counted them as failed. */
  BiteCohort(GatherContext context) {
    for (Case subject : context.cases()) {
      context.progress().checkCancelled();
      List<Result<RenderedBite>> results =
          context.results(EXAMPLES, subject).stream()
              .filter(candidate -> candidate.failure().isEmpty())
              .toList();
      if (results.size() > 1) {
        throw new CuspidException(
            "two sets of examples have a case " + subject.id() + ": rename one");
      }
      results.forEach(result -> addCase(subject, result));
    }
    if (cases.size() < context.cases().size()) {
      context.note(
          context.cases().size()
              - cases.size()
              + " bites that failed were excluded from training.");
    }
  }

  private void addCase(Case subject, Result<RenderedBite> result) {
    RenderedBite examples = result.value();
    String dataSet =
        (examples.syntheticLabels() && !subject.isSimulated() ? "simulated-" : "")
            + subject.dataSet();
    cases.add(new Case(subject.id(), subject.patient(), dataSet, subject.groups()));
    hashes.add(examples.hash());
    BiteClasses classes = examples.occlusions().getFirst().classes();
    labels.add(
        Stream.of(BiteTrait.values()).mapToInt(trait -> trait.getClassIndex(classes)).toArray());
    exampleCounts.add(examples.occlusions().size());
    renderers.add(examples.renderer());
    remainingCacheBytes -= examples.getSizeInBytes();
    exampleSuppliers.add(remainingCacheBytes > 0 ? () -> examples : result::value);
  }

  MultiViewRenderer getRenderer() {
    if (renderers.size() != 1) {
      throw new CuspidException(
          renderers.isEmpty()
              ? "the training set contains no bite"
              : "the examples differ in image size");
    }
    return renderers.iterator().next();
  }

  RenderedBite getExamples(int caseIndex) {
    return exampleSuppliers.get(caseIndex).get();
  }

  /** Repeats each training case once per example. */
  DatasetSplit repeatPerExample(DatasetSplit split) {
    return new DatasetSplit(
        split.training().stream()
            .flatMap(i -> Collections.nCopies(exampleCounts.get(i), i).stream())
            .toList(),
        split.validation());
  }

  /** The classes of a trait that occur in the given cases. */
  Set<Integer> getObservedClasses(BiteTrait trait, List<Integer> caseIndices) {
    return caseIndices.stream()
        .map(i -> labels.get(i)[trait.ordinal()])
        .filter(index -> index != BiteTrait.UNKNOWN)
        .collect(Collectors.toSet());
  }
}
