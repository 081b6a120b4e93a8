/**
 * Predictors for native and ONNX networks, sliding-window inference and intensity normalisation.
 */
@NullMarked
package cuspid.inference;

import org.jspecify.annotations.NullMarked;
