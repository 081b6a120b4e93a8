/** Classifies occlusion from geometric measurements, without training data. */
@NullMarked
package cuspid.occlusion;

import org.jspecify.annotations.NullMarked;
