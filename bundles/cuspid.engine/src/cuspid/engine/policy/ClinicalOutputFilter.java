package cuspid.engine.policy;

import cuspid.api.Records;
import cuspid.data.AestheticGrade;
import cuspid.data.BiteClasses;
import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteTrait;
import cuspid.data.ClinicalValue;
import cuspid.data.Model;
import cuspid.data.Resorption;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Detects clinical classes and grades in a value, and removes them where the type allows it. */
final class ClinicalOutputFilter {
  private static final String DRAFT_REASON =
      "outlined by a model trained only on simulated data: a draft, to be corrected";

  private ClinicalOutputFilter() {}

  /** Searches records and collections recursively. */
  static boolean containsClinicalValue(@Nullable Object value) {
    return switch (value) {
      case null -> false;
      case ClinicalValue _, AestheticGrade _, BiteClasses _ -> true;
      case BiteClasses.Angle _,
          BiteClasses.Anterior _,
          BiteClasses.Transverse _,
          BiteClasses.Midline _ ->
          true;
      case Resorption.Change tooth -> tooth.isGraded();
      case Record record -> containsClinicalValue(Records.getComponentValues(record));
      case Object[] array -> containsClinicalValue(Arrays.asList(array));
      case Collection<?> elements ->
          elements.stream().anyMatch(ClinicalOutputFilter::containsClinicalValue);
      case Map<?, ?> map ->
          containsClinicalValue(map.keySet()) || containsClinicalValue(map.values());
      case Optional<?> optional -> containsClinicalValue(optional.orElse(null));
      default -> false;
    };
  }

  /** The reason that replaces a value which cannot be issued without its class or grade. */
  static String formatWithheldReason(Model model) {
    return "model "
        + model.name()
        + " was trained only on simulated data, so it grades no real patient";
  }

  /** Keeps the probabilities, so that the model can be scored. A bare class gets probability 1. */
  static BiteDiagnosis removeClasses(BiteDiagnosis diagnosis, Model model) {
    Map<BiteTrait, double[]> probabilities = new EnumMap<>(BiteTrait.class);
    probabilities.putAll(diagnosis.probabilities());
    for (BiteTrait trait : BiteTrait.values()) {
      int classIndex = trait.getClassIndex(diagnosis.classes());
      if (classIndex != BiteTrait.UNKNOWN && diagnosis.getProbabilities(trait).length == 0) {
        double[] oneHot = new double[trait.getClassNames().size()];
        oneHot[classIndex] = 1;
        probabilities.put(trait, oneHot);
      }
    }
    String reason =
        "No class is given: model "
            + model.name()
            + " was trained only on simulated bites, and this bite is real.";
    return new BiteDiagnosis(
        BiteTrait.toBiteClasses(_ -> BiteTrait.UNKNOWN),
        null,
        probabilities,
        Set.of(),
        List.of(reason));
  }

  /** Keeps the measurements, so that the model can be scored. */
  static Resorption removeGrades(Resorption resorption) {
    return new Resorption(
        resorption.teeth().stream().map(ClinicalOutputFilter::removeGrade).toList(),
        resorption.notes());
  }

  private static Resorption.Change removeGrade(Resorption.Change tooth) {
    return tooth.loss() == null ? tooth : tooth.withReason(DRAFT_REASON);
  }
}
