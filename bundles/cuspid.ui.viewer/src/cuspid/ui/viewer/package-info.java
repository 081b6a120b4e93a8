/** Viewers for tables, findings, photographs and volumes. */
@NullMarked
package cuspid.ui.viewer;

import org.jspecify.annotations.NullMarked;
