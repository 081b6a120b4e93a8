package cuspid.engine.policy;

import cuspid.api.Input;
import cuspid.api.Input.Arity;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.data.AestheticGrade;
import cuspid.data.Bite;
import cuspid.data.BiteClasses;
import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteMeasures;
import cuspid.data.ClinicalValue;
import cuspid.data.LabelMap;
import cuspid.data.Landmarks;
import cuspid.data.Resorption;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.data.ToothLengths;
import cuspid.data.WholeTeeth;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognises a scoring node from its ports, so that it needs no declaration. */
public final class ScoringNodes {
  public static final String ALLOW_TRAINING_CASES = "allow_training_cases";

  private static final Pattern REFERENCE_PORT = Pattern.compile("(.*_)?(references?|truth)(_.*)?");

  private static final Set<Class<?>> ANNOTATION_TYPES =
      Set.of(
          AestheticGrade.class,
          BiteClasses.class,
          BiteDiagnosis.class,
          BiteMeasures.class,
          LabelMap.class,
          Landmarks.class,
          Resorption.class,
          ToothBoxes.class,
          ToothLabels.class,
          ToothLengths.class,
          WholeTeeth.class);

  /** The setting that the engine adds to a scoring node that does not declare it. */
  public record LeakageSettings(
      @Setting(value = "false", help = "Also score cases that a model was trained on")
          boolean allowTrainingCases) {}

  private ScoringNodes() {}

  /**
   * Whether the node can compare a prediction with a reference. It has a reference port or takes
   * several annotations, and outputs neither a model nor a further annotation.
   */
  public static boolean canScore(NodeSpec<?> spec) {
    if (TaskLineage.outputsModel(spec)
        || spec.outputs().stream()
            .anyMatch(port -> isAnnotation(port.type()) || port.type() == Bite.class)) {
      return false;
    }
    List<Input<?>> annotations =
        spec.inputs().stream().filter(port -> isAnnotation(port.type())).toList();
    return spec.inputs().stream().anyMatch(ScoringNodes::isReference)
        || annotations.stream()
            .anyMatch(port -> port.arity() == Arity.MANY || port.arity() == Arity.ANY)
        || annotations.size() > 1
            && annotations.stream().anyMatch(port -> port.arity() == Arity.ONE);
  }

  static boolean isReference(Input<?> port) {
    return REFERENCE_PORT.matcher(port.name()).matches();
  }

  static boolean isAnnotation(Class<?> type) {
    return ANNOTATION_TYPES.contains(type) || ClinicalValue.class.isAssignableFrom(type);
  }
}
