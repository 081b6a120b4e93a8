package cuspid.data;

/**
 * Marks a type that states a clinical class or grade. The engine withholds such an output for a
 * real case if a model that was trained only on simulated data contributed to it. A record or
 * collection that contains a {@link BiteClasses}, {@link AestheticGrade} or {@link Resorption}
 * needs no marker.
 */
public interface ClinicalValue {}
