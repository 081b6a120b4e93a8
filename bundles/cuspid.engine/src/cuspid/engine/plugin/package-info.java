/** Generates and compiles plug-ins. The catalogue package installs them. */
@NullMarked
package cuspid.engine.plugin;

import org.jspecify.annotations.NullMarked;
