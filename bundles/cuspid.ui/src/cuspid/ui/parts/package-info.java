/** The workbench parts other than the graph editor. */
@NullMarked
package cuspid.ui.parts;

import org.jspecify.annotations.NullMarked;
