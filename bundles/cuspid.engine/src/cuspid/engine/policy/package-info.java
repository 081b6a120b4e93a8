/** The rules for simulated models and for data leakage, which the engine applies to every node. */
@NullMarked
package cuspid.engine.policy;

import org.jspecify.annotations.NullMarked;
