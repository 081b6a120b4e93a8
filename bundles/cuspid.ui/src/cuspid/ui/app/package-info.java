/** The workbench application: startup, commands and document management. */
@NullMarked
package cuspid.ui.app;

import org.jspecify.annotations.NullMarked;
