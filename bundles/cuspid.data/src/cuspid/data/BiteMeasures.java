package cuspid.data;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Occlusal measurements in millimetres. A withheld value is null, with its reason in {@code notes}.
 *
 * @param overjet negative for a reverse overjet
 * @param overbite negative for an open bite
 * @param midline positive when the lower midline lies to the patient's right of the upper
 * @param molarRight positive when the upper mesiobuccal cusp is mesial to the lower buccal groove
 * @param crossbite the upper teeth in crossbite
 * @param scissorBite the upper teeth in scissor bite
 * @param littleIndex the five contact-point displacements from 33 to 43, summed
 * @param worstDisplacement the largest contact-point displacement across either arch
 */
public record BiteMeasures(
    @Nullable Double overjet,
    @Nullable Double overbite,
    @Nullable Double midline,
    @Nullable Double molarRight,
    @Nullable Double molarLeft,
    List<Integer> crossbite,
    List<Integer> scissorBite,
    @Nullable Double littleIndex,
    @Nullable Double worstDisplacement,
    BiteClasses classes,
    List<String> notes) {}
