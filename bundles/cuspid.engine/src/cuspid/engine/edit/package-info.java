/** Editing operations on an experiment that depend on its node types. */
@NullMarked
package cuspid.engine.edit;

import org.jspecify.annotations.NullMarked;
