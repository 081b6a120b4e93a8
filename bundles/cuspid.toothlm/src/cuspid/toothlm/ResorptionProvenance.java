package cuspid.toothlm;

import cuspid.api.Result;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.TrainingDataKind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects the data and model provenance to report with a study's results. */
final class ResorptionProvenance {
  private final Set<Block.Card> cards = new LinkedHashSet<>();
  private boolean hasSimulatedCases;

  void addResult(Case subject, Result<?> result) {
    hasSimulatedCases |= subject.isMarkedSimulated();
    result.appliedModels().forEach(model -> cards.add(new Block.Card(model.name(), model.card())));
  }

  List<Block.Card> getModelCards() {
    return List.copyOf(cards);
  }

  String getCaveat() {
    boolean hasSimulationTrainedModel =
        cards.stream().anyMatch(card -> TrainingDataKind.isSimulatedOnly(card.card()));
    return ((hasSimulatedCases ? "The patients are simulated. " : "")
            + (hasSimulationTrainedModel
                ? "The outlines come from a model trained only on simulated data."
                : ""))
        .strip();
  }
}
