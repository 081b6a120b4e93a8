/**
 * Third-party algorithms as nodes: precomputed results, commands, container images and ONNX models.
 */
@NullMarked
package cuspid.external;

import org.jspecify.annotations.NullMarked;
