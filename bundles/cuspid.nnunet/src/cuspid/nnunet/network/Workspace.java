package cuspid.nnunet.network;

import cuspid.nn.Tensor;
import cuspid.nnunet.plan.InferencePlan;
import cuspid.nnunet.plan.NetworkPlan.StagePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The feature maps that one thread reuses for every patch. The current scope owns them. */
public final class Workspace {
  /** A residual block, or a decoder stage with its skip connection, needs three at once. */
  private static final int BUFFERS_PER_STAGE = 3;

  private final List<List<Tensor>> buffersByStage = new ArrayList<>();

  public Workspace(InferencePlan plan) {
    int[] size = plan.patchSize().stream().mapToInt(Integer::intValue).toArray();
    for (StagePlan stage : plan.network().stages()) {
      for (int axis = 0; axis < 3; axis++) {
        size[axis] /= stage.stride().get(axis);
      }
      buffersByStage.add(
          Stream.generate(() -> Tensor.full(0, size[0], size[1], size[2], stage.channelCount()))
              .limit(BUFFERS_PER_STAGE)
              .toList());
    }
  }

  /** Returns a feature map of {@code stage} that is none of those {@code inUse}. */
  Tensor getBuffer(int stage, List<Tensor> inUse) {
    return buffersByStage.get(stage).stream()
        .filter(buffer -> !inUse.contains(buffer))
        .findFirst()
        .orElseThrow();
  }
}
