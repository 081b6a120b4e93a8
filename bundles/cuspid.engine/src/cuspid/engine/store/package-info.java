/** The output directory and its cache. */
@NullMarked
package cuspid.engine.store;

import org.jspecify.annotations.NullMarked;
