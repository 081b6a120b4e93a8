/** UI tests that drive the real workbench. */
@NullMarked
package cuspid.ui.tests;

import org.jspecify.annotations.NullMarked;
