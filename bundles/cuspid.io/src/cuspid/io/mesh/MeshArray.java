package cuspid.io.mesh;

import cuspid.io.InputLimit;

/**
 * A per-face or per-vertex data array of a mesh file.
 *
 * @param values consecutive tuples of {@code components} values each
 */
public record MeshArray(int components, float[] values) {
  /** Returns a tuple of a colour array as 0xRRGGBB. */
  public int getRgb(int tupleIndex) {
    int rgb = 0;
    for (int channel = 0; channel < 3; channel++) {
      rgb = rgb << 8 | Math.clamp(Math.round(values[components * tupleIndex + channel]), 0, 255);
    }
    return rgb;
  }

  /** Scales colours to the range 0 to 255, unless they already exceed 1. */
  MeshArray toByteColours() {
    for (float value : values) {
      if (value > 1) {
        return this;
      }
    }
    return times(255);
  }

  MeshArray times(float factor) {
    float[] scaled = values.clone();
    for (int i = 0; i < scaled.length; i++) {
      scaled[i] *= factor;
    }
    return new MeshArray(components, scaled);
  }

  /** Returns the tuples at {@code tupleIndices}, in that order. */
  MeshArray gatherTuples(int[] tupleIndices) {
    float[] gathered =
        new float
            [InputLimit.DECOMPRESSED_BYTES.checkCount(4L * components * tupleIndices.length) / 4];
    for (int i = 0; i < tupleIndices.length; i++) {
      System.arraycopy(values, components * tupleIndices[i], gathered, components * i, components);
    }
    return new MeshArray(components, gathered);
  }
}
