package cuspid.multihead;

import cuspid.data.BiteMeasures;
import cuspid.data.BiteTrait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One augmented network input, possibly mirrored. */
record BiteSample(List<float[]> images, RenderedBite.RenderedOcclusion example, boolean mirrored) {
  /**
   * The number of auxiliary regression outputs per head. They are used only in the training loss.
   */
  static final int AUXILIARY_OUTPUTS = 2;

  /** Auxiliary targets, in millimetres or teeth, are divided by this value. */
  private static final double TARGET_SCALE = 3;

  /** The one-hot encoding of the true class; all zeros if it is unknown. */
  float[] getOneHotTarget(BiteTrait trait) {
    float[] target = new float[trait.getClassNames().size()];
    int index = (mirrored ? trait.getContralateral() : trait).getClassIndex(example.classes());
    if (index != BiteTrait.UNKNOWN) {
      target[index] = 1;
    }
    return target;
  }

  /** The measurements that determine a trait's class, followed by their validity mask. */
  float[] getAuxiliaryTargets(BiteTrait trait) {
    float[] auxiliaryTargets = new float[2 * AUXILIARY_OUTPUTS];
    BiteMeasures measures = example.measures();
    if (measures != null) {
      switch (mirrored ? trait.getContralateral() : trait) {
        case RIGHT -> setAuxiliaryTarget(auxiliaryTargets, 0, measures.molarRight(), 1);
        case LEFT -> setAuxiliaryTarget(auxiliaryTargets, 0, measures.molarLeft(), 1);
        case MIDLINE ->
            setAuxiliaryTarget(auxiliaryTargets, 0, measures.midline(), mirrored ? -1 : 1);
        case ANTERIOR -> {
          setAuxiliaryTarget(auxiliaryTargets, 0, measures.overjet(), 1);
          setAuxiliaryTarget(auxiliaryTargets, 1, measures.overbite(), 1);
        }
        case TRANSVERSE -> {
          setAuxiliaryTarget(auxiliaryTargets, 0, Math.sqrt(measures.crossbite().size()), 1.5);
          setAuxiliaryTarget(auxiliaryTargets, 1, Math.sqrt(measures.scissorBite().size()), 1.5);
        }
      }
    }
    return auxiliaryTargets;
  }

  private static void setAuxiliaryTarget(
      float[] auxiliaryTargets, int index, @Nullable Double value, double factor) {
    if (value != null) {
      auxiliaryTargets[index] = (float) (factor * value / TARGET_SCALE);
      auxiliaryTargets[AUXILIARY_OUTPUTS + index] = 1;
    }
  }
}
