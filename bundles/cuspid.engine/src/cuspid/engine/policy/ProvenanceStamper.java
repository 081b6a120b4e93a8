package cuspid.engine.policy;

import cuspid.data.LabelProvenance;
import cuspid.data.Model;
import cuspid.data.Segmentation;
import cuspid.engine.plan.PlannedTask;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Names the node and its models as the origin of output labels that state none. */
final class ProvenanceStamper {
  private final Set<Segmentation> inputs =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

  void recordInput(Segmentation labels) {
    inputs.add(labels);
  }

  /** Labels that a node only passes through are not its prediction, and stay unchanged. */
  Segmentation stampLabels(Segmentation labels, PlannedTask task, TaskLineage lineage) {
    if (labels.provenance().isKnown() || inputs.contains(labels)) {
      return labels;
    }
    List<String> modelNames =
        lineage.getAppliedModels().stream().map(Model::name).distinct().toList();
    String suffix = modelNames.isEmpty() ? "" : " (" + String.join(", ", modelNames) + ")";
    return labels.withProvenance(LabelProvenance.ofModel(task.name() + suffix));
  }
}
