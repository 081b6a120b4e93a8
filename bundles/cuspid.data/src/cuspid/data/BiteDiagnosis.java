package cuspid.data;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A classifier's result for a {@link Bite}.
 *
 * @param classes the issued classes; {@code notes} gives the reason for each that is null
 * @param measures null for a classifier that measures nothing
 * @param probabilities of each trait's classes, if the classifier gives any. They are present even
 *     if the classes are withheld, so that a model trained on simulated bites can be scored
 * @param borderline the traits that are near a threshold or have low confidence
 */
public record BiteDiagnosis(
    BiteClasses classes,
    @Nullable BiteMeasures measures,
    Map<BiteTrait, double[]> probabilities,
    Set<BiteTrait> borderline,
    List<String> notes) {

  /** Returns the class to score: the issued one, else the argmax, else {@code UNKNOWN}. */
  public int getPredictedClass(BiteTrait trait) {
    int issued = trait.getClassIndex(classes);
    return issued == BiteTrait.UNKNOWN ? argmax(getProbabilities(trait)) : issued;
  }

  /** Returns an empty array if the trait has no probabilities. */
  public double[] getProbabilities(BiteTrait trait) {
    return probabilities.getOrDefault(trait, new double[0]);
  }

  /** Returns the index of the highest probability, or {@code UNKNOWN} for an empty array. */
  public static int argmax(double[] probabilities) {
    return IntStream.range(0, probabilities.length)
        .boxed()
        .max(Comparator.comparingDouble(index -> probabilities[index]))
        .orElse(BiteTrait.UNKNOWN);
  }
}
