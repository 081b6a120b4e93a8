/**
 * Synthesis of CBCT grey values from label maps by domain randomisation, on tensors. Tensors are
 * shaped [z, y, x], lengths are millimetres, and intensities are 0 in soft tissue and 1 in dentine.
 */
@NullMarked
package cuspid.synthesis;

import org.jspecify.annotations.NullMarked;
