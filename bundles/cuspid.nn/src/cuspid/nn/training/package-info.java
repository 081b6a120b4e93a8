/** The trainer, its optimisers and settings, and cross-validation splits. */
@NullMarked
package cuspid.nn.training;

import org.jspecify.annotations.NullMarked;
