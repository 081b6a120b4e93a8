package cuspid.networks;

import cuspid.api.GatherContext;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.ToothLabels;
import cuspid.dental.arch.LabelledArch;
import cuspid.nn.training.ModelSpec;
import cuspid.nn.training.TrainingPipeline;
import cuspid.nn.training.TrainingSettings;
import cuspid.nn.training.TrainingTask;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The labelled scans of a training node, loaded on demand. */
public final class ArchDataset {
  public static final Input<ToothLabels> LABELS = Input.of("labels", ToothLabels.class);

  /** The input type on the model card of networks trained on this data set. */
  public static final String INPUT_TYPE = "intraoral-scan";

  /** Scans are cached in memory up to this total face count, about 100 MB. */
  private static final long MAX_CACHED_FACE_COUNT = 5_000_000;

  private final GatherContext context;
  private final List<Case> cases = new ArrayList<>();
  private final List<String> hashes = new ArrayList<>();
  private final List<LabelledArch> cachedArches = new ArrayList<>();

  /** Reads each scan once. A scan without usable labels is skipped with a note. */
  public ArchDataset(GatherContext context) {
    this.context = context;
    long faceCount = 0;
    for (Case subject : context.cases()) {
      context.progress().checkCancelled();
      try {
        ToothLabels labels = getLabels(subject);
        if (labels.teeth().stream().anyMatch(tooth -> Fdi.isPrimary(tooth.fdi()))) {
          throw new CuspidException("it has primary teeth, which the networks do not support");
        }
        LabelledArch arch = LabelledArch.of(labels);
        hashes.add(labels.scan().mesh().contentHash());
        cases.add(subject);
        faceCount += arch.mesh().faceCount();
        if (faceCount <= MAX_CACHED_FACE_COUNT) {
          cachedArches.add(arch);
        }
      } catch (CuspidException e) {
        context.note(subject.id() + " was excluded from training: " + e.getMessage());
      }
    }
  }

  /** Creates the specification of a training node, with its ports. */
  public static <S extends Record> NodeSpec<S> createNodeSpec(
      String id, Class<S> settings, String summary) {
    return NodeSpec.of(id, settings, summary)
        .in(LABELS)
        .out(TrainingPipeline.MODEL, TrainingPipeline.CURVES);
  }

  public LabelledArch getArch(int caseIndex) {
    return caseIndex < cachedArches.size()
        ? cachedArches.get(caseIndex)
        : LabelledArch.of(getLabels(cases.get(caseIndex)));
  }

  /** Runs the training on this data set. */
  public void trainModel(TrainingSettings settings, ModelSpec modelSpec, TrainingTask<?> task)
      throws IOException {
    TrainingPipeline.run(context, settings, cases, hashes, modelSpec, task);
  }

  private ToothLabels getLabels(Case subject) {
    return context.results(LABELS, subject).getFirst().value();
  }
}
